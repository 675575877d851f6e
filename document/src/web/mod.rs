//! The web's rules for encodings, links and robots. The crawler and extraction must agree on them, so both use these.

mod directives;
pub mod encoding;
pub mod links;
pub mod robots;
mod url_pattern;

pub use directives::{PageDirectives, Refresh};
pub use url_pattern::UrlPattern;

/// Whether a list such as the value of `rel` holds `word`, in any letter case. Commas, semicolons or spaces part its
/// items.
pub fn has_token(list: &str, word: &str) -> bool {
    list.split(|c: char| c == ',' || c == ';' || c.is_whitespace()).any(|item| item.eq_ignore_ascii_case(word))
}
