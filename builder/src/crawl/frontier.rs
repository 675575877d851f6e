//! The URLs that the crawl knows of, and the order in which each site's are visited.

use anyhow::Result;
use url::Url;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Page,
    /// A sitemap or a feed that a site names.
    List,
    /// Where a sitemap often is. Its absence is no fault.
    Guess,
}

/// A URL with how the crawl came to it.
#[derive(Clone)]
pub struct Link {
    pub url: Url,
    pub kind: Kind,
    /// Links from a seed.
    pub depth: u32,
    /// Redirects, or sitemaps in sitemaps, since the last link.
    pub hops: u32,
    /// The links to one URL add up to its priority.
    pub score: f64,
    /// Whether only pages that may be a trap lead here.
    pub is_suspect: bool,
}

impl Link {
    /// A seed or a sitemap, which comes before all that pages link to.
    pub fn entrance(url: Url, kind: Kind) -> Self {
        let score = if kind == Kind::Page { 1000.0 } else { 500.0 };
        Self { url, kind, depth: 0, hops: 0, score, is_suspect: false }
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

    /// Lets the URLs of a site that were passed over wait again, as the scope has grown.
    fn reconsider(&mut self, origin: &str) -> Result<()>;
}
