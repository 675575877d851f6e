//! The URLs that the crawl knows of, and the order in which each site's are visited.

use super::guard::Reach;
use super::normalise::{has_several_parameters, normalise};
use super::seeds::Seed;
use super::sites::Sites;
use super::store::Store;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Page,
    /// A sitemap or a feed that a site names.
    List,
    /// Where a sitemap often is. Its absence is no fault.
    Guess,
}

/// A URL with how the crawl came to it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// Its key.
    pub url: Url,
    /// What is fetched, if its parameters have another order than the key's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Url>,
    pub kind: Kind,
    /// Links from a seed.
    pub depth: u32,
    /// Redirects, or sitemaps in sitemaps, since the last link.
    pub hops: u32,
    /// The links to one URL add up to its priority.
    pub score: f64,
    /// Whether only pages that may be a trap lead here.
    pub is_suspect: bool,
    /// From a shared frontier: [`Version::short_hash`](super::store::Version) of the page that some worker has, or 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_hash: Option<u32>,
}

impl Link {
    /// Takes a URL as it was written.
    pub fn new(written: Url, kind: Kind) -> Self {
        let url = if has_several_parameters(&written) { normalise(written.clone()) } else { written.clone() };
        let written = (written != url).then_some(written);
        Self { url, written, kind, depth: 0, hops: 0, score: 0.0, is_suspect: false, page_hash: None }
    }

    /// A seed or a sitemap, which comes before all that pages link to.
    pub fn entrance(url: Url, kind: Kind) -> Self {
        Self { score: if kind == Kind::Page { 1000.0 } else { 500.0 }, ..Self::new(url, kind) }
    }

    /// The URL to check against robots.txt and to fetch.
    pub fn address(&self) -> &Url {
        self.written.as_ref().unwrap_or(&self.url)
    }
}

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
