//! Decides whether a URL is fetched, and writes what came of it to the store and the frontier.

use super::fetch::Failure;
use super::frontier::{Frontier, Kind, Link};
use super::guard::Reach;
use super::normalise::{normalise, origin};
use super::revisit::{self, News};
use super::seeds::Seed;
use super::sites::Sites;
use super::store::{Outcome, Store, Version, Visit};
use super::visit::{Answer, Document, LOOP, MAX_REDIRECTS};
use super::{Scope, Settings, Summary, now, status, traps};
use crate::extract::links;
use anyhow::Result;
use url::Url;

/// A temporary redirect often leads to a notice of an outage, so the page stays this long.
const GRACE_SECONDS: u64 = 30 * 24 * 3600;

pub struct Recorder<'a, F> {
    pub store: &'a Store,
    pub frontier: F,
    pub sites: Sites,
    pub scope: Scope,
    pub settings: Settings,
    pub summary: Summary,
}

/// A URL on its way, with what the store had of it.
pub struct Job {
    pub link: Link,
    pub site: usize,
    pub last: Visit,
    pub is_stored: bool,
    /// The version that need not be sent again.
    pub known: Version,
}

impl<F: Frontier> Recorder<'_, F> {
    /// Brings the scope, the sites and the frontier in line with seeds that the store has.
    pub fn plant(&mut self, seeds: &[Seed]) -> Result<()> {
        self.scope = Scope::load(self.store)?;
        for seed in seeds {
            self.sites.add(&seed.url, self.store)?;
            self.frontier.add(&[Link::entrance(seed.url.clone(), Kind::Page)], None)?;
            self.frontier.reconsider(seed.origin())?;
        }
        Ok(())
    }

    /// A site's robots.txt has been read: it may forbid stored pages, and name sitemaps.
    pub fn apply_robots(&mut self, site: usize) -> Result<()> {
        let (origin, robots) = (self.sites.all[site].origin.clone(), self.sites.all[site].visitor.robots.clone());
        for url in self.store.page_urls(&origin)?.iter().filter(|url| !robots.allows(url)) {
            self.pass_over(url, Outcome::Forbidden, "")?;
        }
        let root = Url::parse(&origin)?;
        let named = robots.sitemaps.iter().filter_map(|href| links::resolve(&root, href));
        let mut sitemaps: Vec<Link> = named.map(|url| Link::entrance(normalise(url), Kind::List)).collect();
        sitemaps.retain(|link| self.sites.may_lead(&self.sites.all[site], &link.url));
        if sitemaps.is_empty() {
            let guesses = self.scope.seeds_at(&origin).iter().map(|seed| format!("{origin}{}sitemap.xml", seed.folder));
            sitemaps.extend(guesses.flat_map(|url| url.parse()).map(|url| Link::entrance(url, Kind::Guess)));
        }
        self.frontier.add(&sitemaps, None)?.iter().for_each(|link| self.sites.wake(&link.url));
        Ok(())
    }

    /// Makes a job of a link, or writes down why it is not fetched.
    pub fn admit(&mut self, site: usize, link: Link) -> Result<Option<Job>> {
        let is_stored_as_private = self.store.is_private(&link.url)?;
        let is_stored = is_stored_as_private.is_some();
        if let Some(reason) = self.objection(&link, is_stored)? {
            return self.pass_over(&link.url, Outcome::Skipped, &reason).map(|()| None);
        }
        if !self.sites.all[site].visitor.robots.allows(&link.url) {
            let outcome = if link.kind == Kind::Guess { Outcome::Skipped } else { Outcome::Forbidden };
            let detail = if link.kind == Kind::Guess { Outcome::Forbidden.words() } else { "" };
            return self.pass_over(&link.url, outcome, detail).map(|()| None);
        }
        let last = self.store.visit(&link.url)?.unwrap_or_default();
        let is_current =
            is_stored_as_private == Some(self.sites.all[site].has_credentials) || last.outcome == Outcome::List;
        let known = if is_current { last.version.clone() } else { Version::default() };
        Ok(Some(Job { link, site, last, is_stored, known }))
    }

    fn objection(&self, link: &Link, is_stored: bool) -> Result<Option<String>> {
        let outside =
            if link.kind == Kind::Page { self.scope.objection(&link.url) } else { self.scope.exclusion(&link.url) };
        if outside.is_some() || self.scope.seed(&link.url).is_some() {
            return Ok(outside);
        }
        if self.settings.max_depth().is_some_and(|limit| link.depth > limit) {
            return Ok(Some("deeper than --max-depth".into()));
        }
        if link.is_suspect && !is_stored {
            let (fresh, barren) = self.store.family(traps::family(&link.url))?;
            if traps::is_endless(fresh, barren) {
                return Ok(Some(traps::ENDLESS.into()));
            }
        }
        Ok(traps::objection(&link.url).map(String::from))
    }

    fn pass_over(&mut self, url: &Url, outcome: Outcome, detail: &str) -> Result<()> {
        self.remove_page(url)?;
        self.store.put_visit(url, &Visit { outcome, detail: detail.into(), checked_at: now(), ..Visit::default() })?;
        self.frontier.finish(url, true)
    }

    fn remove_page(&mut self, url: &Url) -> Result<()> {
        let removed = u64::from(self.store.remove_page(url)?);
        self.summary.removed += removed;
        self.summary.stored -= removed;
        Ok(())
    }

    pub fn record(&mut self, job: &Job, answer: Result<Answer, Failure>) -> Result<()> {
        let Job { link, last, .. } = job;
        let is_entrance =
            link.kind == Kind::List || last.outcome == Outcome::List || self.scope.seed(&link.url).is_some();
        let mut news = News { has_changed: false, has_new_links: false, is_entrance };
        let mut visit = Visit { checked_at: now(), ..last.clone() };
        let mut keeps_page = false;
        (visit.outcome, visit.detail) = match answer {
            Err(_) | Ok(Answer::Gone(_)) if link.kind == Kind::Guess => {
                (Outcome::Skipped, "no sitemap is there".into())
            }
            Err(failure) => (Outcome::Failed, failure.reason),
            Ok(Answer::Gone(reason)) => (Outcome::Gone, reason),
            Ok(Answer::Other(media_type)) => (Outcome::Other, media_type),
            Ok(Answer::Redirect { target, is_permanent }) => {
                keeps_page = !is_permanent && now() < last.confirmed_at + GRACE_SECONDS;
                self.follow(job, &target)?.map_or((Outcome::Redirect, target.into()), |fault| (Outcome::Failed, fault))
            }
            Ok(Answer::Unchanged { is_noindex }) => {
                visit.confirmed_at = now();
                self.summary.unchanged += u64::from(job.is_stored);
                let page = if is_noindex { Outcome::NoIndex } else { Outcome::Page };
                (if job.is_stored { page } else { Outcome::List }, String::new())
            }
            Ok(Answer::Document(document)) => {
                (visit.version, visit.confirmed_at) = (document.version.clone(), now());
                news.has_changed = visit.version.hash != last.version.hash;
                self.keep(job, *document, &mut news)?
            }
        };
        if !(keeps_page || matches!(visit.outcome, Outcome::Page | Outcome::Failed)) {
            self.remove_page(&link.url)?;
        }
        self.summary.failed += u64::from(matches!(visit.outcome, Outcome::Failed | Outcome::Gone));
        if visit.outcome == Outcome::Failed || (visit.outcome == Outcome::Gone && is_entrance) {
            visit.due_at = 0;
        } else {
            let interval = revisit::interval(last.interval, now().saturating_sub(last.checked_at), &news);
            (visit.interval, visit.due_at) = (Some(interval), now() + interval);
        }
        self.store.put_visit(&link.url, &visit)?;
        self.frontier.finish(&link.url, false)
    }

    fn keep(&mut self, job: &Job, mut document: Document, news: &mut News) -> Result<(Outcome, String)> {
        let link = &job.link;
        let Some(body) = document.body.take() else {
            news.has_new_links = !self.add_links(job, document.links, false)?.is_empty();
            news.is_entrance = true;
            return Ok((Outcome::List, String::new()));
        };
        // Many sites answer any address with a page.
        if (link.kind == Kind::Guess && link.hops == 0) || self.scope.objection(&link.url).is_some() {
            return Ok((Outcome::Skipped, "no sitemap is there".into()));
        }
        if let Some(target) = &document.refresh {
            self.follow(job, target)?;
        }
        let limit = self.settings.max_links();
        let note =
            if document.links.len() > limit { format!("only its first {limit} links were taken") } else { "".into() };
        document.links.truncate(limit);
        let new = self.add_links(job, document.links, true)?;
        news.has_new_links = !new.is_empty();
        if let Some(gist) = document.gist.filter(|_| job.last.confirmed_at == 0) {
            self.store.count_in_family(traps::family(&link.url), gist, new.iter().any(|link| !link.is_suspect))?;
        }
        self.summary.fetched += 1;
        if document.is_noindex {
            return Ok((Outcome::NoIndex, note));
        }
        self.store.put_page(&link.url, self.sites.all[job.site].has_credentials, &body)?;
        self.summary.stored += u64::from(!job.is_stored);
        Ok((Outcome::Page, note))
    }

    /// Returns the links that are new and in scope.
    fn add_links(&mut self, job: &Job, found: Vec<(Url, Kind)>, is_page: bool) -> Result<Vec<Link>> {
        let from = &job.link;
        // A link is worth more from a page with many good links to it, and less among many others.
        let score = (1.0 + from.score.ln_1p()) / (found.len() as f64).sqrt();
        let family = (is_page && traps::is_watched(&from.url, from.depth)).then(|| traps::family(&from.url));
        let counts = is_page && traps::counts(&from.url, from.depth);
        let mut feeds = 0;
        let links = found.into_iter().filter_map(|(url, kind)| {
            let (depth, hops) = if kind == Kind::Page { (from.depth + 1, 0) } else { (from.depth, from.hops + 1) };
            // Beyond the seeds, a page's further feeds are mostly those of its comments.
            feeds += u32::from(kind == Kind::List);
            let is_side_feed = is_page && kind == Kind::List && feeds > 1 && from.depth > 0;
            let is_suspect =
                (counts && traps::counts(&url, depth)) || family.is_some_and(|own| own == traps::family(&url));
            (!is_side_feed && hops <= MAX_REDIRECTS).then_some(Link { url, kind, depth, hops, score, is_suspect })
        });
        self.enqueue(job, links.collect())
    }

    fn enqueue(&mut self, job: &Job, mut links: Vec<Link>) -> Result<Vec<Link>> {
        let site = &self.sites.all[job.site];
        links.retain(|link| link.url.as_str().len() <= traps::MAX_URL_BYTES && self.sites.may_lead(site, &link.url));
        let new = self.frontier.add(&links, Some(&job.link.url))?;
        links.iter().for_each(|link| self.sites.wake(&link.url));
        Ok(new.into_iter().filter(|link| self.scope.objection(&link.url).is_none()).cloned().collect())
    }

    /// A redirect's target joins the frontier, where it is checked like any URL. Returns why it cannot.
    fn follow(&mut self, job: &Job, target: &Url) -> Result<Option<String>> {
        let link = &job.link;
        if status::redirects(self.store, target)?.contains(&link.url) {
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
            if self.sites.all[job.site].visitor.reach != Some(Reach::Private) {
                self.store.change_site(origin(target), |site| site.reach = site.reach.or(Some(Reach::Public)))?;
            }
            self.sites.add(target, self.store)?;
        }
        let is_allowed = self.sites.may_lead(&self.sites.all[job.site], target);
        let next = [Link { url: target.clone(), hops: link.hops + 1, ..link.clone() }];
        if let Some(moved) = moved.filter(|_| is_allowed) {
            self.frontier.add(&next, Some(&link.url))?;
            self.store.add_seeds(std::slice::from_ref(&moved))?;
            self.plant(&[moved])?;
        } else {
            self.enqueue(job, next.into())?;
        }
        Ok(None)
    }
}
