//! Finds a page itself among the translations that it lists in `<link rel="alternate" hreflang>`.

use crate::web::links::{FOLDER_ROOT, decoded};
use url::Url;

/// The same for `/guide/`, `/guide/index.html` and `/guide.html`.
fn bare_path(url: &Url) -> String {
    let path = decoded(url.path());
    let path = path.strip_suffix(".html").unwrap_or(&path);
    path.strip_suffix("/index").unwrap_or(path).trim_end_matches('/').into()
}

/// The language tag that the page at `url` gives itself. `alternates` are tags in small letters, and their addresses.
pub fn own_language(url: &Url, canonical: Option<&Url>, alternates: &[(String, Url)]) -> Option<String> {
    let own_path = bare_path(url);
    // A folder may be published under any address, so only the end of the path can be compared. The fewer folders lie
    // above it the better, and none of them is a language's.
    let distance = |(tag, other): &(String, Url)| {
        let above = bare_path(other).strip_suffix(&own_path)?.to_ascii_lowercase();
        let is_translation = above.rsplit('/').next().is_some_and(|last| !last.is_empty() && tag.starts_with(last));
        let is_same = if url.as_str().starts_with(FOLDER_ROOT) && !other.as_str().starts_with(FOLDER_ROOT) {
            !is_translation && canonical.is_none_or(|canonical| canonical.origin() == other.origin())
        } else {
            above.is_empty() && url.origin() == other.origin()
        };
        (is_same && url.query() == other.query()).then_some(above.len())
    };
    let nearest = alternates.iter().filter_map(distance).min()?;
    let mut own = alternates.iter().filter(|alternate| distance(alternate) == Some(nearest));
    let (tag, address) = own.next()?;
    own.all(|(_, other)| other == address).then(|| tag.clone())
}
