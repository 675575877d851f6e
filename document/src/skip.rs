//! Why a page is left out.

use serde::{Deserialize, Serialize};
use url::Url;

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
    /// With the rule or the flag.
    #[error("left out by {0}")]
    ByOwner(String),
    #[error("draft or private")]
    Draft,
    #[error("fetched with credentials; --publish-private lets it in")]
    Private,
    #[error("no indexed page links to it")]
    NotLinked,
    #[error("source of a page")]
    PageSource,
    #[error("in a format that is not read")]
    UnreadFormat,
    #[error("a table, whose rows are indexed only if you name it as a source")]
    Table,
    /// The search page of an earlier build. The summary does not list it.
    #[error("written by Findling")]
    OwnOutput,
    /// A fault that the owner will want to mend, with its cause.
    #[error("{0}")]
    Unreadable(String),
}

/// Why [`extract`](crate::extract) gives no page.
#[derive(Debug, Serialize, Deserialize)]
pub struct Skipped {
    pub reason: Skip,
    /// Where a redirect leads, if that is known. Links to the page then count for this one.
    pub redirect: Option<Url>,
}

impl Skipped {
    pub(crate) fn redirect(target: Option<Url>) -> Self {
        Self { reason: Skip::Redirect, redirect: target }
    }
}

impl From<Skip> for Skipped {
    fn from(reason: Skip) -> Self {
        Self { reason, redirect: None }
    }
}
