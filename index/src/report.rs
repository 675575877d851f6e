//! What a build has to tell.

use findling_document::Skip;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub pages: usize,
    /// Each skipped page's name, in order, with the reason.
    pub skipped: Vec<(String, Skip)>,
    /// Each copy's name, with that of the page whose hit stands for it.
    pub merged: Vec<(String, String)>,
    /// For each manual, the folders of its versions, the newest first.
    pub versions: Vec<Vec<String>>,
    /// The pages with text that is left out as nothing opens it, each with the start of that text.
    pub hidden_texts: Vec<(String, String)>,
    /// The fields of records that the bundle shows.
    pub fields: Vec<String>,
    pub warnings: Vec<Warning>,
    pub bytes: u64,
    pub files: usize,
    /// The bytes in files that the output folder did not have yet.
    pub new_bytes: u64,
    pub search_page: PathBuf,
}

/// Something that may surprise the owner.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// The page, file or setting that it is about.
    pub subject: String,
    pub message: String,
}

impl Warning {
    pub fn new(subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { subject: subject.into(), message: message.into() }
    }
}
