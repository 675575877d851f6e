//! Turns the bytes of a file or a response into a page: its title, text, sections, links and fields.
//!
//! [`extract`] reads the HTML of a [`RawPage`] into an [`ExtractedPage`]. A document such as a PDF is first read into a
//! [`Document`], which becomes HTML. Each step may give a [`Skip`] instead. `formats/mod.rs` lists the formats.

mod formats;
mod page;
mod rules;
mod size;
mod skip;
pub mod web;

pub use formats::html::{DECLARED_FIELDS, GENERATOR, GUESS_MARK, has_word};
pub use formats::{Document, Format, PageSink, RawPage, extract, is_page_source, records, unread, use_workers, xhtml};
pub use page::{
    Card, ExtractedPage, Field, Fields, Filter, LanguageSpan, Link, LinkText, PageSection, PageText, Paragraph, Region,
    Role, Style, fingerprint,
};
pub use rules::{FieldRule, Rules, Selector};
pub use size::{MAX_PAGE_BYTES, read_within_limit, too_large};
pub use skip::{Skip, Skipped};
