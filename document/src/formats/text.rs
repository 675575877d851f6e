//! Plain text, and the HTML for it that other formats with no markup share.

use super::{EncodedHtml, Input};
use crate::skip::Skip;
use encoding_rs::UTF_8;
use htmlize::escape_text;
use percent_encoding::percent_decode_str;
use url::Url;

const MAX_TITLE_CHARS: usize = 120;
/// The endings of files that pages are made from.
const MARKUP: [&str; 7] = ["adoc", "html", "ipynb", "markdown", "md", "rmd", "rst"];

/// Whether a text file's path shows it to be what a page was made from, as `_sources/intro.rst.txt` does.
pub fn is_page_source(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let ending = path.trim_end_matches(".txt").rsplit_once('.').map_or("", |(_, ending)| ending);
    path.contains("/_sources/") || MARKUP.contains(&ending)
}

pub fn to_html(input: Input) -> Result<EncodedHtml, Skip> {
    let (text, encoding, _) = input.encoding.unwrap_or(UTF_8).decode(input.bytes);
    if text.matches(['\u{FFFD}', '\0']).count() * 10 > text.chars().count() {
        return Err(Skip::Unreadable(format!("not text in {}", encoding.name())));
    }
    if text.trim().is_empty() {
        return Err(Skip::Empty);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok((html_start(input.url, None, &text) + &paragraphs(&text)).into())
}

/// The `<title>` and the opening of `<main>`. A document without a title goes by its first line, or else by its file's
/// name.
pub fn html_start(url: &Url, title: Option<&str>, text: &str) -> String {
    let first_line = text.split(['\n', '\u{C}']).find(|line| line.contains(char::is_alphabetic));
    let name = percent_decode_str(url.path().rsplit('/').next().unwrap_or_default()).decode_utf8_lossy();
    let title = title.or(first_line.filter(|line| line.chars().count() <= MAX_TITLE_CHARS)).unwrap_or(&name);
    format!("<title>{}</title><main>", escape_text(title.trim()))
}

/// Blank lines part paragraphs. Other line breaks are spaces, except in scripts that have none.
pub fn paragraphs(text: &str) -> String {
    let is_unspaced = |c| matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}');
    let mut html = String::from("<p>");
    for line in text.lines().map(str::trim) {
        let separator = if html.ends_with(is_unspaced) && line.starts_with(is_unspaced) { "" } else { " " };
        html.extend([if line.is_empty() { "<p>" } else { separator }, &escape_text(line)]);
    }
    html
}
