//! The formats that Findling reads, each in a file or folder of its own. Every format is converted to HTML, so that
//! `html` alone decides what a page's title, sections and text are.
//!
//! Folders, crawls and WARC files all go by the table [`FORMATS`]. `docs/extending.md` tells how to add to it.

mod document;
mod epub;
pub mod html;
mod markdown;
mod office;
mod package;
mod pdf;
pub mod records;
mod text;
pub mod unread;
mod worker;
pub mod xhtml;

pub use document::Document;
pub use text::is_page_source;
pub use worker::use_workers;

use crate::page::{ExtractedPage, Field};
use crate::rules::Rules;
use crate::size::{MAX_PAGE_BYTES, too_large};
use crate::skip::{Skip, Skipped};
use crate::web::encoding;
use encoding_rs::{Encoding, UTF_8};
use url::Url;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Format {
    Html,
    Xhtml,
    Pdf,
    Docx,
    Odt,
    Epub,
    Markdown,
    Text,
    /// One row of a table, or one JSON object. A file holds many, so [`records`] reads it as a whole.
    Record,
}

/// How a format is recognised and read.
struct Description {
    format: Format,
    /// Of file names, in small letters.
    endings: &'static [&'static str],
    /// The first is the one that a crawl store records.
    media_types: &'static [&'static str],
    /// Whether its bytes are not text. Servers often send such files with no proper media type, and a [`worker`] reads
    /// them.
    is_binary: bool,
    /// `None` unless it is a format of documents.
    read: Option<Read>,
}

/// An error is a [`Skip`], or else the cause for [`Skip::Unreadable`].
type Read = fn(Input) -> anyhow::Result<Document>;

const FORMATS: &[Description] = &[
    Description {
        format: Format::Html,
        endings: &["html", "htm"],
        media_types: &["text/html"],
        is_binary: false,
        read: None,
    },
    Description {
        format: Format::Xhtml,
        endings: &["xhtml"],
        media_types: &["application/xhtml+xml"],
        is_binary: false,
        read: None,
    },
    Description {
        format: Format::Pdf,
        endings: &["pdf"],
        media_types: &["application/pdf", "application/x-pdf"],
        is_binary: true,
        read: Some(pdf::read),
    },
    Description {
        format: Format::Docx,
        endings: &["docx", "docm"],
        media_types: &[
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            "application/vnd.ms-word.document.macroenabled.12",
        ],
        is_binary: true,
        read: Some(office::docx::read),
    },
    Description {
        format: Format::Odt,
        endings: &["odt"],
        media_types: &["application/vnd.oasis.opendocument.text"],
        is_binary: true,
        read: Some(office::odt::read),
    },
    Description {
        format: Format::Epub,
        endings: &["epub"],
        media_types: &["application/epub+zip"],
        is_binary: true,
        read: Some(epub::read),
    },
    Description {
        format: Format::Markdown,
        endings: &["md", "markdown"],
        media_types: &["text/markdown", "text/x-markdown"],
        is_binary: false,
        read: Some(markdown::read),
    },
    Description {
        format: Format::Text,
        endings: &["txt", "text"],
        media_types: &["text/plain"],
        is_binary: false,
        read: Some(text::read),
    },
    Description { format: Format::Record, endings: &[], media_types: &[], is_binary: false, read: None },
];

/// What servers call a file whose format they do not know, or know only by its container or its maker.
const VAGUE_MEDIA_TYPES: [&str; 9] = [
    "",
    "application/download",
    "application/force-download",
    "application/msword",
    "application/octet-stream",
    "application/x-download",
    "application/x-zip-compressed",
    "application/zip",
    "binary/octet-stream",
];

/// What a format's `read` is given.
struct Input<'a> {
    /// At most [`MAX_PAGE_BYTES`]. A format that decompresses them bounds the result too.
    bytes: &'a [u8],
    /// From the `Content-Type` header.
    encoding: Option<&'static Encoding>,
}

impl Format {
    /// The formats that a file may have, for messages.
    pub const NAMES: &str = "HTML, PDF, DOCX, ODT, EPUB, Markdown or plain text";

    /// By the ending of a file's name or a URL's path.
    pub fn of_name(name: &str) -> Option<Self> {
        let (_, ending) = name.rsplit_once('.')?;
        FORMATS
            .iter()
            .find(|row| row.endings.iter().any(|known| known.eq_ignore_ascii_case(ending)))
            .map(|row| row.format)
    }

    /// `media_type` is in small letters, and has no parameters.
    pub fn of_media_type(media_type: &str) -> Option<Self> {
        FORMATS.iter().find(|row| row.media_types.contains(&media_type)).map(|row| row.format)
    }

    /// The format of what a server sent for `url`. `None` if that is not to be indexed.
    pub fn of_response(media_type: &str, url: &Url) -> Option<Self> {
        let by_name = Self::of_name(url.path()).filter(|&format| format.is_binary() || format == Self::Markdown);
        if VAGUE_MEDIA_TYPES.contains(&media_type) || (media_type == "text/plain" && by_name.is_some()) {
            return by_name;
        }
        let is_for_readers = || url.path() != "/robots.txt" && !is_page_source(url.path());
        Self::of_media_type(media_type).filter(|&format| format != Self::Text || is_for_readers())
    }

    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml)
    }

    /// Whether it is neither a web page nor a record.
    pub fn is_document(self) -> bool {
        self.description().read.is_some()
    }

    pub fn is_binary(self) -> bool {
        self.description().is_binary
    }

    pub fn media_type(self) -> &'static str {
        self.description().media_types.first().unwrap_or(&"text/html")
    }

    fn read(self, bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Document, Skip> {
        let read = self.description().read.ok_or(Skip::Empty)?;
        match read(Input { bytes, encoding }) {
            Ok(document) if document.body.len() as u64 > MAX_PAGE_BYTES => {
                Err(Skip::Unreadable(format!("its text is {}", too_large())))
            }
            read => {
                read.map_err(|error| error.downcast().unwrap_or_else(|error| Skip::Unreadable(format!("{error:#}"))))
            }
        }
    }

    fn description(self) -> &'static Description {
        FORMATS.iter().find(|row| row.format == self).expect("every format has a row")
    }
}

/// A page that has been read, but not parsed.
#[derive(Hash)]
pub struct RawPage {
    pub url: Url,
    /// The format that it came in. A document's `bytes` are its file until [`RawPage::with_document`]. All others' are HTML.
    pub format: Format,
    pub bytes: Vec<u8>,
    /// The `charset` of its `Content-Type` header.
    pub charset: Option<String>,
    /// The category of the seed that led to it, with `/` between its levels.
    pub category: Option<String>,
    /// Named values that come with the page instead of standing in it.
    pub fields: Vec<Field>,
}

/// Takes the name of each page of a source, as the user knows it, with the page or the reason to skip it.
/// It is called from many threads, in any order.
pub type PageSink<'a> = dyn Fn(String, Result<RawPage, Skip>) -> anyhow::Result<()> + Sync + 'a;

impl RawPage {
    /// `charset` is that of the `Content-Type` header.
    pub fn new(url: Url, mut format: Format, mut bytes: Vec<u8>, mut charset: Option<String>) -> Self {
        if format == Format::Xhtml {
            let html = xhtml::to_html(&bytes, charset.as_deref().and_then(encoding::named));
            // From here on nothing sets XHTML apart from other web pages.
            (format, bytes, charset) = (Format::Html, html.bytes, html.encoding.map(|encoding| encoding.name().into()));
        }
        Self { url, format, bytes, charset, category: None, fields: Vec::new() }
    }

    /// The slow step for a page whose format [`is_document`](Format::is_document).
    pub fn read_document(&self) -> Result<Document, Skip> {
        if self.format.is_binary() {
            worker::read(self.format, &self.bytes)
        } else {
            self.format.read(&self.bytes, self.charset.as_deref().and_then(encoding::named))
        }
    }

    /// The page with HTML in place of its file.
    pub fn with_document(self, document: &Document, rules: &Rules) -> Self {
        Self { bytes: document.to_html(rules).into(), charset: Some(UTF_8.name().into()), ..self }
    }

    /// An HTTP redirect as a static site would write it, so that links to `url` count for `target`.
    pub fn redirect(url: &Url, target: &str) -> Self {
        let html = format!("<meta http-equiv=refresh content=\"0;url={}\">", htmlize::escape_attribute(target));
        Self::new(url.clone(), Format::Html, html.into(), None)
    }
}

/// Fails for a page that is not to be indexed, such as a redirect or one that is marked `noindex`.
pub fn extract(raw: &RawPage, rules: &Rules) -> Result<ExtractedPage, Skipped> {
    let mut page = html::extract(raw, rules)?;
    if raw.format.is_document() && page.title.is_empty() {
        page.title = document::fallback_title(&raw.url, &page.content);
    }
    Ok(page)
}
