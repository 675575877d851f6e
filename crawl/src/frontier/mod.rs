//! The URLs that the crawl knows of, and the order in which each site's are visited.

mod local;
pub mod shared;
pub mod sites;

use crate::http::guard::AddressSpace;
use crate::scope::seed::Seed;
use crate::store::Store;
use crate::urls::link::Link;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use sites::Sites;
use url::Url;

/// What one worker has learnt of a site, and the others need to know.
#[derive(Serialize, Deserialize)]
pub enum Announcement {
    Moved {
        seed: Box<Seed>,
        is_public: bool,
    },
    Public {
        origin: String,
    },
    Paused {
        origin: String,
        until: u64,
    },
    /// Without `since`, the outage is over. `told_at` keeps two announcements apart that would else be equal.
    Outage {
        origin: String,
        since: Option<u64>,
        told_at: u64,
    },
}

impl Announcement {
    /// It tells whether the new site is public, so that `http::guard` holds on whichever worker visits that first.
    pub fn moved(seed: Seed, store: &Store) -> Result<Self> {
        Ok(Self::Moved {
            is_public: store.site(seed.origin())?.address_space == Some(AddressSpace::Public),
            seed: Box::new(seed),
        })
    }
}

/// All that the crawl loop asks of a frontier. A URL that is taken and never finished waits for the next run.
pub trait Frontier {
    /// Returns the links whose URLs are new. The others add to what is known of theirs.
    fn add<'a>(&mut self, links: &'a [Link], referrer: Option<&Url>) -> Result<Vec<&'a Link>>;

    /// The waiting URL of a site that is next.
    fn take(&mut self, origin: &str) -> Result<Option<Link>>;

    /// A URL that was passed over may come up again, when a better link leads to it.
    fn finish(&mut self, url: &Url, is_passed_over: bool) -> Result<()>;

    /// Lets known URLs wait again, though they are not due.
    fn recheck(&mut self, urls: &[Url]) -> Result<()>;

    /// Lets the URLs of a site that were passed over wait again, as the scope has grown.
    fn reconsider(&mut self, origin: &str) -> Result<()>;

    /// Ends the run, after its last commit. Returns how many URLs wait.
    fn close(&mut self, sites: &Sites) -> Result<u64>;

    // The rest matters only to a frontier that several workers share.

    /// Whether this worker may send requests to a site.
    fn holds(&self, _origin: &str) -> bool {
        true
    }

    /// All that was finished so far is safe in the store.
    fn saved(&mut self) -> Result<()> {
        Ok(())
    }

    fn announce(&mut self, _announcement: Announcement) -> Result<()> {
        Ok(())
    }

    /// Claims and releases hosts, wakes the sites that have work for this worker, and returns what the others have
    /// announced. `room` is how many more visits this worker could have under way.
    fn synchronise(&mut self, _sites: &mut Sites, _room: usize) -> Result<Vec<Announcement>> {
        Ok(Vec::new())
    }

    /// Whether work may still come up when no visit is under way.
    fn expects_more(&self) -> bool {
        false
    }
}
