//! What came of each URL when it was last looked at.

use super::Store;
use crate::urls::link::MAX_REDIRECTS;
use anyhow::Result;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Page,
    List,
    Redirect,
    NoIndex,
    Other,
    Gone,
    Failed,
    Forbidden,
    #[default]
    Skipped,
}

/// Each outcome with its name in the store and its words for a user.
const OUTCOMES: [(Outcome, &str, &str); 9] = [
    (Outcome::Page, "page", "fetched"),
    (Outcome::List, "list", "read as a sitemap or feed"),
    (Outcome::Redirect, "redirect", "redirected"),
    (Outcome::NoIndex, "noindex", "marked noindex by X-Robots-Tag"),
    (Outcome::Other, "other", "not a web page"),
    (Outcome::Gone, "gone", "gone"),
    (Outcome::Failed, "failed", "failed"),
    (Outcome::Forbidden, "forbidden", "forbidden by robots.txt"),
    (Outcome::Skipped, "skipped", "not fetched"),
];

impl Outcome {
    fn name(self) -> &'static str {
        OUTCOMES[self as usize].1
    }

    pub(crate) fn words(self) -> &'static str {
        OUTCOMES[self as usize].2
    }
}

impl FromSql for Outcome {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        OUTCOMES.iter().find(|outcome| outcome.1 == name).map(|outcome| outcome.0).ok_or(FromSqlError::InvalidType)
    }
}

/// What tells one state of a document from the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Version {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub hash: Option<i64>,
}

impl Version {
    /// Never 0, and small enough for Lua's numbers.
    pub(crate) fn short_hash(&self) -> u32 {
        self.hash.unwrap_or_default() as u32 | 1
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visit {
    pub outcome: Outcome,
    /// The reason, or where a redirect leads.
    pub detail: String,
    pub checked_at: u64,
    /// When the server last gave or confirmed the document. 0 is never.
    pub confirmed_at: u64,
    pub due_at: u64,
    pub interval: Option<u64>,
    pub version: Version,
}

fn read(row: &Row) -> rusqlite::Result<Visit> {
    Ok(Visit {
        outcome: row.get(1)?,
        detail: row.get(2)?,
        checked_at: row.get(3)?,
        confirmed_at: row.get(4)?,
        due_at: row.get(5)?,
        interval: row.get(6)?,
        version: Version { etag: row.get(7)?, last_modified: row.get(8)?, hash: row.get(9)? },
    })
}

impl Store {
    pub(crate) fn visit(&self, url: &Url) -> Result<Option<Visit>> {
        self.one("SELECT * FROM visits WHERE url = ?", [url], read)
    }

    pub(crate) fn put_visit(&self, url: &Url, visit: &Visit) -> Result<()> {
        let Visit { outcome, detail, checked_at, confirmed_at, due_at, interval, version } = visit;
        let Version { etag, last_modified, hash } = version;
        let values =
            params![url, outcome.name(), detail, checked_at, confirmed_at, due_at, interval, etag, last_modified, hash];
        self.run("REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// `url`, and each URL that it redirects to in turn.
    pub(crate) fn redirects(&self, url: &Url) -> Result<Vec<Url>> {
        let mut chain = vec![url.clone()];
        while chain.len() <= MAX_REDIRECTS as usize
            && let Some(Visit { outcome: Outcome::Redirect, detail, .. }) = self.visit(&chain[chain.len() - 1])?
        {
            chain.push(detail.parse()?);
        }
        Ok(chain)
    }

    /// The visits with an outcome that left no page in the store.
    pub(crate) fn visits_without_page(&self, outcome: Outcome) -> Result<Vec<(Url, Visit)>> {
        let sql = "SELECT * FROM visits WHERE outcome = ? AND url NOT IN (SELECT url FROM pages)";
        self.all(sql, [outcome.name()], |row| Ok((row.get(0)?, read(row)?)))
    }

    /// The first URLs that failed or are gone, with the reason.
    pub(crate) fn errors(&self, limit: usize) -> Result<Vec<(String, String)>> {
        let sql = "SELECT url, detail FROM visits WHERE outcome IN ('failed', 'gone') ORDER BY outcome, url LIMIT ?";
        self.all(sql, [limit], |row| row.try_into())
    }

    /// How many URLs have each outcome, and for skipped ones each reason.
    pub(crate) fn outcome_counts(&self) -> Result<Vec<(Outcome, String, u64)>> {
        let sql =
            "SELECT outcome, iif(outcome = 'skipped', detail, ''), count(*) FROM visits GROUP BY 1, 2 ORDER BY 3 DESC";
        self.all(sql, [], |row| row.try_into())
    }
}
