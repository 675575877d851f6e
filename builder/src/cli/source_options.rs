//! The flags for crawling, which `crawl` shares with the commands that take a URL as a source.

use crate::settings::parse_pattern;
use crate::source::{Source, SourceOptions};
use anyhow::Result;
use findling_crawl::{CrawlOptions, CrawlSettings, NetworkOptions};
use findling_document::web::UrlPattern;
use findling_index::corpus::PageChoice;
use std::ffi::OsString;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use url::Url;

#[derive(clap::Args)]
pub struct SourceArguments {
    /// Let pages from behind a login into the bundle, where anyone can read them
    #[arg(long)]
    pub publish_private: bool,
    #[command(flatten)]
    crawl: CrawlArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Crawling")]
pub struct CrawlArguments {
    /// A header for a site behind a login: "Name: value", "https://host Name: value" or @FILE. Never stored
    #[arg(long = "header", value_name = "HEADER")]
    headers: Vec<String>,
    /// Take an outage as a change that is meant, and give up the site's pages now. Without a URL, for every site
    #[arg(long, value_name = "URL", num_args = 0..=1, require_equals = true)]
    accept_changes: Option<Vec<Url>>,
    #[command(flatten)]
    network: NetworkArguments,
    #[command(flatten)]
    settings: CrawlSettingsArguments,
}

#[derive(clap::Args)]
struct NetworkArguments {
    /// Send every request through this HTTP proxy: http://user:password@host:3128, or @FILE. Never stored
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Also trust the CA certificates in this PEM file. Never stored
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
}

#[derive(clap::Args)]
struct CrawlSettingsArguments {
    /// Take only pages whose URL matches one such pattern, from any kind of source, as in /docs/*.html
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    include: Vec<String>,
    /// Leave out pages whose URL matches, from any kind of source, as in /private/ or *?print=
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    exclude: Vec<String>,
    /// Never take URLs that match for a trap, as in /archive/
    #[arg(long, value_name = "PATTERN", value_parser = parse_pattern)]
    follow: Vec<String>,
    #[arg(long, value_name = "MS", help = with_default("Milliseconds between requests to one host", CrawlSettings::DEFAULT_DELAY_MS))]
    delay: Option<u32>,
    #[arg(long, value_name = "N", help = with_default("Connections to one host", CrawlSettings::DEFAULT_PER_HOST))]
    per_host: Option<NonZeroU16>,
    #[arg(long, value_name = "N", help = with_default("Requests under way over all hosts", CrawlSettings::DEFAULT_CONNECTIONS))]
    connections: Option<NonZeroU16>,
    /// Which of a host's pages come first [default: priority]
    #[arg(long)]
    order: Option<Order>,
    /// Take no new pages in this run once the store has this many
    #[arg(long, value_name = "N")]
    max_pages: Option<u64>,
    /// The most links to follow from a seed to a page. -1 lifts the limit
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_depth: Option<i32>,
    #[arg(long, value_name = "N", help = with_default("The most links to take from one page", CrawlSettings::DEFAULT_MAX_LINKS))]
    max_links: Option<u32>,
    /// Take no new pages once the store has this many megabytes. 0 lifts the limit
    #[arg(long, value_name = "MB")]
    max_disk: Option<u32>,
    /// End this run after this many seconds
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<u32>,
    #[arg(long, value_name = "SECONDS", help = with_default("Seconds that one response may take", CrawlSettings::DEFAULT_TIMEOUT_SECONDS))]
    timeout: Option<NonZeroU32>,
    /// Run each page's scripts in Chromium, and store what they draw
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    render: Option<bool>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    Priority,
    BreadthFirst,
    DepthFirst,
}

impl SourceArguments {
    /// A cluster is trusted as the sites are, but is not reached through their proxy.
    pub fn network(&self) -> NetworkOptions {
        NetworkOptions { proxy: None, ca_cert: self.crawl.network.ca_cert.clone() }
    }

    /// The sources that the arguments name, and what `--include` and `--exclude` mean for their pages.
    pub fn parse(self, arguments: &[OsString]) -> Result<(Vec<Source>, PageChoice)> {
        let options = SourceOptions { publish_private: self.publish_private, crawl: self.crawl.into() };
        let sources = Source::parse_all(arguments, &options)?;
        let CrawlSettings { include, exclude, .. } = &options.crawl.settings;
        let binds_crawl = sources.iter().any(|source| source.path().is_none());
        Ok((sources, PageChoice { include: UrlPattern::all(include), exclude: UrlPattern::all(exclude), binds_crawl }))
    }
}

impl From<CrawlArguments> for CrawlOptions {
    fn from(CrawlArguments { headers, accept_changes, network, settings }: CrawlArguments) -> Self {
        let network = NetworkOptions { proxy: network.proxy, ca_cert: network.ca_cert };
        Self { headers, accept_changes, network, settings: settings.into() }
    }
}

impl From<CrawlSettingsArguments> for CrawlSettings {
    fn from(given: CrawlSettingsArguments) -> Self {
        Self {
            include: given.include,
            exclude: given.exclude,
            follow: given.follow,
            delay: given.delay,
            per_host: given.per_host,
            connections: given.connections,
            order: given.order.map(|order| match order {
                Order::Priority => findling_crawl::Order::Priority,
                Order::BreadthFirst => findling_crawl::Order::BreadthFirst,
                Order::DepthFirst => findling_crawl::Order::DepthFirst,
            }),
            max_pages: given.max_pages,
            max_depth: given.max_depth,
            max_links: given.max_links,
            max_disk: given.max_disk,
            max_time: given.max_time,
            timeout: given.timeout,
            render: given.render,
        }
    }
}

/// clap must not fill in these defaults, as a flag that is not given keeps the value that the store has.
fn with_default(help: &str, default: impl std::fmt::Display) -> String {
    format!("{help} [default: {default}]")
}
