//! Tells a site's outage from a real change, so that a bad night does not empty its search. This module has what the
//! judgment is made from, and `run/record/health.rs` makes it at the end of a run.

pub mod last_bundle;
pub mod stand_ins;

pub use last_bundle::PublishedPage;

use crate::urls::origin;
use stand_ins::CommonWords;
use url::Url;

/// An outage that lasts seven days is how the site now is. A little less, as nightly runs do not start on the second.
pub const OUTAGE_SECONDS: u64 = (7 * 24 - 3) * 3600;

/// What a run keeps in mind of one site.
#[derive(Default)]
pub struct SiteMonitor {
    /// Whether the store had pages of it when the run began.
    pub had_pages: bool,
    /// Whether this run has fetched a page from it.
    pub has_answered: bool,
    /// Its robots.txt could not be read, and no page has been fetched.
    pub is_unreachable: bool,
    pub losses_in_a_row: u32,
    /// Whether there have been losses since the last look at the findings.
    pub has_new_losses: bool,
    /// The words that its stored pages share, worked out on first use.
    pub template: Option<CommonWords>,
    /// Pages that were not due, and are fetched to test for an outage.
    pub probes: Vec<Url>,
    /// Whether all its pages are being fetched again, before an outage is accepted.
    pub is_rechecking_all: bool,
}

/// The sites whose outage the owner says is meant. An empty list names all.
#[derive(Default)]
pub struct Acceptance(Option<Vec<String>>);

impl Acceptance {
    pub fn new(urls: Option<&[Url]>) -> Self {
        Self(urls.map(|urls| urls.iter().map(|url| origin(url).into()).collect()))
    }

    pub fn covers(&self, origin: &str) -> bool {
        self.0.as_ref().is_some_and(|origins| origins.is_empty() || origins.iter().any(|named| named == origin))
    }
}
