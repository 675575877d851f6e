//! The sites of a run: what each allows, and which of them may have work.

use crate::http::credentials::Credentials;
use crate::http::fetch::Fetcher;
use crate::http::guard::{AddressSpace, Dns};
use crate::http::network::Network;
use crate::options::CrawlSettings;
use crate::outage::SiteMonitor;
use crate::scope::Scope;
use crate::store::Store;
use crate::urls::origin;
use crate::visit::Visitor;
use crate::visit::render::Browser;
use anyhow::Result;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;
use url::Url;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    NeedsRobots,
    ReadingRobots,
    /// Since its robots.txt was read.
    Open(Instant),
    /// Left to the next run.
    Closed,
}

/// One origin of the seeds, or of a sitemap that one of those names.
pub struct Site {
    pub origin: String,
    pub is_seeded: bool,
    pub monitor: SiteMonitor,
    pub state: State,
    pub visitor: Visitor,
    pub has_credentials: bool,
    /// Visits under way.
    pub busy: usize,
    pub failures_in_a_row: u32,
}

pub struct Sites {
    pub all: Vec<Site>,
    /// The numbers of the sites that may have work. Earlier sites go first, so
    /// that a long list is worked off with few connections open.
    pub awake: BTreeSet<usize>,
    numbers: HashMap<String, usize>,
    fetcher: Arc<Fetcher>,
    exclusions: Arc<Scope>,
    browser: Option<Arc<Browser>>,
}

impl Sites {
    pub fn new(
        credentials: &Credentials,
        network: &Network,
        settings: &CrawlSettings,
        browser: Option<Arc<Browser>>,
    ) -> Result<Self> {
        Ok(Self {
            all: Vec::new(),
            awake: BTreeSet::new(),
            numbers: HashMap::default(),
            fetcher: Arc::new(Fetcher::new(Dns::system(), credentials.clone(), network, settings)?),
            exclusions: Arc::new(Scope::new(Vec::new(), settings.clone())),
            browser,
        })
    }

    /// Adds the site of a seed, if it is new.
    pub fn add(&mut self, seed: &Url, store: &Store) -> Result<()> {
        let origin = origin(seed);
        if self.of(seed).is_none_or(|site| !site.is_seeded) {
            let record = store.site(origin)?;
            let has_credentials = self.fetcher.has_credentials(seed);
            // Without its credentials, the site would answer every URL with its login page.
            let is_locked_out = record.has_login && !has_credentials;
            let problem = is_locked_out.then(|| "its credentials are not stored: give them again".into());
            store.change_site(origin, |site| site.problem = problem)?;
            let site = self.open(seed, record.address_space, record.paused_until);
            (site.is_seeded, site.has_credentials) = (true, has_credentials);
            site.state = if is_locked_out { State::Closed } else { State::NeedsRobots };
            site.monitor.had_pages = store.pages_at(origin)? > 0;
        }
        self.wake(seed);
        Ok(())
    }

    /// The protocol lets robots.txt name a sitemap anywhere. Returns whether the site `from` may lead to this one.
    pub fn add_for_sitemap(&mut self, from: usize, sitemap: &Url, store: &Store) -> Result<bool> {
        let is_private = self.all[from].visitor.address_space == Some(AddressSpace::Private);
        if self.of(sitemap).is_none() {
            self.open(
                sitemap,
                (!is_private).then_some(AddressSpace::Public),
                store.site(origin(sitemap))?.paused_until,
            );
        }
        let is_public = self.of(sitemap).is_some_and(|site| site.visitor.address_space == Some(AddressSpace::Public));
        self.wake(sitemap);
        Ok(is_private || is_public || origin(sitemap) == self.all[from].origin)
    }

    fn open(&mut self, url: &Url, address_space: Option<AddressSpace>, paused_until: u64) -> &mut Site {
        let number = *self.numbers.entry(origin(url).into()).or_insert(self.all.len());
        if number == self.all.len() {
            let (fetcher, browser, limiter) = (self.fetcher.clone(), self.browser.clone(), self.fetcher.limiter(url));
            limiter.pause_until(paused_until);
            self.all.push(Site {
                origin: origin(url).into(),
                is_seeded: false,
                monitor: SiteMonitor::default(),
                state: State::NeedsRobots,
                visitor: Visitor {
                    fetcher,
                    limiter,
                    browser,
                    address_space,
                    robots: Arc::default(),
                    exclusions: self.exclusions.clone(),
                },
                has_credentials: false,
                busy: 0,
                failures_in_a_row: 0,
            });
        }
        &mut self.all[number]
    }

    pub fn of(&self, url: &Url) -> Option<&Site> {
        self.numbers.get(origin(url)).map(|&number| &self.all[number])
    }

    pub fn at(&mut self, origin: &str) -> Option<&mut Site> {
        self.numbers.get(origin).map(|&number| &mut self.all[number])
    }

    pub fn wake(&mut self, url: &Url) {
        self.awake.extend(self.numbers.get(origin(url)));
    }

    /// Links lead only to the seeds' sites, and from a public one never to a private one.
    pub fn may_lead(&self, from: &Site, to: &Url) -> bool {
        let is_safe = |to: &Site| {
            from.visitor.address_space == Some(AddressSpace::Private)
                || to.visitor.address_space == Some(AddressSpace::Public)
        };
        origin(to) == from.origin || self.of(to).is_some_and(|to| to.is_seeded && is_safe(to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_site_does_not_lead_to_a_private_seed() {
        let store = Store::temporary().unwrap();
        let mut sites =
            Sites::new(&Credentials::default(), &Network::default(), &CrawlSettings::default(), None).unwrap();
        let [public, private, other] =
            ["public", "private", "other"].map(|name| Url::parse(&format!("http://{name}.test/")).unwrap());
        for (url, address_space) in [(&public, AddressSpace::Public), (&private, AddressSpace::Private)] {
            store.change_site(origin(url), |site| site.address_space = Some(address_space)).unwrap();
            sites.add(url, &store).unwrap();
        }
        let leads = |from, to| sites.may_lead(sites.of(from).unwrap(), to);
        assert!(leads(&private, &public) && !leads(&public, &private) && !leads(&private, &other));

        let mut names = |from, sitemap| sites.add_for_sitemap(from, sitemap, &store).unwrap();
        assert!(!names(0, &private) && names(0, &other) && names(1, &public));
        assert_eq!(sites.of(&other).unwrap().visitor.address_space, Some(AddressSpace::Public));
    }
}
