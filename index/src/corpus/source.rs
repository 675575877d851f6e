//! What a corpus needs to know of the places that its pages come from.

use crate::report::Warning;
use findling_document::{PageSink, RawPage, Skip};
use std::fmt::Display;

/// A folder, a file of records, a crawl or the like. It displays as the name that the user knows it by.
pub trait PageSource: Display {
    /// Gives `visit` every page, or the reason why it is left out.
    fn read(&self, visit: &PageSink) -> anyhow::Result<SourceNotes<'_>>;

    /// Whether its pages are the files of a folder, whose URLs are their paths.
    fn is_folder(&self) -> bool;

    /// For messages: the file that has the page at `url`, or else the source itself.
    fn place_of(&self, url: &str) -> String;
}

/// What reading a source gives beside its pages.
#[derive(Default)]
pub struct SourceNotes<'a> {
    pub documents: Vec<UnreadDocument<'a>>,
    /// The fields of records that are published.
    pub fields: Vec<String>,
    /// Those that the settings hold back.
    pub excluded_fields: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// A file that is no web page, such as a PDF. It is read only if it turns out to be published.
pub struct UnreadDocument<'a> {
    pub url: String,
    /// For messages.
    pub name: String,
    /// Whether its folder has no web pages, and so is a collection of documents.
    pub is_in_collection: bool,
    pub read: Box<dyn Fn() -> Result<RawPage, Skip> + Sync + 'a>,
}
