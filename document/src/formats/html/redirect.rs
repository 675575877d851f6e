//! Recognises a page that is only a redirect: a few words, and a script that sends the reader on.

use super::metadata::Metadata;
use crate::page::{Link, PageText};
use crate::skip::Skipped;
use crate::web::links;
use html5ever::local_name;
use regex::bytes::Regex;
use scraper::{ElementRef, Html};
use std::sync::LazyLock;

const MAX_TEXT_BYTES: usize = 400;

/// A statement that changes `location`. It captures the address if that is a string literal.
static LOCATION_CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    let object = r"(?:(?:^|[;{})\n])\s*|(?:window|document|self|top)\.)location";
    let pattern =
        format!(r#"(?-u:{object}(?:\.(?:replace|assign)\s*\(|(?:\.href)?\s*=)\s*(?:["']([^"']+)["']|[^=\s]))"#);
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Signs that the code after them may not run, or runs later. After one of them, a page counts as a redirect only if
/// its text has one of the [`ANNOUNCEMENTS`].
const CONDITIONS: [&str; 9] = ["{", "=>", "?", "&&", "||", "if", "//", "/*", "`"];
const ANNOUNCEMENTS: [&str; 8] =
    ["redirecting", "redirected", "has moved", "has been moved", "перенаправл", "переадрес", "跳转", "跳轉"];

/// `None` for a page that does not redirect.
pub fn by_script(html: &Html, metadata: &Metadata, content: &PageText, links: &[Link]) -> Option<Skipped> {
    let major = || content.paragraphs.iter().filter(|paragraph| !paragraph.is_minor);
    if major().map(|paragraph| paragraph.range.len()).sum::<usize>() > MAX_TEXT_BYTES {
        return None;
    }
    let is_announced = || {
        let words = major().fold(metadata.title.clone(), |all, paragraph| all + " " + content.text_of(paragraph));
        let words = words.to_lowercase();
        ANNOUNCEMENTS.iter().any(|word| words.contains(word))
    };
    let is_script = |element: &ElementRef| {
        element.value().name.local == local_name!("script")
            && element.attr("type").is_none_or(|kind| kind == "module" || kind.ends_with("javascript"))
    };
    let scripts = html.tree.nodes().filter_map(ElementRef::wrap).filter(is_script).flat_map(|script| script.text());
    scripts.filter(|script| script.contains("location")).find_map(|script| {
        let change = LOCATION_CHANGE.captures(script.as_bytes())?;
        let address = change.get(1).map(|address| &script[address.range()]);
        let before = &script[..script.floor_char_boundary(change.get_match().start() + 1)];
        let named = || links::resolve(&metadata.base, address?);
        let linked = || links.first().filter(|_| links.len() == 1)?.target.parse().ok();
        let is_certain = !CONDITIONS.iter().any(|sign| before.contains(sign));
        let stays = address.is_some_and(|address| address.starts_with('#'));
        ((is_certain || is_announced()) && !stays).then(|| Skipped::redirect(named().or_else(linked)))
    })
}
