//! Finds the pages that the owner has pinned to queries.

use super::locator::Locator;
use crate::report::Warning;
use findling_document::web::links::{self, FOLDER_ROOT};
use url::Url;

/// One `[[pins]]` table.
#[derive(Clone)]
pub struct Pin {
    /// The file and line, for messages.
    pub place: String,
    pub queries: Vec<String>,
    /// A path from the site's root, or a whole URL.
    pub url: String,
}

/// Each query with the number of its page, in the order of the pins.
pub fn resolve(pins: &[Pin], locator: &Locator, warnings: &mut Vec<Warning>) -> Vec<(String, u32)> {
    let root = Url::parse(FOLDER_ROOT).expect("it is a URL");
    let mut resolved = Vec::new();
    for Pin { place, queries, url } in pins {
        // Records may differ only in their fragment.
        let as_written = root.join(url).ok().and_then(|url| locator.find(url.as_str()));
        match as_written.or_else(|| locator.find(links::resolve(&root, url)?.as_str())) {
            Some(page) => resolved.extend(queries.iter().map(|query| (query.clone(), page))),
            None => warnings.push(Warning::new(place, format!("the pin has no effect: \"{url}\" is no indexed page"))),
        }
    }
    resolved
}
