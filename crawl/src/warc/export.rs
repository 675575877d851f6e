//! Writes a store's pages and redirects as WARC 1.1.

use super::{CATEGORY, PRIVATE, is_archive};
use crate::store::{Outcome, Store, StoredPage};
use anyhow::{Context, Result, ensure};
use findling_common::files::{FolderLock, Readers, replace_atomically};
use flate2::write::GzEncoder;
use std::io::{BufWriter, Write};
use std::path::Path;
use url::Url;

/// The next export to the folder removes what a killed one left under this name.
const UNFINISHED_NAME: &str = ".findling-export-unfinished";

#[derive(Default)]
pub struct Exported {
    pub pages: u64,
    /// Pages that were left out as they were fetched with credentials.
    pub withheld: u64,
    pub damaged: Vec<Url>,
}

/// The file appears only once it is whole.
pub fn export(store: &Store, path: &Path, includes_private: bool) -> Result<Exported> {
    ensure!(is_archive(path), "{} must end in .warc or .warc.gz", path.display());
    let write = || {
        let unfinished = std::path::absolute(path)?.with_file_name(UNFINISHED_NAME);
        let _lock = FolderLock::acquire(&unfinished.with_file_name(""))?;
        let readers = if includes_private { Readers::OwnerOnly } else { Readers::Default };
        let is_gzipped = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        replace_atomically(path, &unfinished, readers, |file| {
            let mut archive = Archive { out: BufWriter::new(file), is_gzipped };
            let exported = archive.add_store(store, includes_private).map_err(|error| store.explain(error))?;
            archive.out.flush()?;
            file.sync_all()?;
            anyhow::Ok(exported)
        })
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

struct Archive<W> {
    out: W,
    is_gzipped: bool,
}

impl<W: Write> Archive<W> {
    fn add_store(&mut self, store: &Store, includes_private: bool) -> Result<Exported> {
        let info = concat!("software: Findling/", env!("CARGO_PKG_VERSION"), "\r\nformat: WARC File Format 1.1\r\n");
        self.add("warcinfo", crate::clock::now(), "Content-Type: application/warc-fields\r\n", info.as_bytes())?;
        let (scope, mut exported) = (store.scope()?, Exported::default());
        store.for_each_batch(|pages| {
            for page in pages.into_iter().filter(|page| scope.reason_to_skip(&page.url).is_none()) {
                if page.is_private && !includes_private {
                    exported.withheld += 1;
                } else if let Ok(body) = page.body.bytes() {
                    let time = store.visit(&page.url)?.unwrap_or_default().confirmed_at;
                    self.add_page(&page, scope.category(&page.url), time, &body)?;
                    exported.pages += 1;
                } else {
                    exported.damaged.push(page.url);
                }
            }
            Ok(())
        })?;
        for (url, visit) in store.visits_without_page(Outcome::Redirect)? {
            if scope.reason_to_skip(&url).is_none()
                && (includes_private || !store.site(crate::urls::origin(&url))?.has_login)
            {
                let head = format!("301 Moved Permanently\r\nLocation: {}", visit.detail);
                self.add_response(&url, visit.checked_at, "", &head, &[])?;
            }
        }
        Ok(exported)
    }

    fn add_page(&mut self, page: &StoredPage, category: Option<String>, time: u64, body: &[u8]) -> Result<()> {
        let category = category.map(|name| name.replace(char::is_control, " "));
        let mut fields = category.map(|name| format!("{CATEGORY}: {name}\r\n")).unwrap_or_default();
        fields.extend(page.is_private.then(|| format!("{PRIVATE}: true\r\n")));
        let charset = page.body.charset.as_ref().map(|name| format!("; charset={name}")).unwrap_or_default();
        let head = format!("200 OK\r\nContent-Type: {}{charset}", page.body.media_type);
        self.add_response(&page.url, time, &fields, &head, body)
    }

    fn add_response(&mut self, url: &Url, time: u64, fields: &str, head: &str, body: &[u8]) -> Result<()> {
        let fields = format!("WARC-Target-URI: {url}\r\nContent-Type: application/http;msgtype=response\r\n{fields}");
        let head = format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n", body.len());
        self.add("response", time, &fields, &[head.as_bytes(), body].concat())
    }

    fn add(&mut self, kind: &str, time: u64, fields: &str, block: &[u8]) -> Result<()> {
        let date = chrono::DateTime::from_timestamp(time as i64, 0).unwrap_or_default().format("%Y-%m-%dT%H:%M:%SZ");
        let (id, length) = (uuid::Uuid::new_v4().urn(), block.len());
        let head = format!(
            "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <{id}>\r\nWARC-Date: {date}\r\n{fields}Content-Length: {length}\r\n\r\n"
        );
        let record = [head.as_bytes(), block, b"\r\n\r\n"].concat();
        if !self.is_gzipped {
            return Ok(self.out.write_all(&record)?);
        }
        // A member for each record lets other tools jump to any of them.
        let mut member = GzEncoder::new(&mut self.out, flate2::Compression::default());
        member.write_all(&record)?;
        Ok(member.try_finish()?)
    }
}
