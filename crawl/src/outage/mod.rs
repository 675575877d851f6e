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
    pub had_pages: bool,
    pub has_answered: bool,
    pub is_unreachable: bool,
    pub losses_in_a_row: u32,
    /// Whether there have been losses since the last look at the findings.
    pub has_new_losses: bool,
    pub template: Option<CommonWords>,
    pub probes: Vec<Url>,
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
