//! What a run has found of each site's pages, until the run is judged as a whole, and what came of the last judgment.

use super::{Body, ON_ORIGIN, Store, Visit};
use anyhow::Result;
use rusqlite::params;
use url::Url;

/// What a visit showed of a page. All but the first and the last are a loss, which waits for the judgment.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    /// It is there, and has kept at least half of its own text.
    Confirmed,
    /// No answer, or a server's error.
    Failed,
    /// Not found, refused, or no longer a page.
    Vanished,
    Redirected,
    /// It has another text, which may be a stand-in such as a maintenance page.
    Rewritten,
    /// A new page of a known site. It is stored already, and goes again if it turns out to be a stand-in.
    Added,
}

/// By the number that the store has for each.
const KINDS: [Finding; 6] =
    [Finding::Confirmed, Finding::Failed, Finding::Vanished, Finding::Redirected, Finding::Rewritten, Finding::Added];

impl Finding {
    pub(crate) fn is_loss(self) -> bool {
        !matches!(self, Self::Confirmed | Self::Added)
    }
}

pub struct PendingFinding {
    pub url: Url,
    pub finding: Finding,
    /// What is to be stored if a loss is accepted.
    pub visit: Option<Visit>,
}

#[derive(Default)]
pub struct Health {
    pub last_good_at: Option<u64>,
    /// When the current outage was first seen.
    pub outage_since: Option<u64>,
    /// What the last run found and did not apply.
    pub held_back: Option<String>,
}

impl Store {
    /// `visit` and `body` are what is to be stored if the finding is accepted.
    pub(crate) fn put_finding(
        &self,
        url: &Url,
        finding: Finding,
        visit: Option<&Visit>,
        body: Option<&Body>,
    ) -> Result<()> {
        let visit = visit.map(serde_json::to_string).transpose()?;
        let (media_type, charset) = (body.map(|it| &it.media_type), body.map(|it| &it.charset));
        let values = params![url, finding as u8, visit, media_type, charset, body.map(|it| &it.compressed)];
        self.run("REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// All but the confirmed ones.
    pub(crate) fn findings(&self, origin: &str) -> Result<Vec<PendingFinding>> {
        let sql = format!("SELECT url, kind, visit FROM findings WHERE {ON_ORIGIN} AND kind > 0");
        let rows: Vec<(Url, usize, Option<String>)> = self.all(&sql, [origin], |row| row.try_into())?;
        let read = |(url, kind, visit): (Url, usize, Option<String>)| {
            let visit = visit.as_deref().map(serde_json::from_str).transpose()?;
            Ok(PendingFinding { url, finding: KINDS[kind % KINDS.len()], visit })
        };
        rows.into_iter().map(read).collect()
    }

    pub(crate) fn found_body(&self, url: &Url) -> Result<Option<Body>> {
        self.one("SELECT media_type, charset, body FROM findings WHERE url = ? AND body NOT NULL", [url], Body::read)
    }

    pub(crate) fn confirmed_urls(&self, origin: &str) -> Result<Vec<Url>> {
        self.all(&format!("SELECT url FROM findings WHERE {ON_ORIGIN} AND kind = 0"), [origin], |row| row.get(0))
    }

    /// The stored pages that this run has not looked at.
    pub(crate) fn unchecked_urls(&self, origin: &str) -> Result<Vec<Url>> {
        let sql = format!("SELECT url FROM pages WHERE {ON_ORIGIN} AND url NOT IN (SELECT url FROM findings)");
        self.all(&sql, [origin], |row| row.get(0))
    }

    pub(crate) fn forget_finding(&self, url: &Url) -> Result<()> {
        self.run("DELETE FROM findings WHERE url = ?", [url]).map(drop)
    }

    /// Returns how many there were.
    pub(crate) fn forget_findings(&self, origin: &str) -> Result<usize> {
        self.run(&format!("DELETE FROM findings WHERE {ON_ORIGIN}"), [origin])
    }

    pub(crate) fn health(&self, origin: &str) -> Result<Health> {
        let sql = "SELECT last_good_at, outage_since, held_back FROM health WHERE origin = ?";
        let read = |row: &rusqlite::Row| {
            Ok(Health { last_good_at: row.get(0)?, outage_since: row.get(1)?, held_back: row.get(2)? })
        };
        Ok(self.one(sql, [origin], read)?.unwrap_or_default())
    }

    pub(crate) fn put_health(&self, origin: &str, health: &Health) -> Result<()> {
        let values = params![origin, health.last_good_at, health.outage_since, health.held_back];
        self.run("REPLACE INTO health VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// When a page left the search, unless it has come back.
    pub(crate) fn left_at(&self, url: &Url) -> Result<Option<u64>> {
        self.one("SELECT left_at FROM departures WHERE url = ?", [url], |row| row.get(0))
    }

    pub(crate) fn note_departure(&self, url: &Url, time: u64) -> Result<()> {
        self.run("INSERT OR IGNORE INTO departures VALUES (?, ?)", (url, time)).map(drop)
    }

    /// Returns whether the page had left.
    pub(crate) fn note_return(&self, url: &Url) -> Result<bool> {
        Ok(self.run("DELETE FROM departures WHERE url = ?", [url])? > 0)
    }

    pub(crate) fn departed_urls(&self, origin: &str) -> Result<Vec<Url>> {
        self.all(&format!("SELECT url FROM departures WHERE {ON_ORIGIN}"), [origin], |row| row.get(0))
    }
}
