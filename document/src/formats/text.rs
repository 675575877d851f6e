//! Plain text, and the HTML for it that other formats with no markup share.

use super::document::first_line;
use super::{Document, Input};
use crate::skip::Skip;
use anyhow::{Result, ensure};
use encoding_rs::UTF_8;
use htmlize::escape_text;

/// The endings of files that pages are made from.
const MARKUP: [&str; 7] = ["adoc", "html", "ipynb", "markdown", "md", "rmd", "rst"];

/// Whether a text file's path shows it to be what a page was made from, as `_sources/intro.rst.txt` does.
pub fn is_page_source(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let ending = path.trim_end_matches(".txt").rsplit_once('.').map_or("", |(_, ending)| ending);
    path.contains("/_sources/") || MARKUP.contains(&ending)
}

pub fn read(input: Input) -> Result<Document> {
    let text = decode(&input)?;
    Ok(Document { title: first_line(text.split(['\n', '\u{C}'])), body: paragraphs(&text), ..Document::default() })
}

/// Every line ends in `\n`.
pub fn decode(input: &Input) -> Result<String> {
    let (text, encoding, _) = input.encoding.unwrap_or(UTF_8).decode(input.bytes);
    ensure!(text.matches(['\u{FFFD}', '\0']).count() * 10 <= text.chars().count(), "not text in {}", encoding.name());
    ensure!(!text.trim().is_empty(), Skip::Empty);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether a character is of a script that has no spaces between its words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}')
}

/// Blank lines part paragraphs. Other line breaks are spaces, except in scripts that have none.
pub fn paragraphs(text: &str) -> String {
    let mut html = String::from("<p>");
    for line in text.lines().map(str::trim) {
        let separator = if html.ends_with(is_unspaced) && line.starts_with(is_unspaced) { "" } else { " " };
        html.extend([if line.is_empty() { "<p>" } else { separator }, &escape_text(line)]);
    }
    html
}
