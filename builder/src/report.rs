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
    #[error("no data-findling-body, which other pages have")]
    NoMarkedBody,
    #[error("link that leaves the folder")]
    LeavesFolder,
    #[error("not fetched, as the crawl was limited or cut short")]
    NotFetched,
    #[error("forbidden by robots.txt")]
    Forbidden,
    #[error("shut out by the folder's robots.txt; a group for findling there can let it in")]
    ByRobotsFile,
    /// With the file that says so.
    #[error("marked noindex by {0}")]
    NoIndexBy(String),
    #[error("closed to the public by {0}; --publish-private lets it in")]
    ClosedBy(String),
    #[error("draft or private record")]
    Draft,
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
    /// Each copy's name, with that of the page whose hit stands for it.
    pub merged: Vec<(String, String)>,
    /// For each manual, the folders of its versions, the newest first.
    pub versions: Vec<Vec<String>>,
    /// The pages with text that is left out as nothing opens it, each with the start of that text.
    pub hidden_texts: Vec<(String, String)>,
    /// The fields of records that the bundle shows.
    pub fields: Vec<String>,
    /// What may surprise the owner: the page, file or setting, and what there is to say of it.
    pub warnings: Vec<(String, String)>,
    pub bytes: u64,
    pub files: usize,
    /// The bytes in files that the output folder did not have yet.
    pub new_bytes: u64,
    pub search_page: PathBuf,
}

/// The first `count` of `names`, for a message.
pub fn some_of(names: &[impl AsRef<str>], count: usize) -> String {
    let shown = names.iter().take(count).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > count { format!("{shown}, …") } else { shown }
}
