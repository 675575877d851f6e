//! PDF and plain text. Each becomes a small HTML page, so that it is indexed as any other.

use super::{RawPage, pdf};
use crate::extract::{encoding, xhtml};
use crate::report::Skip;
use encoding_rs::UTF_8;
use htmlize::escape_text;
use percent_encoding::percent_decode_str;
use url::Url;

const MAX_TITLE_CHARS: usize = 120;
/// The endings of files that pages are made from.
const MARKUP: [&str; 7] = ["adoc", "html", "ipynb", "markdown", "md", "rmd", "rst"];

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Format {
    Html,
    /// Becomes `Html` as it is read.
    Xhtml,
    Pdf,
    Text,
    /// A line of JSON.
    Record,
}

impl Format {
    pub fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "html" | "htm" => Some(Self::Html),
            "xhtml" => Some(Self::Xhtml),
            "pdf" => Some(Self::Pdf),
            "txt" | "text" => Some(Self::Text),
            _ => None,
        }
    }

    pub fn of_response(media_type: &str, url: &Url) -> Option<Self> {
        match media_type {
            "text/html" => Some(Self::Html),
            "application/xhtml+xml" => Some(Self::Xhtml),
            "application/pdf" | "application/x-pdf" => Some(Self::Pdf),
            "text/plain" => (url.path() != "/robots.txt" && !is_page_source(url.path())).then_some(Self::Text),
            "" | "application/octet-stream" | "binary/octet-stream" => {
                Self::of_name(url.path()).filter(|&format| format == Self::Pdf)
            }
            _ => None,
        }
    }

    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml)
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Html | Self::Record => "text/html",
            Self::Xhtml => "application/xhtml+xml",
            Self::Pdf => "application/pdf",
            Self::Text => "text/plain",
        }
    }
}

/// Whether a text file's path shows it to be what a page was made from, as `_sources/intro.rst.txt` does.
pub fn is_page_source(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let ending = path.trim_end_matches(".txt").rsplit_once('.').map_or("", |(_, ending)| ending);
    path.contains("/_sources/") || MARKUP.contains(&ending)
}

impl RawPage {
    pub(super) fn new(url: Url, format: Format, bytes: Vec<u8>, charset: Option<String>) -> Result<Self, Skip> {
        let (bytes, charset) = match format {
            Format::Html | Format::Record => (bytes, charset),
            Format::Xhtml => {
                let (html, encoding) = xhtml::to_html(&bytes, charset.as_deref().and_then(encoding::named));
                return Self::new(url, Format::Html, html, encoding.map(|encoding| encoding.name().into()));
            }
            Format::Pdf => (from_pdf(&url, &bytes)?.into(), Some("utf-8".into())),
            Format::Text => (from_text(&url, &bytes, charset.as_deref())?.into(), Some("utf-8".into())),
        };
        Ok(Self { url, format, bytes, charset, category: None, fields: Vec::new() })
    }
}

fn from_pdf(url: &Url, bytes: &[u8]) -> Result<String, Skip> {
    let (title, text) = pdf::read(bytes)?;
    let mut html = start(url, title.as_deref(), &text);
    for (page, number) in text.split('\u{C}').zip(1..) {
        html += &format!("<section id=\"page={number}\" data-findling-section=\"Page {number}\">");
        html.extend([&paragraphs(page), "</section>"]);
    }
    Ok(html)
}

fn from_text(url: &Url, bytes: &[u8], charset: Option<&str>) -> Result<String, Skip> {
    let declared = charset.and_then(encoding::named);
    let (text, encoding, _) = declared.unwrap_or(UTF_8).decode(bytes);
    if text.matches(['\u{FFFD}', '\0']).count() * 10 > text.chars().count() {
        return Err(Skip::Unreadable(format!("not text in {}", encoding.name())));
    }
    if text.trim().is_empty() {
        return Err(Skip::Empty);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(start(url, None, &text) + &paragraphs(&text))
}

/// A document without a title goes by its first line, or else by its file's name.
fn start(url: &Url, title: Option<&str>, text: &str) -> String {
    let first_line = text.split(['\n', '\u{C}']).find(|line| line.contains(char::is_alphabetic));
    let name = percent_decode_str(url.path().rsplit('/').next().unwrap_or_default()).decode_utf8_lossy();
    let title = title.or(first_line.filter(|line| line.chars().count() <= MAX_TITLE_CHARS)).unwrap_or(&name);
    format!("<title>{}</title><main>", escape_text(title.trim()))
}

/// Blank lines part paragraphs. Other line breaks are spaces, except in scripts that have none.
fn paragraphs(text: &str) -> String {
    let is_unspaced = |c| matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}');
    let mut html = String::from("<p>");
    for line in text.lines().map(str::trim) {
        let joint = if html.ends_with(is_unspaced) && line.starts_with(is_unspaced) { "" } else { " " };
        html.extend([if line.is_empty() { "<p>" } else { joint }, &escape_text(line)]);
    }
    html
}
