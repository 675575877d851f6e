//! How to crawl.

use serde::{Deserialize, Serialize};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

/// How to crawl, wherever the pages go.
#[derive(Clone, Default)]
pub struct CrawlOptions {
    /// For sites behind a login. Each is `Name: value`, `https://host Name: value`, or `@FILE` with such lines.
    pub headers: Vec<String>,
    /// The sites whose outage is to be taken as a lasting change. An empty list names all.
    pub accept_changes: Option<Vec<Url>>,
    pub network: NetworkOptions,
    pub settings: CrawlSettings,
}

/// These belong to the machine and may hold a password, so the store does not remember them.
#[derive(Clone, Default)]
pub struct NetworkOptions {
    /// The URL of an HTTP proxy, or `@FILE` with that URL.
    pub proxy: Option<String>,
    /// A PEM file of further CA certificates to trust.
    pub ca_cert: Option<PathBuf>,
}

/// Which stored pages a run checks for changes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Revisit {
    /// Those whose own rate of change says that it is time.
    #[default]
    Due,
    All,
}

/// The settings that a store remembers, as JSON with these names. One that is not given keeps its last value.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlSettings {
    /// Patterns as in robots.txt. If there are any, a URL must match one.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Patterns of URLs that are never taken for a trap.
    pub follow: Vec<String>,
    /// Milliseconds between requests to one host.
    pub delay: Option<u32>,
    /// Connections to one host.
    pub per_host: Option<NonZeroU16>,
    /// Requests under way over all hosts.
    pub connections: Option<NonZeroU16>,
    pub order: Option<Order>,
    pub max_pages: Option<u64>,
    /// Links from a seed to a page. A negative number lifts the limit.
    pub max_depth: Option<i32>,
    /// Links that are taken from one page.
    pub max_links: Option<u32>,
    /// In megabytes. 0 lifts the limit.
    pub max_disk: Option<u32>,
    /// In seconds, for the whole run.
    pub max_time: Option<u32>,
    /// In seconds, for one response.
    pub timeout: Option<NonZeroU32>,
    /// Whether pages are stored as Chromium draws them.
    pub render: Option<bool>,
}

/// Which of a host's pages come first.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    Priority,
    BreadthFirst,
    DepthFirst,
}

impl CrawlSettings {
    pub const DEFAULT_DELAY_MS: u32 = 250;
    pub const DEFAULT_PER_HOST: usize = 2;
    pub const DEFAULT_CONNECTIONS: usize = 256;
    pub const DEFAULT_MAX_LINKS: u32 = 50_000;
    pub const DEFAULT_TIMEOUT_SECONDS: u32 = 30;

    pub(crate) fn or(self, old: Self) -> Self {
        let list = |new: Vec<String>, old| if new.is_empty() { old } else { new };
        Self {
            include: list(self.include, old.include),
            exclude: list(self.exclude, old.exclude),
            follow: list(self.follow, old.follow),
            delay: self.delay.or(old.delay),
            per_host: self.per_host.or(old.per_host),
            connections: self.connections.or(old.connections),
            order: self.order.or(old.order),
            // These two cut one run short. The next, without them, finishes the crawl.
            max_pages: self.max_pages,
            max_depth: self.max_depth.or(old.max_depth),
            max_links: self.max_links.or(old.max_links),
            max_disk: self.max_disk.or(old.max_disk),
            max_time: self.max_time,
            timeout: self.timeout.or(old.timeout),
            render: self.render.or(old.render),
        }
    }

    pub(crate) fn delay(&self) -> Duration {
        Duration::from_millis(self.delay.unwrap_or(Self::DEFAULT_DELAY_MS).into())
    }

    pub(crate) fn per_host(&self) -> usize {
        self.per_host.map_or(Self::DEFAULT_PER_HOST, |count| count.get().into())
    }

    pub(crate) fn connections(&self) -> usize {
        self.connections.map_or(Self::DEFAULT_CONNECTIONS, |count| count.get().into())
    }

    pub(crate) fn max_pages(&self) -> Option<u64> {
        self.max_pages.filter(|&pages| pages > 0)
    }

    pub(crate) fn max_depth(&self) -> Option<u32> {
        self.max_depth?.try_into().ok()
    }

    pub(crate) fn max_links(&self) -> usize {
        self.max_links.unwrap_or(Self::DEFAULT_MAX_LINKS) as usize
    }

    pub(crate) fn max_bytes(&self) -> Option<u64> {
        self.max_disk.filter(|&megabytes| megabytes > 0).map(|megabytes| u64::from(megabytes) * 1_000_000)
    }

    pub(crate) fn max_time(&self) -> Option<Duration> {
        self.max_time.filter(|&seconds| seconds > 0).map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.map_or(Self::DEFAULT_TIMEOUT_SECONDS, NonZeroU32::get).into())
    }
}
