//! Tells a site's error pages by their paths, as hosts serve them with the status 200 when asked by name.

use findling_core::text::primary_subtag;
use url::Url;

/// `404.html` at the root or in a language's folder, and the like at the root. Deeper down, `500.html` is more likely
/// the five hundredth post, and so is `404.html` among other numbered pages. `exists` takes a path like `path`.
pub fn is_error_page(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    let page = path.rsplit_once("/index.").filter(|(_, ending)| !ending.contains('/')).map_or(path, |(page, _)| page);
    let (folder, name) = page.trim_end_matches('/').rsplit_once('/').unwrap_or(("", page.trim_end_matches('/')));
    let stem = name.strip_suffix(".html").or(name.strip_suffix(".htm")).unwrap_or(name);
    let is_error_name = (stem == "404" && !folder.contains('/') && primary_subtag(folder).len() <= 2)
        || (folder.is_empty() && ["403", "500", "502", "503", "50x"].contains(&stem));
    is_error_name && !["399", "406", "499"].iter().any(|number| exists(&path.replacen(stem, number, 1)))
}

/// A crawl may hold only some of a site's numbered pages, so here only the best-known name counts.
pub fn is_error_url(url: &Url, is_known: impl Fn(&Url) -> bool) -> bool {
    let exists = |path: &str| url.join(&format!("/{path}")).is_ok_and(|url| is_known(&url));
    url.path().contains("/404") && is_error_page(url.path().trim_start_matches('/'), exists)
}
