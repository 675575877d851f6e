//! The pages themselves, as they were served.

use super::{ON_ORIGIN, Store};
use anyhow::Result;
use findling_document::read_within_limit;
use rusqlite::{Row, params};
use std::cell::RefCell;
use std::io;
use url::Url;
use zstd::bulk::Compressor;

const BATCH_PAGES: usize = 256;
const BATCH_BYTES: usize = 64_000_000;

pub struct Body {
    pub media_type: String,
    pub charset: Option<String>,
    pub(super) compressed: Vec<u8>,
}

pub struct StoredPage {
    pub url: Url,
    /// Whether it was fetched with credentials.
    pub is_private: bool,
    pub body: Body,
}

/// SQLite has no checksums, so each body carries its own.
fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(1)?;
    compressor.include_checksum(true)?;
    Ok(compressor)
}

impl Body {
    pub(crate) fn new(media_type: &str, charset: Option<String>, bytes: &[u8]) -> io::Result<Self> {
        thread_local! {
            // Setting one up takes as long as compressing a small page.
            static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(compressor().expect("its settings are valid"));
        }
        let compressed = COMPRESSOR.with_borrow_mut(|compressor| compressor.compress(bytes))?;
        Ok(Self { media_type: media_type.into(), charset, compressed })
    }

    /// From a row that starts with the media type, the charset and the body.
    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { media_type: row.get(0)?, charset: row.get(1)?, compressed: row.get(2)? })
    }

    pub(crate) fn bytes(&self) -> io::Result<Vec<u8>> {
        read_within_limit(zstd::Decoder::with_buffer(&self.compressed[..])?)
    }
}

impl Store {
    pub(crate) fn page_count(&self) -> Result<u64> {
        self.number("SELECT count(*) FROM pages")
    }

    /// Whether a page was fetched with credentials, if it is stored.
    pub(crate) fn is_private(&self, url: &Url) -> Result<Option<bool>> {
        self.one("SELECT is_private FROM pages WHERE url = ?", [url], |row| row.get(0))
    }

    pub(crate) fn body(&self, url: &Url) -> Result<Option<Body>> {
        self.one("SELECT media_type, charset, body FROM pages WHERE url = ?", [url], Body::read)
    }

    pub(crate) fn pages_at(&self, origin: &str) -> Result<u64> {
        let count = self.one(&format!("SELECT count(*) FROM pages WHERE {ON_ORIGIN}"), [origin], |row| row.get(0))?;
        Ok(count.unwrap_or_default())
    }

    pub(crate) fn put_page(&self, url: &Url, is_private: bool, body: &Body) -> Result<()> {
        let values = params![url, is_private, body.media_type, body.charset, body.compressed];
        self.run("REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }

    /// Returns whether there was one.
    pub(crate) fn remove_page(&self, url: &Url) -> Result<bool> {
        Ok(self.run("DELETE FROM pages WHERE url = ?", [url])? > 0)
    }

    pub(crate) fn page_urls(&self, origin: &str) -> Result<Vec<Url>> {
        self.all(&format!("SELECT url FROM pages WHERE {ON_ORIGIN}"), [origin], |row| row.get(0))
    }

    /// Gives all pages in the order of their URLs, a few at a time.
    pub(crate) fn for_each_batch(&self, mut take: impl FnMut(Vec<StoredPage>) -> Result<()>) -> Result<()> {
        let mut query = self.db.prepare("SELECT media_type, charset, body, url, is_private FROM pages ORDER BY url")?;
        let pages = query.query_map([], |row| {
            Ok(StoredPage { body: Body::read(row)?, url: row.get(3)?, is_private: row.get(4)? })
        })?;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for page in pages {
            let page = page?;
            bytes += page.body.compressed.len();
            batch.push(page);
            if batch.len() == BATCH_PAGES || bytes >= BATCH_BYTES {
                bytes = 0;
                take(std::mem::take(&mut batch))?;
            }
        }
        take(batch)
    }
}
