//! The frontier of a crawl on one machine. It lies in the store, so its size costs next to no memory.

use super::{ON_ORIGIN, Store};
use crate::clock::now;
use crate::options::{CrawlSettings, Order, Revisit};
use crate::urls::link::{Link, LinkKind};
use crate::urls::{has_several_parameters, origin};
use anyhow::Result;
use fastbloom::BloomFilter;
use foldhash::HashSet;
use rusqlite::{Row, params};
use url::Url;
use xxhash_rust::xxh3::xxh3_128;

// The states of a URL. A partial index serves only queries that spell the number out.
const WAITING: u8 = 0;
const TAKEN: u8 = 1;
const DONE: u8 = 2;
const PASSED_OVER: u8 = 3;

const KINDS: [LinkKind; 3] = [LinkKind::Page, LinkKind::List, LinkKind::Guess];
const MAX_REMEMBERED: usize = 200_000;
/// Set while a `--revisit all` is under way, so that the same command goes on and does not start over.
const CHECKING_ALL: &str = "checking_all";

pub struct Queue<'a> {
    store: &'a Store,
    take_sql: String,
    /// A Bloom filter of all known URLs. One that it lacks is new for certain, and needs no query.
    seen: BloomFilter,
    /// The hashes of URLs that are done. Most links lead to a few such pages, such as a menu's, and then need no query.
    done: HashSet<u128>,
}

/// A row of the frontier, with what the last visit added.
pub struct KnownUrl {
    pub id: i64,
    pub link: Link,
    /// `None` if it has not been visited.
    pub due_at: Option<u64>,
}

#[derive(Default)]
pub struct FrontierPlace {
    pub is_waiting: bool,
    /// The page on which the URL was first found.
    pub referrer: Option<String>,
}

fn key(url: &str) -> u128 {
    xxh3_128(url.as_bytes())
}

fn read_link(row: &Row) -> rusqlite::Result<Link> {
    let (url, kind, depth, hops, score, is_suspect): (_, usize, _, _, _, _) = row.try_into()?;
    let kind = KINDS.get(kind).copied().unwrap_or(LinkKind::Page);
    Ok(Link { url, written: None, kind, depth, hops, score, is_suspect, page_hash: None })
}

impl<'a> Queue<'a> {
    /// Starts a run. The URLs that the last run left unfinished or passed over, and those that are due, wait again.
    pub fn start(store: &'a Store, settings: &CrawlSettings, revisit: Revisit) -> Result<Self> {
        store.db.execute_batch("DROP INDEX IF EXISTS queue")?;
        let is_all_due = revisit == Revisit::All && store.meta(CHECKING_ALL)?.is_none();
        if is_all_due {
            store.set_meta(CHECKING_ALL, "1")?;
        }
        let sql = "UPDATE frontier SET state = 0 WHERE state IN (1, 3)
                   OR state = 2 AND (?1 OR (SELECT due_at FROM visits WHERE visits.url = frontier.url) <= ?2)";
        store.run(sql, (is_all_due, now()))?;
        let order = match settings.order.unwrap_or_default() {
            // A page must be reached by its shortest path before its depth is held against its links.
            Order::Priority if settings.max_depth().is_some() => "depth, score DESC, id",
            Order::Priority => "score DESC, id",
            Order::BreadthFirst => "depth, id",
            Order::DepthFirst => "depth DESC, id",
        };
        store.db.execute_batch(&format!("CREATE INDEX queue ON frontier (origin, {order}) WHERE state = 0"))?;
        let take_sql = format!(
            "SELECT url, kind, depth, hops, score, is_suspect FROM frontier WHERE origin = ? AND state = 0 ORDER BY {order} LIMIT 1"
        );
        let known = store.number("SELECT count(*) FROM frontier")? as usize;
        let mut seen = BloomFilter::with_false_pos(0.01).expected_items(2 * known + 1_000_000);
        store.all("SELECT url FROM frontier", [], |row| {
            seen.insert_hash(key(row.get_ref(0)?.as_str()?) as u64);
            Ok(())
        })?;
        Ok(Self { store, take_sql, seen, done: HashSet::default() })
    }

    fn remember_done(&mut self, key: u128) {
        if self.done.len() >= MAX_REMEMBERED {
            self.done.clear();
        }
        self.done.insert(key);
    }

    fn set_state(&self, url: &Url, state: u8) -> Result<()> {
        self.store.run("UPDATE frontier SET state = ? WHERE url = ?", (state, url)).map(drop)
    }

    /// Adds a link to what is known of its URL. Returns false if the URL is not known.
    fn merge(&mut self, link: &Link, key: u128) -> Result<bool> {
        let sql = "SELECT id, state, kind, depth, is_suspect FROM frontier WHERE url = ?";
        let known: Option<(i64, u8, usize, u32, bool)> = self.store.one(sql, [&link.url], |row| row.try_into())?;
        let Some((id, state, kind, depth, is_suspect)) = known else { return Ok(false) };
        let is_named_list = link.kind == LinkKind::List && kind != LinkKind::List as usize;
        if is_named_list || link.depth < depth || (is_suspect && !link.is_suspect) {
            let kind = if is_named_list { LinkKind::List as usize } else { kind };
            let state = if state == PASSED_OVER { WAITING } else { state };
            let sql = "UPDATE frontier SET state = ?, kind = ?, depth = ?, is_suspect = ? WHERE id = ?";
            self.store.run(sql, (state, kind, depth.min(link.depth), is_suspect && link.is_suspect, id))?;
        }
        match state {
            WAITING => drop(self.store.run("UPDATE frontier SET score = score + ? WHERE id = ?", (link.score, id))?),
            DONE => self.remember_done(key),
            _ => {}
        }
        Ok(true)
    }
}

/// The steps of a frontier. The trait `Frontier` tells what each does.
impl Queue<'_> {
    pub fn add<'l>(&mut self, links: &'l [Link], referrer: Option<&Url>) -> Result<Vec<&'l Link>> {
        let referrer: Option<i64> =
            self.store.one("SELECT id FROM frontier WHERE url = ?", [referrer], |row| row.get(0))?;
        let mut new = Vec::new();
        for link in links {
            let key = key(link.url.as_str());
            if self.done.contains(&key) || (self.seen.insert_hash(key as u64) && self.merge(link, key)?) {
                continue;
            }
            let Link { url, kind, depth, hops, score, is_suspect, .. } = link;
            let values = params![url, origin(url), WAITING, *kind as u8, depth, hops, score, is_suspect, referrer];
            self.store.run("INSERT INTO frontier VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
            new.push(link);
        }
        Ok(new)
    }

    pub fn take(&mut self, origin: &str) -> Result<Option<Link>> {
        let link = self.store.one(&self.take_sql, [origin], read_link)?;
        link.iter().try_for_each(|link| self.set_state(&link.url, TAKEN))?;
        Ok(link)
    }

    pub fn finish(&mut self, url: &Url, is_passed_over: bool) -> Result<()> {
        self.set_state(url, if is_passed_over { PASSED_OVER } else { DONE })
    }

    pub fn recheck(&mut self, urls: &[Url]) -> Result<()> {
        let sql = "UPDATE frontier SET state = 0 WHERE url = ? AND state = 2";
        urls.iter().try_for_each(|url| self.store.run(sql, [url]).map(drop))
    }

    pub fn reconsider(&mut self, origin: &str) -> Result<()> {
        self.store.run(&format!("UPDATE frontier SET state = 0 WHERE state = 3 AND {ON_ORIGIN}"), [origin]).map(drop)
    }

    pub fn waiting_count(&self) -> Result<u64> {
        self.store.waiting_count()
    }
}

impl Store {
    /// Up to `count` known URLs, from the one after `id` on.
    pub(crate) fn links_after(&self, id: i64, count: usize) -> Result<Vec<KnownUrl>> {
        let sql =
            "SELECT url, kind, depth, hops, score, is_suspect, id, due_at FROM frontier LEFT JOIN visits USING (url)
                   WHERE id > ? ORDER BY id LIMIT ?";
        self.all(sql, (id, count), |row| Ok(KnownUrl { id: row.get(6)?, link: read_link(row)?, due_at: row.get(7)? }))
    }

    /// How a URL was written, if that is known.
    pub(crate) fn spelling(&self, url: &Url) -> Result<Option<Url>> {
        if !has_several_parameters(url) {
            return Ok(None);
        }
        self.one("SELECT written FROM spellings WHERE url = ?", [url], |row| row.get(0))
    }

    pub(crate) fn put_spelling(&self, url: &Url, written: &Url) -> Result<()> {
        self.run("REPLACE INTO spellings VALUES (?, ?)", [url, written]).map(drop)
    }

    /// Whether a redirect, and not a link or the user, first led to a URL.
    pub(crate) fn is_only_a_redirects_target(&self, url: &Url) -> Result<bool> {
        let sql =
            "SELECT 1 FROM frontier WHERE url = ?1 AND kind = 0 AND hops > 0 AND ?1 NOT IN (SELECT given FROM seeds)";
        Ok(self.one(sql, [url], |_| Ok(()))?.is_some())
    }

    /// It is unknown again, even if a seed has moved there.
    pub(crate) fn forget_url(&self, url: &Url) -> Result<()> {
        let forget = |table| self.run(&format!("DELETE FROM {table} WHERE url = ?"), [url]).map(drop);
        ["frontier", "visits", "seeds"].into_iter().try_for_each(forget)
    }

    /// After a run that was not cut short, the next `--revisit all` starts from the top.
    pub(crate) fn end_round(&self) -> Result<()> {
        self.run("DELETE FROM meta WHERE name = ?", [CHECKING_ALL]).map(drop)
    }

    pub(crate) fn waiting_count(&self) -> Result<u64> {
        self.number("SELECT count(*) FROM frontier WHERE state < 2")
    }

    pub(crate) fn unvisited_urls(&self) -> Result<Vec<Url>> {
        self.all("SELECT url FROM frontier WHERE kind = 0 AND url NOT IN (SELECT url FROM visits)", [], |row| {
            row.get(0)
        })
    }

    /// `None` for a URL that is not known.
    pub(crate) fn place_in_frontier(&self, url: &Url) -> Result<Option<FrontierPlace>> {
        let sql =
            "SELECT state < 2, (SELECT url FROM frontier WHERE id = this.referrer) FROM frontier AS this WHERE url = ?";
        self.one(sql, [url], |row| Ok(FrontierPlace { is_waiting: row.get(0)?, referrer: row.get(1)? }))
    }
}
