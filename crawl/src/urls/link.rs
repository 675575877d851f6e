//! A URL that the crawl has found, with how it came to it.

use super::{has_several_parameters, normalise};
use serde::{Deserialize, Serialize};
use url::Url;

pub const MAX_REDIRECTS: u32 = 10;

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
    /// From a shared frontier: [`Version::short_hash`](crate::store::Version) of the page that some worker has, or 0.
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
