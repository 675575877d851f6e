//! The formats that Findling reads, each in a file or folder of its own. Every format is converted to HTML, so that
//! `html` alone decides what a page's title, sections and text are.
//!
//! Folders, crawls and WARC files all go by the table [`FORMATS`]. `docs/extending.md` tells how to add to it.

mod contents;
pub mod html;
mod pdf;
pub mod records;
mod text;
pub mod xhtml;

pub use text::is_page_source;

use crate::page::Field;
use crate::skip::Skip;
use crate::web::encoding;
use encoding_rs::{Encoding, UTF_8};
use url::Url;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Format {
    Html,
    Xhtml,
    Pdf,
    Text,
    /// One line of a JSON Lines file. Such a file holds many pages, so [`records`] reads it as a whole.
    Record,
}

/// How a format is recognised and read.
struct Description {
    format: Format,
    /// Of file names, in small letters.
    endings: &'static [&'static str],
    /// The first is the one that a crawl store records.
    media_types: &'static [&'static str],
    /// Whether its bytes are not text. Servers often send such files with no proper media type.
    is_binary: bool,
    /// `None` if the bytes are HTML already.
    to_html: Option<ToHtml>,
}

type ToHtml = fn(Input) -> Result<EncodedHtml, Skip>;

const FORMATS: &[Description] = &[
    Description {
        format: Format::Html,
        endings: &["html", "htm"],
        media_types: &["text/html"],
        is_binary: false,
        to_html: None,
    },
    Description {
        format: Format::Xhtml,
        endings: &["xhtml"],
        media_types: &["application/xhtml+xml"],
        is_binary: false,
        to_html: Some(|input| Ok(xhtml::to_html(input.bytes, input.encoding))),
    },
    Description {
        format: Format::Pdf,
        endings: &["pdf"],
        media_types: &["application/pdf", "application/x-pdf"],
        is_binary: true,
        to_html: Some(pdf::to_html),
    },
    Description {
        format: Format::Text,
        endings: &["txt", "text"],
        media_types: &["text/plain"],
        is_binary: false,
        to_html: Some(text::to_html),
    },
    Description { format: Format::Record, endings: &[], media_types: &[], is_binary: false, to_html: None },
];

/// What a format's `to_html` is given.
struct Input<'a> {
    url: &'a Url,
    /// At most [`MAX_PAGE_BYTES`](crate::MAX_PAGE_BYTES). A format that decompresses them bounds the result with
    /// [`read_within_limit`](crate::read_within_limit).
    bytes: &'a [u8],
    /// From the `Content-Type` header.
    encoding: Option<&'static Encoding>,
}

/// What a format's `to_html` gives.
pub struct EncodedHtml {
    pub bytes: Vec<u8>,
    /// `None` leaves it to the HTML to declare one.
    pub encoding: Option<&'static Encoding>,
}

impl From<String> for EncodedHtml {
    fn from(html: String) -> Self {
        Self { bytes: html.into(), encoding: Some(UTF_8) }
    }
}

impl Format {
    /// The formats that a file may have, for messages.
    pub const NAMES: &str = "HTML, PDF or plain text";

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
        if matches!(media_type, "" | "application/octet-stream" | "binary/octet-stream") {
            return Self::of_name(url.path()).filter(|format| format.is_binary());
        }
        let is_for_readers = || url.path() != "/robots.txt" && !is_page_source(url.path());
        Self::of_media_type(media_type).filter(|&format| format != Self::Text || is_for_readers())
    }

    /// Whether it is a web page. The others are documents, which a folder publishes only if a page links to them.
    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml)
    }

    pub fn is_binary(self) -> bool {
        self.description().is_binary
    }

    pub fn media_type(self) -> &'static str {
        self.description().media_types.first().unwrap_or(&"text/html")
    }

    fn description(self) -> &'static Description {
        FORMATS.iter().find(|row| row.format == self).expect("every format has a row")
    }
}

/// A page that has been read and converted to HTML, but not parsed.
#[derive(Hash)]
pub struct RawPage {
    pub url: Url,
    /// The format that it came in. Its `bytes` are HTML whatever this says.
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
    /// Converts `bytes` to HTML. `charset` is that of the `Content-Type` header.
    pub fn new(url: Url, format: Format, mut bytes: Vec<u8>, mut charset: Option<String>) -> Result<Self, Skip> {
        if let Some(to_html) = format.description().to_html {
            let html =
                to_html(Input { url: &url, bytes: &bytes, encoding: charset.as_deref().and_then(encoding::named) })?;
            (bytes, charset) = (html.bytes, html.encoding.map(|encoding| encoding.name().into()));
        }
        // From here on nothing sets XHTML apart from other web pages.
        let format = if format.is_page() { Format::Html } else { format };
        Ok(Self { url, format, bytes, charset, category: None, fields: Vec::new() })
    }

    /// An HTTP redirect as a static site would write it, so that links to `url` count for `target`.
    pub fn redirect(url: &Url, target: &str) -> Self {
        let html = format!("<meta http-equiv=refresh content=\"0;url={}\">", htmlize::escape_attribute(target));
        Self {
            url: url.clone(),
            format: Format::Html,
            bytes: html.into(),
            charset: None,
            category: None,
            fields: Vec::new(),
        }
    }
}
