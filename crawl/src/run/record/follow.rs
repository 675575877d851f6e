//! The ways into the frontier: seeds, robots.txt, links and redirects.

use super::{Job, Recorder};
use crate::analysis::traps::{self, Novelty, PhraseHashes};
use crate::frontier::{Announcement, Frontier};
use crate::http::guard::AddressSpace;
use crate::scope::seed::Seed;
use crate::store::{Health, Outcome};
use crate::urls::link::{FoundLink, Link, LinkKind, MAX_REDIRECTS};
use crate::urls::{has_several_parameters, normalise, origin, tidy};
use crate::visit::LOOP;
use anyhow::Result;
use findling_document::web::links;
use url::Url;

impl<F: Frontier> Recorder<'_, F> {
    /// Brings the scope, the sites and the frontier in line with seeds that the store has.
    pub fn enqueue_seeds(&mut self, seeds: &[Seed]) -> Result<()> {
        self.scope = self.store.scope()?;
        for seed in seeds {
            self.sites.add(&seed.url, self.store)?;
            let url = self.store.spelling(&seed.url)?.unwrap_or(seed.url.clone());
            self.frontier.add(&[Link::entry_point(url, LinkKind::Page)], None)?;
            self.frontier.reconsider(seed.origin())?;
        }
        Ok(())
    }

    /// Takes in what another worker has learnt.
    pub fn apply_announcement(&mut self, announcement: Announcement) -> Result<()> {
        match announcement {
            Announcement::Moved { seed, is_public }
                if self.scope.seed(&seed.given).is_some() && self.scope.seed(&seed.url).is_none() =>
            {
                if is_public {
                    self.apply_announcement(Announcement::Public { origin: seed.origin().into() })?;
                }
                self.store.add_seeds(std::slice::from_ref(&*seed))?;
                self.enqueue_seeds(&[*seed])
            }
            Announcement::Moved { .. } => Ok(()),
            Announcement::Public { origin } => {
                self.sites
                    .at(&origin)
                    .into_iter()
                    .for_each(|site| _ = site.visitor.address_space.get_or_insert(AddressSpace::Public));
                self.store
                    .change_site(&origin, |site| site.address_space = site.address_space.or(Some(AddressSpace::Public)))
            }
            Announcement::Outage { origin, since, .. } => {
                self.store.put_health(&origin, &Health { outage_since: since, ..self.store.health(&origin)? })
            }
            Announcement::Paused { origin, until } => {
                self.sites.at(&origin).into_iter().for_each(|site| site.visitor.limiter.pause_until(until));
                self.store.change_site(&origin, |site| site.paused_until = site.paused_until.max(until))
            }
        }
    }

    /// A site's robots.txt has been read: it may forbid stored pages, and name sitemaps.
    pub fn apply_robots(&mut self, site: usize) -> Result<()> {
        let (origin, robots) = (self.sites.all[site].origin.clone(), self.sites.all[site].visitor.robots.clone());
        if !self.sites.all[site].is_seeded {
            return Ok(());
        }
        for url in self.store.page_urls(&origin)? {
            if !robots.allows(self.store.spelling(&url)?.as_ref().unwrap_or(&url)) {
                self.pass_over(&url, Outcome::Forbidden, "")?;
            }
        }
        let (root, mut sitemaps) = (Url::parse(&origin)?, Vec::new());
        for url in robots.sitemaps.iter().filter_map(|href| links::resolve(&root, href)) {
            if self.sites.add_for_sitemap(site, &url, self.store)? {
                sitemaps.push(Link::entry_point(tidy(url), LinkKind::List));
            } else {
                self.summary
                    .warnings
                    .push(format!("{origin}: its sitemap {url} is not read, as it may be on a private site"));
            }
        }
        self.note_spellings(&sitemaps)?;
        if sitemaps.iter().all(|link| self::origin(&link.url) != origin) {
            let guesses = self.scope.seeds_at(&origin).iter().map(|seed| format!("{origin}{}sitemap.xml", seed.folder));
            sitemaps.extend(guesses.flat_map(|url| url.parse()).map(|url| Link::entry_point(url, LinkKind::Guess)));
        }
        self.frontier.add(&sitemaps, None)?.iter().for_each(|link| self.sites.wake(&link.url));
        Ok(())
    }

    /// Returns whether any link is new and in scope. `phrase_hashes` are those of a page that may be part of a trap.
    pub(super) fn add_links(
        &mut self,
        job: &Job,
        found: Vec<FoundLink>,
        is_page: bool,
        phrase_hashes: Option<PhraseHashes>,
    ) -> Result<bool> {
        let from = &job.link;
        // A page passes its score on to its links: each gets more if the page has a high score, and less if it
        // is one of many.
        let score = (1.0 + from.score.ln_1p()) / (found.len() as f64).sqrt();
        let mut feeds = 0;
        let links = found.into_iter().filter_map(|FoundLink { url, kind }| {
            let (depth, hops) = if kind == LinkKind::Page { (from.depth + 1, 0) } else { (from.depth, from.hops + 1) };
            // Beyond the seeds, a page's further feeds are mostly those of its comments.
            feeds += u32::from(kind == LinkKind::List);
            let is_side_feed = is_page && kind == LinkKind::List && feeds > 1 && from.depth > 0;
            (!is_side_feed && hops <= MAX_REDIRECTS).then(|| Link { depth, hops, score, ..Link::new(url, kind) })
        });
        let Some(phrase_hashes) = phrase_hashes else { return self.enqueue(job, links.collect()) };

        // Only the links that go on with this page's series can be suspect.
        let (mut series, others): (Vec<_>, _) =
            links.partition(|link| traps::continues(&from.url, &link.url, from.depth));
        let (leads_on, novelty) =
            (self.enqueue(job, others)?, self.store.add_phrase_hashes(origin(&from.url), &phrase_hashes)?);
        let novelty = if leads_on { Novelty::Words } else { novelty };
        let family = traps::family(&from.url);
        let mut family_counts = self.store.family_counts(family)?;
        for link in &mut series {
            link.is_suspect = family_counts.is_barren(novelty) || traps::refines(&from.url, &link.url);
        }
        if !job.last.was_fetched() {
            family_counts.add(novelty, from.is_suspect);
            self.store.put_family_counts(family, family_counts)?;
        }
        Ok(self.enqueue(job, series)? || leads_on)
    }

    /// Returns whether any link is new and in scope.
    fn enqueue(&mut self, job: &Job, mut links: Vec<Link>) -> Result<bool> {
        let site = &self.sites.all[job.site];
        links.retain(|link| link.url.as_str().len() <= links::MAX_URL_BYTES && self.sites.may_lead(site, &link.url));
        self.note_spellings(&links)?;
        let new = self.frontier.add(&links, Some(&job.link.url))?;
        links.iter().for_each(|link| self.sites.wake(&link.url));
        Ok(new.iter().any(|link| self.scope.reason_to_skip(&link.url).is_none()))
    }

    /// A URL is fetched as it was first written, unless robots.txt forbids that spelling and allows another.
    fn note_spellings(&self, links: &[Link]) -> Result<()> {
        for link in links.iter().filter(|link| has_several_parameters(&link.url)) {
            let allows = |url: &Url| self.sites.of(url).is_none_or(|site| site.visitor.robots.allows(url));
            if self.store.spelling(&link.url)?.is_none_or(|known| !allows(&known) && allows(link.address())) {
                self.store.put_spelling(&link.url, link.address())?;
            }
        }
        Ok(())
    }

    /// A redirect's target joins the frontier, where it is checked like any URL. Returns why it cannot.
    pub(super) fn follow(&mut self, job: &Job, written: &Url) -> Result<Option<String>> {
        let (link, target) = (&job.link, &normalise(written.clone()));
        if self.store.redirects(target)?.contains(&link.url) {
            return Ok(Some(LOOP.into()));
        }
        if link.hops >= MAX_REDIRECTS {
            return Ok(Some(format!("more than {MAX_REDIRECTS} redirects in a row")));
        }
        let seed = self.scope.seed(&link.url).cloned();
        let moved = seed.as_ref().and_then(|seed| seed.moved_to(target)).filter(|_| self.scope.seed(target).is_none());
        if let Some(moved) = &moved {
            if seed.is_some_and(|seed| seed.is_folder_at(target)) {
                self.store.set_seed_folder(&link.url, &moved.folder)?;
            }
            if self.sites.all[job.site].visitor.address_space != Some(AddressSpace::Private) {
                self.store.change_site(origin(target), |site| {
                    site.address_space = site.address_space.or(Some(AddressSpace::Public))
                })?;
            }
            self.sites.add(target, self.store)?;
        }
        let is_allowed = self.sites.may_lead(&self.sites.all[job.site], target);
        let Link { kind, depth, hops, score, is_suspect, .. } = *link;
        let next = [Link { depth, hops: hops + 1, score, is_suspect, ..Link::new(written.clone(), kind) }];
        if let Some(moved) = moved.filter(|_| is_allowed) {
            self.note_spellings(&next)?;
            self.frontier.add(&next, Some(&link.url))?;
            self.store.add_seeds(std::slice::from_ref(&moved))?;
            self.enqueue_seeds(std::slice::from_ref(&moved))?;
            self.frontier.announce(Announcement::moved(moved, self.store)?)?;
        } else {
            self.enqueue(job, next.into())?;
        }
        Ok(None)
    }
}
