//! The settings that a store remembers. One that is not given keeps its last value.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Fetch only URLs that match one such pattern, as in /docs/*.html
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    pub include: Vec<String>,
    /// Leave out URLs that match, as in /private/ or *?print=
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    pub exclude: Vec<String>,
    /// Never take URLs that match for a trap, as in /archive/
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    pub follow: Vec<String>,
    /// Milliseconds between requests to one host [default: 250]
    #[arg(long, value_name = "MS")]
    pub delay: Option<u32>,
    /// Connections to one host [default: 2]
    #[arg(long, value_name = "N")]
    pub per_host: Option<NonZeroU16>,
    /// Requests under way over all hosts [default: 256]
    #[arg(long, value_name = "N")]
    pub connections: Option<NonZeroU16>,
    /// Which of a host's pages come first [default: priority]
    #[arg(long)]
    pub order: Option<Order>,
    /// Take no new pages in this run once the store has this many
    #[arg(long, value_name = "N")]
    pub max_pages: Option<u64>,
    /// The most links to follow from a seed to a page. -1 lifts the limit
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub max_depth: Option<i32>,
    /// The most links to take from one page [default: 50000]
    #[arg(long, value_name = "N")]
    pub max_links: Option<u32>,
    /// Take no new pages once the store has this many megabytes. 0 lifts the limit
    #[arg(long, value_name = "MB")]
    pub max_disk: Option<u32>,
    /// End this run after this many seconds
    #[arg(long, value_name = "SECONDS")]
    pub max_time: Option<u32>,
    /// Seconds that one response may take [default: 30]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<NonZeroU32>,
    /// Run each page's scripts in Chromium, and store what they draw
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub render: Option<bool>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    Priority,
    BreadthFirst,
    DepthFirst,
}

/// A URL's path has no backslash, so a pattern with one would match nothing and let everything pass.
fn parse_pattern(text: &str) -> Result<String> {
    ensure!(!text.contains("\\."), "a pattern is no regular expression: only * and a last $ are special");
    Ok(text.replace('\\', "/"))
}

impl Settings {
    pub(super) fn or(self, old: Self) -> Self {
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

    pub(super) fn delay(&self) -> Duration {
        Duration::from_millis(self.delay.unwrap_or(250).into())
    }

    pub(super) fn per_host(&self) -> usize {
        self.per_host.map_or(2, |count| count.get().into())
    }

    pub(super) fn connections(&self) -> usize {
        self.connections.map_or(256, |count| count.get().into())
    }

    pub(super) fn max_pages(&self) -> Option<u64> {
        self.max_pages.filter(|&pages| pages > 0)
    }

    pub(super) fn max_depth(&self) -> Option<u32> {
        self.max_depth?.try_into().ok()
    }

    pub(super) fn max_links(&self) -> usize {
        self.max_links.unwrap_or(50_000) as usize
    }

    pub(super) fn max_bytes(&self) -> Option<u64> {
        self.max_disk.filter(|&megabytes| megabytes > 0).map(|megabytes| u64::from(megabytes) * 1_000_000)
    }

    pub(super) fn max_time(&self) -> Option<Duration> {
        self.max_time.filter(|&seconds| seconds > 0).map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.map_or(30, NonZeroU32::get).into())
    }
}
