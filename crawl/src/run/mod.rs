//! One run of the crawler. `scheduler` is its loop: it takes a URL from the frontier, has it visited, and has `record`
//! write down what came of that.

mod inbox;
mod record;
mod revisit;
mod scheduler;

pub use scheduler::{Limit, Summary};

use crate::frontier::shared::{self, SharedFrontier};
use crate::http::credentials::Credentials;
use crate::http::network::Network;
use crate::options::{CrawlOptions, Revisit};
use crate::outage::{Acceptance, PublishedPage, last_bundle};
use crate::scope::seed::Seed;
use crate::scope::seed_file;
use crate::status;
use crate::store::{self, Queue, Store};
use crate::urls::{normalise, origin, parse_url};
use anyhow::{Result, bail};
use findling_common::Progress;
use std::path::{Path, PathBuf};
use url::Url;

/// What a run is given beside its store, and the store does not remember.
struct RunInputs {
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

/// What [`Crawl::run_once`] gives.
pub struct TemporaryCrawl {
    /// It is gone when it is dropped or the process ends.
    pub store: Store,
    pub warnings: Vec<String>,
}

impl Crawl {
    /// Crawls into the store in `folder`. Returns `None` if a crawl that runs there took the seeds instead.
    pub fn run(&self, folder: &Path, progress: Progress) -> Result<Option<Summary>> {
        let (seeds, inputs) = self.read_seeds()?;
        if seeds.is_empty() && !store::is_store(folder) {
            bail!("{} holds no crawl yet: name a URL or give --seeds FILE", folder.display());
        }
        let store = loop {
            if let Some(store) = Store::lock(folder)? {
                break store;
            }
            if !inputs.credentials.is_empty() || !self.options.headers.is_empty() || !self.dropped_seeds.is_empty() {
                return Err(inbox::busy(folder));
            }
            if inbox::hand_over(folder, &seeds)? {
                return Ok(None);
            }
        };
        self.fill(&store, &seeds, inputs, progress).map(Some)
    }

    /// Crawls into a temporary store. Fails if a site has lost most of the pages that are `published`.
    pub fn run_once(&self, published: &[PublishedPage], progress: Progress) -> Result<TemporaryCrawl> {
        let (seeds, inputs) = self.read_seeds()?;
        let store = Store::temporary()?;
        let summary = self.fill(&store, &seeds, inputs, progress)?;
        if summary.limit.is_none() && self.options.settings.max_depth().is_none() {
            last_bundle::check(&store, published, &self.acceptance())?;
        }
        Ok(TemporaryCrawl { store, warnings: summary.warnings })
    }

    fn acceptance(&self) -> Acceptance {
        Acceptance::new(self.options.accept_changes.as_deref())
    }

    /// The URLs without their passwords, for messages.
    pub fn name(&self) -> String {
        let urls = self.urls.iter().filter_map(|url| parse_url(url).ok());
        urls.map(|given| String::from(given.url)).collect::<Vec<_>>().join(", ")
    }

    fn read_seeds(&self) -> Result<(Vec<Seed>, RunInputs)> {
        let mut credentials = Credentials::default();
        let mut seeds = Vec::new();
        for url in &self.urls {
            seeds.push(Seed::parse(url, self.category.as_deref(), &mut credentials)?);
        }
        for file in &self.seed_files {
            seeds.extend(seed_file::read(file, &mut credentials)?);
        }
        Ok((seeds, RunInputs { credentials, network: self.options.network.read()?, acceptance: self.acceptance() }))
    }

    fn fill(&self, store: &Store, seeds: &[Seed], mut inputs: RunInputs, progress: Progress) -> Result<Summary> {
        let crawl = || {
            store.begin()?;
            for url in &self.dropped_seeds {
                store.drop_seed(&normalise(parse_url(url)?.url))?;
            }
            store.add_seeds(seeds)?;
            let all_seeds = store.seeds()?;
            let origins = if seeds.is_empty() { &all_seeds } else { seeds }.iter().map(|seed| origin(&seed.given));
            inputs.credentials.add_headers(&self.options.headers, &origins.collect())?;
            // A site that is named without credentials needs none any more.
            seeds.iter().try_for_each(|seed| store.set_has_login(seed.origin(), false))?;
            inputs.credentials.origins().try_for_each(|origin| store.set_has_login(origin, true))?;
            store.save_settings(&self.options.settings.clone().or(store.settings()?))?;
            let settings = store.settings()?;
            match self.redis.as_deref().map(|url| shared::Connection::open(url, &inputs.network)).transpose()? {
                Some(redis) => {
                    let frontier = SharedFrontier::start(redis, store, &settings, self.revisit)?;
                    scheduler::run(store, frontier, inputs, progress)
                }
                None => scheduler::run(store, Queue::start(store, &settings, self.revisit)?, inputs, progress),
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
