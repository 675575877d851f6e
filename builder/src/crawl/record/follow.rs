//! The ways into the frontier: seeds, robots.txt, links and redirects.

use super::{Job, Recorder};
use crate::crawl::frontier::{Frontier, Kind, Link, News};
use crate::crawl::guard::Reach;
use crate::crawl::normalise::{normalise, origin};
use crate::crawl::seeds::Seed;
use crate::crawl::store::Outcome;
use crate::crawl::visit::{LOOP, MAX_REDIRECTS};
use crate::crawl::{Scope, traps};
use crate::extract::links;
use anyhow::Result;
use url::Url;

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

    /// Takes in what another worker has learnt.
    pub fn hear(&mut self, news: News) -> Result<()> {
        match news {
            News::Moved { seed, is_public }
                if self.scope.seed(&seed.given).is_some() && self.scope.seed(&seed.url).is_none() =>
            {
                if is_public {
                    self.hear(News::Public { origin: seed.origin().into() })?;
                }
                self.store.add_seeds(std::slice::from_ref(&seed))?;
                self.plant(&[seed])
            }
            News::Moved { .. } => Ok(()),
            News::Public { origin } => {
                self.sites.at(&origin).into_iter().for_each(|site| _ = site.visitor.reach.get_or_insert(Reach::Public));
                self.store.change_site(&origin, |site| site.reach = site.reach.or(Some(Reach::Public)))
            }
            News::Paused { origin, until } => {
                self.sites.at(&origin).into_iter().for_each(|site| site.visitor.pace.pause_until(until));
                self.store.change_site(&origin, |site| site.paused_until = site.paused_until.max(until))
            }
        }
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

    /// Returns the links that are new and in scope.
    pub(super) fn add_links(&mut self, job: &Job, found: Vec<(Url, Kind)>, is_page: bool) -> Result<Vec<Link>> {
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
        links.retain(|link| link.url.as_str().len() <= links::MAX_URL_BYTES && self.sites.may_lead(site, &link.url));
        let new = self.frontier.add(&links, Some(&job.link.url))?;
        links.iter().for_each(|link| self.sites.wake(&link.url));
        Ok(new.into_iter().filter(|link| self.scope.objection(&link.url).is_none()).cloned().collect())
    }

    /// A redirect's target joins the frontier, where it is checked like any URL. Returns why it cannot.
    pub(super) fn follow(&mut self, job: &Job, target: &Url) -> Result<Option<String>> {
        let link = &job.link;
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
            self.plant(std::slice::from_ref(&moved))?;
            self.frontier.announce(News::moved(moved, self.store)?)?;
        } else {
            self.enqueue(job, next.into())?;
        }
        Ok(None)
    }
}
