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

impl Outcome {
    const ALL: [Self; 9] = [
        Self::Page,
        Self::List,
        Self::Redirect,
        Self::NoIndex,
        Self::Other,
        Self::Gone,
        Self::Failed,
        Self::Forbidden,
        Self::Skipped,
    ];

    /// As the store has it.
    fn name(self) -> &'static str {
        match self {
            Self::Page => "page",
            Self::List => "list",
            Self::Redirect => "redirect",
            Self::NoIndex => "noindex",
            Self::Other => "other",
            Self::Gone => "gone",
            Self::Failed => "failed",
            Self::Forbidden => "forbidden",
            Self::Skipped => "skipped",
        }
    }

    /// For messages.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Page => "fetched",
            Self::List => "read as a sitemap or feed",
            Self::Redirect => "redirected",
            Self::NoIndex => "marked noindex by X-Robots-Tag",
            Self::Other => "not a web page",
            Self::Gone => "gone",
            Self::Failed => "failed",
            Self::Forbidden => "forbidden by robots.txt",
            Self::Skipped => "not fetched",
        }
    }
}

impl FromSql for Outcome {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        Self::ALL.into_iter().find(|outcome| outcome.name() == name).ok_or(FromSqlError::InvalidType)
    }
}

/// What shows whether a document has changed: HTTP's validators, and a hash of the body.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DocumentVersion {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub hash: Option<i64>,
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
    pub version: DocumentVersion,
}

impl Visit {
    /// A `due_at` that has passed whenever the next run starts.
    pub const DUE_AT_ONCE: u64 = 0;

    /// Whether the server has ever given the document.
    pub fn was_fetched(&self) -> bool {
        self.confirmed_at > 0
    }
}

fn read(row: &Row) -> rusqlite::Result<Visit> {
    Ok(Visit {
        outcome: row.get(1)?,
        detail: row.get(2)?,
        checked_at: row.get(3)?,
        confirmed_at: row.get(4)?,
        due_at: row.get(5)?,
        interval: row.get(6)?,
        version: DocumentVersion { etag: row.get(7)?, last_modified: row.get(8)?, hash: row.get(9)? },
    })
}

impl Store {
    pub(crate) fn visit(&self, url: &Url) -> Result<Option<Visit>> {
        self.one("SELECT * FROM visits WHERE url = ?", [url], read)
    }

    pub(crate) fn put_visit(&self, url: &Url, visit: &Visit) -> Result<()> {
        let Visit { outcome, detail, checked_at, confirmed_at, due_at, interval, version } = visit;
        let DocumentVersion { etag, last_modified, hash } = version;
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
