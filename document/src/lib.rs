//! Turns the bytes of a file or a response into a page: its title, text, sections, links and fields.
//!
//! There are two steps. [`RawPage::new`] converts any [`Format`] to HTML, and [`extract`] reads that HTML into an
//! [`ExtractedPage`]. Either may give a [`Skip`] instead. `formats/mod.rs` lists the formats.

mod formats;
mod page;
mod rules;
mod size;
mod skip;
pub mod web;

pub use formats::html::{DECLARED_FIELDS, GENERATOR, extract, has_word};
pub use formats::{EncodedHtml, Format, PageSink, RawPage, is_page_source, records, xhtml};
pub use page::{
    Card, ExtractedPage, Field, Fields, Filter, LanguageSpan, Link, LinkText, PageSection, PageText, Paragraph, Region,
    Role, Style, fingerprint,
};
pub use rules::{FieldRule, Rules, Selector};
pub use size::{MAX_PAGE_BYTES, read_within_limit, too_large};
pub use skip::{Skip, Skipped};
