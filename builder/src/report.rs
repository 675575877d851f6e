//! What a build has to tell.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Why a page is not in the bundle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
pub enum Skip {
    #[error("marked noindex")]
    NoIndex,
    #[error("redirect")]
    Redirect,
    #[error("error page")]
    ErrorPage,
    #[error("no text")]
    Empty,
    #[error("duplicate of another page")]
    Duplicate,
    #[error("no data-findling-body, which other pages have")]
    NoMarkedBody,
    #[error("link that leaves the folder")]
    LeavesFolder,
    #[error("not fetched, as the crawl was limited or cut short")]
    NotFetched,
    #[error("forbidden by robots.txt")]
    Forbidden,
    #[error("fetched with credentials; --publish-private lets it in")]
    Private,
    #[error("no indexed page links to it")]
    NotLinked,
    #[error("source of a page")]
    PageSource,
    #[error("PDF files need pdftotext: install it with `apt-get install poppler-utils` or `brew install poppler`")]
    NoPdfTool,
    /// The search page of an earlier build. Nobody needs to hear of it.
    #[error("written by Findling")]
    OwnOutput,
    /// A fault that the owner will want to mend, with its cause.
    #[error("{0}")]
    Unreadable(String),
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub pages: usize,
    /// Each skipped page's name, in order, with the reason.
    pub skipped: Vec<(String, Skip)>,
    /// Pages that are indexed in spite of a fault, with that fault.
    pub warnings: Vec<(String, String)>,
    pub bytes: u64,
    pub files: usize,
    /// The bytes in files that the output folder did not have yet.
    pub new_bytes: u64,
    pub search_page: PathBuf,
}
