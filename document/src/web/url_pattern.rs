//! The patterns by which an owner names pages: in `--include`, `--exclude`, `--follow` and `[[pages]]`.

use super::robots::Pattern;

/// A pattern of robots.txt. One that starts with `/` matches from the start of the path, and one that starts with a scheme
/// from the start of the URL. Any other matches anywhere: in the whole URL if it has a `/`, and else in the path.
#[derive(Clone)]
pub struct UrlPattern {
    pub text: String,
    pattern: Pattern,
    is_for_whole_url: bool,
}

impl UrlPattern {
    pub fn new(text: &str) -> Self {
        let has_scheme = text
            .split_once("://")
            .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme)));
        let start = if has_scheme || text.starts_with('/') { "" } else { "*" };
        let is_for_whole_url = !text.starts_with('/') && text.contains('/');
        Self { text: text.into(), pattern: Pattern::new(&format!("{start}{text}")), is_for_whole_url }
    }

    /// An empty pattern would match everything. It comes from a shell variable that is not set, and is passed over.
    pub fn all(texts: &[String]) -> Vec<Self> {
        texts.iter().filter(|text| !text.is_empty()).map(|text| Self::new(text)).collect()
    }

    /// `url` is a whole URL, or a path that starts with `/`.
    pub fn matches(&self, url: &str) -> bool {
        let is_as_wanted = self.is_for_whole_url || url.starts_with('/');
        let start = if is_as_wanted { 0 } else { url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at) };
        self.pattern.matches(&url[start..])
    }
}
