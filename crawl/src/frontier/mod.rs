//! The URLs that the crawl knows of, and the order in which each site's are visited.

mod local;
pub mod shared;
pub mod sites;

use crate::http::guard::Reach;
use crate::scope::seed::Seed;
use crate::store::Store;
use crate::urls::link::Link;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use sites::Sites;
use url::Url;

/// What one worker has learnt of a site, and the others need to know.
#[derive(Serialize, Deserialize)]
pub enum News {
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
    /// With no start, the outage is over. The time tells two such pieces of news apart.
    Outage {
        origin: String,
        since: Option<u64>,
        told_at: u64,
    },
}

impl News {
    /// The guard must hold for a seed's new site on whichever worker visits it first.
    pub fn moved(seed: Seed, store: &Store) -> Result<Self> {
        Ok(Self::Moved { is_public: store.site(seed.origin())?.reach == Some(Reach::Public), seed: Box::new(seed) })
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

    fn announce(&mut self, _news: News) -> Result<()> {
        Ok(())
    }

    /// Trades hosts and news with the other workers, and wakes the sites that have work for this one.
    fn confer(&mut self, _sites: &mut Sites, _room: usize) -> Result<Vec<News>> {
        Ok(Vec::new())
    }

    /// Whether work may still come up when no visit is under way.
    fn expects_more(&self) -> bool {
        false
    }
}
