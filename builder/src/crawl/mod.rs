//! Fetches live sites into a store. `scheduler` is the loop: it takes a URL from the `frontier`,
//! has `visit` fetch and read it, and has `record` write down what came of that.

mod credentials;
mod fetch;
mod frontier;
mod guard;
mod inbox;
mod last_bundle;
mod lists;
mod network;
mod normalise;
mod pace;
mod pattern;
mod record;
mod render;
mod revisit;
mod robots;
mod scan;
mod scheduler;
mod scope;
mod seed_file;
mod seeds;
mod settings;
mod shared;
mod sites;
mod stand_ins;
pub mod status;
pub mod store;
mod tokens;
mod traps;
mod visit;

pub use normalise::origin;
pub use revisit::Revisit;
pub use robots::Robots;
pub use scheduler::Summary;
pub use scope::Scope;
pub use seeds::is_url;
pub use settings::Settings;

use crate::progress::Progress;
use anyhow::{Result, bail};
use credentials::Credentials;
use network::{Network, NetworkOptions};
use record::Acceptance;
use seeds::Seed;
use shared::Shared;
use std::path::{Path, PathBuf};
use store::{Queue, Store};
use url::Url;

/// How to crawl, wherever the pages go.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Crawling")]
pub struct CrawlOptions {
    /// A header for a site behind a login: "Name: value", "https://host Name: value" or @FILE. Never stored
    #[arg(long = "header", value_name = "HEADER")]
    pub headers: Vec<String>,
    /// Take an outage as a change that is meant, and give up the site's pages now. Without a URL, for every site
    #[arg(long, value_name = "URL", num_args = 0..=1, require_equals = true)]
    pub accept_changes: Option<Vec<Url>>,
    #[command(flatten)]
    pub network: NetworkOptions,
    #[command(flatten)]
    pub settings: Settings,
}

/// What a run is given beside its store, and the store does not remember.
struct Means {
    credentials: Credentials,
    network: Network,
    acceptance: Acceptance,
}

/// What one run is asked to do.
#[derive(Clone, Default)]
pub struct Crawl {
    /// As the user wrote them, so they may hold passwords.
    pub urls: Vec<String>,
    /// The category of `urls`.
    pub category: Option<String>,
    pub seed_files: Vec<PathBuf>,
    pub dropped_seeds: Vec<String>,
    pub revisit: Revisit,
    /// The URL of the Redis that several workers share.
    pub redis: Option<String>,
    pub options: CrawlOptions,
}

impl Crawl {
    /// Crawls into the store in `folder`. Returns `None` if a crawl that runs there took the seeds instead.
    pub fn run(&self, folder: &Path, progress: Progress) -> Result<Option<Summary>> {
        let (seeds, means) = self.read_seeds()?;
        if seeds.is_empty() && !store::is_store(folder) {
            bail!("{} holds no crawl yet: name a URL or give --seeds FILE", folder.display());
        }
        let store = loop {
            if let Some(store) = Store::lock(folder)? {
                break store;
            }
            if !means.credentials.is_empty() || !self.options.headers.is_empty() || !self.dropped_seeds.is_empty() {
                return Err(inbox::busy(folder));
            }
            if inbox::hand_over(folder, &seeds)? {
                return Ok(None);
            }
        };
        self.fill(&store, &seeds, means, progress).map(Some)
    }

    /// Crawls into a store that is gone when it is dropped or the process ends, and returns it with the warnings.
    /// Fails if a site has lost most of the pages that are `published`, by URL and title.
    pub fn run_once(&self, published: &[(String, String)], progress: Progress) -> Result<(Store, Vec<String>)> {
        let (seeds, means) = self.read_seeds()?;
        let store = Store::temporary()?;
        let summary = self.fill(&store, &seeds, means, progress)?;
        if summary.limit.is_none() && self.options.settings.max_depth().is_none() {
            last_bundle::check(&store, published, &self.acceptance())?;
        }
        Ok((store, summary.warnings))
    }

    fn acceptance(&self) -> Acceptance {
        Acceptance::new(self.options.accept_changes.as_deref())
    }

    /// The URLs without their passwords, for messages.
    pub fn name(&self) -> String {
        let urls = self.urls.iter().filter_map(|url| seeds::parse_url(url).ok());
        urls.map(|(url, _)| String::from(url)).collect::<Vec<_>>().join(", ")
    }

    fn read_seeds(&self) -> Result<(Vec<Seed>, Means)> {
        let mut credentials = Credentials::default();
        let mut seeds = Vec::new();
        for url in &self.urls {
            seeds.push(Seed::parse(url, self.category.as_deref(), &mut credentials)?);
        }
        for file in &self.seed_files {
            seeds.extend(seed_file::read(file, &mut credentials)?);
        }
        Ok((seeds, Means { credentials, network: self.options.network.read()?, acceptance: self.acceptance() }))
    }

    fn fill(&self, store: &Store, seeds: &[Seed], mut means: Means, progress: Progress) -> Result<Summary> {
        let crawl = || {
            store.begin()?;
            for url in &self.dropped_seeds {
                store.drop_seed(&normalise::normalise(seeds::parse_url(url)?.0))?;
            }
            store.add_seeds(seeds)?;
            let all_seeds = store.seeds()?;
            means.credentials.add_headers(&self.options.headers, if seeds.is_empty() { &all_seeds } else { seeds })?;
            // A site that is named without credentials needs none any more.
            seeds.iter().try_for_each(|seed| store.set_has_login(seed.origin(), false))?;
            means.credentials.origins().try_for_each(|origin| store.set_has_login(origin, true))?;
            store.save_settings(&self.options.settings.clone().or(store.settings()?))?;
            let settings = store.settings()?;
            match self.redis.as_deref().map(|url| shared::Connection::open(url, &means.network)).transpose()? {
                Some(redis) => {
                    let frontier = Shared::start(redis, store, &settings, self.revisit)?;
                    scheduler::run(store, frontier, means, progress)
                }
                None => scheduler::run(store, Queue::start(store, &settings, self.revisit)?, means, progress),
            }
        };
        let mut summary = crawl().map_err(|error| store.explain(error))?;
        let seeds = status::seeds(store)?;
        let warnings: Vec<String> = seeds.iter().filter_map(status::SeedStatus::warning).collect();
        if summary.fetched + summary.unchanged == 0 && !seeds.is_empty() && seeds.iter().all(|seed| seed.has_failed) {
            let more = if seeds.len() > 1 { format!(" (all {} seeds failed)", seeds.len()) } else { String::new() };
            bail!("cannot crawl {}{more}", warnings[0]);
        }
        let is_seeded = |url: &&Url| seeds.iter().any(|seed| origin(&seed.url) == origin(url));
        let unknown = self.options.accept_changes.iter().flatten().filter(|url| !is_seeded(url));
        let unknown = unknown.filter(|url| store.health(origin(url)).is_ok_and(|health| health.last_good_at.is_none()));
        summary
            .warnings
            .extend(unknown.map(|url| format!("--accept-changes: {} is none of the store's sites", origin(url))));
        summary.warnings.extend(warnings);
        Ok(summary)
    }
}

/// Seconds since 1970, which is how the store tells the time.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}
