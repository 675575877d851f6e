//! The sites of a run: what each allows, and which of them may have work.

use super::Settings;
use super::credentials::Credentials;
use super::fetch::Fetcher;
use super::guard::{Dns, Reach};
use super::normalise::origin;
use super::render::Browser;
use super::store::Store;
use super::visit::Visitor;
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

/// One origin of the seeds.
pub struct Site {
    pub origin: String,
    pub state: State,
    pub visitor: Visitor,
    pub has_credentials: bool,
    /// Visits under way.
    pub busy: usize,
    pub failures_in_a_row: u32,
}

pub struct Sites {
    pub all: Vec<Site>,
    /// Earlier sites go first, so that a long list is worked off with few connections open.
    pub awake: BTreeSet<usize>,
    numbers: HashMap<String, usize>,
    fetcher: Arc<Fetcher>,
    browser: Option<Arc<Browser>>,
}

impl Sites {
    pub fn new(credentials: &Credentials, settings: &Settings, browser: Option<Arc<Browser>>) -> Result<Self> {
        Ok(Self {
            all: Vec::new(),
            awake: BTreeSet::new(),
            numbers: HashMap::default(),
            fetcher: Arc::new(Fetcher::new(Dns::system(), credentials.clone(), settings)?),
            browser,
        })
    }

    /// Adds the site of a seed, if it is new.
    pub fn add(&mut self, seed: &Url, store: &Store) -> Result<()> {
        let origin = origin(seed);
        if !self.numbers.contains_key(origin) {
            let record = store.site(origin)?;
            let pace = self.fetcher.pace(seed);
            pace.pause_until(record.paused_until);
            let has_credentials = self.fetcher.has_credentials(seed);
            // Its login page would take the place of every page.
            let is_locked_out = record.has_login && !has_credentials;
            let problem = is_locked_out.then(|| "its credentials are not stored: give them again".into());
            store.change_site(origin, |site| site.problem = problem)?;
            self.numbers.insert(origin.into(), self.all.len());
            self.all.push(Site {
                origin: origin.into(),
                state: if is_locked_out { State::Closed } else { State::NeedsRobots },
                visitor: Visitor {
                    fetcher: self.fetcher.clone(),
                    pace,
                    browser: self.browser.clone(),
                    reach: record.reach,
                    robots: Arc::default(),
                },
                has_credentials,
                busy: 0,
                failures_in_a_row: 0,
            });
        }
        self.wake(seed);
        Ok(())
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
        origin(to) == from.origin
            || self
                .of(to)
                .is_some_and(|to| from.visitor.reach == Some(Reach::Private) || to.visitor.reach == Some(Reach::Public))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_site_does_not_lead_to_a_private_seed() {
        let store = Store::temporary().unwrap();
        let mut sites = Sites::new(&Credentials::default(), &Settings::default(), None).unwrap();
        let [public, private, other] =
            ["public", "private", "other"].map(|name| Url::parse(&format!("http://{name}.test/")).unwrap());
        for (url, reach) in [(&public, Reach::Public), (&private, Reach::Private)] {
            store.change_site(origin(url), |site| site.reach = Some(reach)).unwrap();
            sites.add(url, &store).unwrap();
        }
        let leads = |from, to| sites.may_lead(sites.of(from).unwrap(), to);
        assert!(leads(&private, &public) && !leads(&public, &private) && !leads(&private, &other));
    }
}
