//! The frontier of a crawl on several machines. Redis decides what is new and what comes next.
//!
//! Redis is told of a page's links before the page is stored, and that it is done only afterwards, so a worker
//! may die at any moment. The store's own frontier keeps a copy, from which a Redis without data is filled again.

mod connection;
mod hosts;

pub use connection::Connection;

use super::sites::Sites;
use super::{Announcement, Frontier};
use crate::options::{CrawlSettings, Order, Revisit};
use crate::store::{KnownUrl, Outcome, Queue, Store};
use crate::urls::link::{Link, PageHash};
use crate::urls::{host, origin};
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde_json::json;
use url::Url;

/// Links in one call. Redis serves no other worker meanwhile.
const BATCH: usize = 1000;
const TAKEN_AT_ONCE: usize = 16;

pub struct SharedFrontier<'a> {
    redis: Connection,
    store: &'a Store,
    /// The copy of the frontier in the store.
    copy: Queue<'a>,
    /// How the script orders URLs: -1 for breadth first, 1 for depth first, and 0 for by score. It multiplies the depth
    /// by this to get the priority.
    by_depth: i8,
    hosts: hosts::Hosts,
    /// By origin, with the next one last.
    taken: HashMap<String, Vec<Link>>,
    /// Handed to the crawl loop, which may drop them at a limit.
    unfinished: HashSet<Url>,
    /// Finished, but not yet committed to the store. Redis is told only after that.
    unsaved: Vec<FinishedUrl>,
    /// These go to Redis after `unsaved`, which may hold the same URLs.
    rechecks: Vec<Url>,
}

#[derive(Serialize)]
struct AddedLink<'a> {
    #[serde(flatten)]
    link: &'a Link,
    origin: &'a str,
    host: &'a str,
    by_depth: i8,
}

#[derive(Serialize)]
struct FinishedUrl {
    url: Url,
    origin: String,
    due_at: u64,
    is_passed_over: bool,
    /// See [`Link::page_hash`]. `None` leaves it as it is.
    page_hash: Option<PageHash>,
}

impl FinishedUrl {
    fn new(url: &Url, due_at: u64, is_passed_over: bool) -> Self {
        Self { url: url.clone(), origin: origin(url).into(), due_at, is_passed_over, page_hash: None }
    }
}

fn entry(link: &Link, by_depth: i8) -> AddedLink<'_> {
    AddedLink { link, origin: origin(&link.url), host: host(&link.url), by_depth }
}

impl<'a> SharedFrontier<'a> {
    pub fn start(mut redis: Connection, store: &'a Store, settings: &CrawlSettings, revisit: Revisit) -> Result<Self> {
        let by_depth = match settings.order.unwrap_or_default() {
            Order::Priority if settings.max_depth().is_none() => 0,
            Order::DepthFirst => 1,
            _ => -1,
        };
        let mut rows = store.links_after(0, BATCH)?;
        let is_new_store = rows.is_empty();
        while let Some(&KnownUrl { id: last, .. }) = rows.last() {
            let known = rows.iter().map(|KnownUrl { link, due_at, .. }| {
                (entry(link, by_depth), due_at.map(|due_at| FinishedUrl::new(&link.url, due_at, false)))
            });
            redis.tell("restore", known.collect::<Vec<_>>())?;
            rows = store.links_after(last, BATCH)?;
        }
        let copy = Queue::start(store, settings, revisit)?;
        redis.tell("join", json!({"is_all_due": revisit == Revisit::All, "is_new_store": is_new_store}))?;
        let (hosts, taken, unfinished, unsaved, rechecks) = Default::default();
        let mut shared = Self { redis, store, copy, by_depth, hosts, taken, unfinished, unsaved, rechecks };
        for seed in store.seeds()?.into_iter().filter(|seed| seed.url != seed.given) {
            shared.announce(Announcement::moved(seed, store)?)?;
        }
        Ok(shared)
    }
}

impl Frontier for SharedFrontier<'_> {
    fn add<'l>(&mut self, links: &'l [Link], referrer: Option<&Url>) -> Result<Vec<&'l Link>> {
        self.copy.add(links, referrer)?;
        let mut new = Vec::new();
        for batch in links.chunks(BATCH) {
            let entries: Vec<AddedLink> = batch.iter().map(|link| entry(link, self.by_depth)).collect();
            let are_new: Vec<bool> = self.redis.run("add", entries)?;
            new.extend(batch.iter().zip(are_new).filter(|(_, is_new)| *is_new).map(|(link, _)| link));
        }
        Ok(new)
    }

    fn take(&mut self, origin: &str) -> Result<Option<Link>> {
        if !self.holds(origin) {
            return Ok(None);
        }
        let taken = self.taken.entry(origin.into()).or_default();
        if taken.is_empty() {
            let request = json!({"origin": origin, "host": hosts::of(origin), "count": TAKEN_AT_ONCE});
            let entries: Vec<String> = self.redis.run("take", request)?;
            *taken = entries.iter().rev().map(|entry| serde_json::from_str(entry)).collect::<Result<_, _>>()?;
        }
        let Some(link) = taken.pop() else { return Ok(None) };
        self.copy.add(std::slice::from_ref(&link), None)?;
        if let Some(written) =
            link.written.as_ref().filter(|_| self.store.spelling(&link.url).is_ok_and(|it| it.is_none()))
        {
            self.store.put_spelling(&link.url, written)?;
        }
        self.unfinished.insert(link.url.clone());
        Ok(Some(link))
    }

    fn finish(&mut self, url: &Url, is_passed_over: bool) -> Result<()> {
        self.unfinished.remove(url);
        let visit = self.store.visit(url)?.unwrap_or_default();
        let page_hash = match visit.outcome {
            Outcome::Page => Some(PageHash::new(visit.version.hash)),
            // The page may be in another worker's store, and its loss is not accepted yet.
            Outcome::Failed | Outcome::Skipped if !is_passed_over => None,
            _ => Some(PageHash::NoPage),
        };
        self.unsaved.push(FinishedUrl { page_hash, ..FinishedUrl::new(url, visit.due_at, is_passed_over) });
        self.copy.finish(url, is_passed_over)
    }

    fn recheck(&mut self, urls: &[Url]) -> Result<()> {
        self.rechecks.extend_from_slice(urls);
        Ok(())
    }

    fn reconsider(&mut self, origin: &str) -> Result<()> {
        self.redis.tell("reconsider", origin)
    }

    fn holds(&self, origin: &str) -> bool {
        !self.redis.has_failed() && self.hosts.holds(origin)
    }

    fn saved(&mut self) -> Result<()> {
        std::mem::take(&mut self.unsaved).chunks(BATCH).try_for_each(|done| self.redis.tell("finish", done))?;
        std::mem::take(&mut self.rechecks).chunks(BATCH).try_for_each(|urls| self.redis.tell("recheck", urls))
    }

    fn announce(&mut self, announcement: Announcement) -> Result<()> {
        self.redis.tell("announce", serde_json::to_string(&announcement)?)
    }

    fn synchronise(&mut self, sites: &mut Sites, room: usize) -> Result<Vec<Announcement>> {
        let announcements = self.hosts.synchronise(&mut self.redis, sites, room, &self.unfinished)?;
        // Whoever claims a host next puts back what was taken from it.
        self.taken.retain(|origin, _| self.hosts.has(origin));
        self.unfinished.retain(|url| self.hosts.has(origin(url)));
        Ok(announcements)
    }

    fn expects_more(&self) -> bool {
        !self.redis.has_failed() && self.hosts.expects_more
    }

    fn close(&mut self, sites: &Sites) -> Result<u64> {
        self.saved()?;
        let waiting = self.hosts.leave(&mut self.redis, sites)?;
        self.redis.check().map(|()| waiting)
    }
}
