//! A URL that the crawl has found, with how it came to it.

use super::{has_several_parameters, normalise};
use serde::{Deserialize, Serialize};
use url::Url;

pub const MAX_REDIRECTS: u32 = 10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum LinkKind {
    Page,
    /// A sitemap or a feed that a site names.
    List,
    /// An address such as `/sitemap.xml` that is tried though nothing names it. Its absence is no fault.
    Guess,
}

/// A URL that a page, a sitemap or a feed names, as it was written there.
pub struct FoundLink {
    pub url: Url,
    pub kind: LinkKind,
}

/// What the workers of a shared crawl have stored for a URL. Redis keeps it as one number.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub enum PageHash {
    NoPage,
    /// The low bits of the page's hash, as Lua's numbers cannot hold all 64.
    Of(u32),
}

impl PageHash {
    pub fn new(hash: Option<i64>) -> Self {
        // The lowest bit is set, as 0 stands for no page.
        Self::Of(hash.unwrap_or_default() as u32 | 1)
    }
}

impl From<u32> for PageHash {
    fn from(number: u32) -> Self {
        if number == 0 { Self::NoPage } else { Self::Of(number) }
    }
}

impl From<PageHash> for u32 {
    fn from(hash: PageHash) -> Self {
        match hash {
            PageHash::NoPage => 0,
            PageHash::Of(number) => number,
        }
    }
}

/// An entry of the frontier: a URL, with how the crawl came to it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// Normalised. The store and the frontier know the URL by this key.
    pub url: Url,
    /// What is fetched, if its parameters have another order than the key's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Url>,
    pub kind: LinkKind,
    /// How many links lie between a seed and it.
    pub depth: u32,
    /// Redirects, or sitemaps in sitemaps, since the last link.
    pub hops: u32,
    /// A URL's priority is the sum of the scores of all links to it.
    pub score: f64,
    /// Whether only pages that may be a trap lead here.
    pub is_suspect: bool,
    /// Only a shared frontier gives it, as the page may be in the store of another worker.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_hash: Option<PageHash>,
}

impl Link {
    /// Takes a URL as it was written.
    pub fn new(written: Url, kind: LinkKind) -> Self {
        let url = if has_several_parameters(&written) { normalise(written.clone()) } else { written.clone() };
        let written = (written != url).then_some(written);
        Self { url, written, kind, depth: 0, hops: 0, score: 0.0, is_suspect: false, page_hash: None }
    }

    /// A seed or a sitemap, which comes before all that pages link to.
    pub fn entry_point(url: Url, kind: LinkKind) -> Self {
        Self { score: if kind == LinkKind::Page { 1000.0 } else { 500.0 }, ..Self::new(url, kind) }
    }

    /// The URL to check against robots.txt and to fetch.
    pub fn address(&self) -> &Url {
        self.written.as_ref().unwrap_or(&self.url)
    }
}
