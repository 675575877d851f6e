//! Reads and writes WARC files. In reading, a first pass finds the newest capture of each URL, and a second reads
//! those.

mod captures;
mod export;
mod http;
mod reader;

pub use export::{Exported, export};

use anyhow::Result;
use captures::Captures;
use findling_common::Progress;
use findling_document::web::encoding::content_type;
use findling_document::web::links;
use findling_document::web::robots::RobotsDirectives;
use findling_document::{Format, PageSink, RawPage, Skip, unread};
use http::Response;
use rayon::prelude::*;
use reader::Record;
use std::path::{Path, PathBuf};
use url::Url;

/// Findling's own fields, which keep what a store knows of a page.
const PRIVATE: &str = "Findling-Private";
const CATEGORY: &str = "Findling-Category";
const BATCH_BYTES: usize = 16_000_000;

pub fn is_archive(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.ends_with(".warc") || name.ends_with(".warc.gz")
}

struct Target {
    url: Url,
    /// Whether a user or a password stood in it.
    has_login: bool,
}

/// The web address of a record. WARC 1.0 has it in angle brackets.
fn target(record: &Record) -> Option<Target> {
    let url = Url::parse(record.fields.get("WARC-Target-URI").trim_matches(['<', '>'])).ok()?;
    let has_login = !url.username().is_empty() || url.password().is_some();
    Some(Target { url: links::resolve(&url, url.as_str())?, has_login })
}

pub fn read(paths: &[PathBuf], publishes_private: bool, progress: Progress, visit: &PageSink) -> Result<()> {
    let for_each = |take: &mut dyn FnMut(&Path, Record, usize) -> Result<()>| {
        let mut numbers = 1..;
        paths.iter().try_for_each(|path| {
            reader::read(path, &mut |record| take(path, record, numbers.next().unwrap_or_default()))
        })
    };
    let mut captures = Captures::default();
    for_each(&mut |_, record, number| captures.add(&record, number))?;

    let bar = progress.bar("Reading", captures.best.len());
    let read_batch = |batch: Vec<(Url, Record)>| {
        batch.into_par_iter().try_for_each(|(url, record)| {
            bar.inc(1);
            let is_withheld = !publishes_private && captures.private.contains(&url);
            to_page(&url, &record, is_withheld).transpose().map_or(Ok(()), |page| visit(url.into(), page))
        })
    };
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for_each(&mut |path, record, number| {
        match (target(&record), &record.fault) {
            (Some(Target { url, .. }), _) if captures.best.get(&url).is_some_and(|best| best.number == number) => {
                bytes += record.block.len();
                batch.push((url, record));
            }
            (_, Some(fault)) => {
                visit(format!("{}, record {number}", path.display()), Err(Skip::Unreadable(fault.clone())))?
            }
            _ => {}
        }
        if bytes >= BATCH_BYTES {
            bytes = 0;
            read_batch(std::mem::take(&mut batch))?;
        }
        Ok(())
    })?;
    read_batch(batch)
}

/// Images, scripts and the like give `None`.
fn to_page(url: &Url, record: &Record, is_withheld: bool) -> Result<Option<RawPage>, Skip> {
    let unreadable = |error: anyhow::Error| Skip::Unreadable(format!("{error:#}"));
    if let Some(fault) = &record.fault {
        return Err(Skip::Unreadable(fault.clone()));
    }
    let response = Response::of(record).map_err(unreadable)?;
    let location = response.headers.all("Location").next().and_then(|href| links::resolve(url, href));
    let (media_type, charset) = content_type(&response.content_type);
    let format = match (response.status, location, Format::of_response(&media_type, url)) {
        (300..400, Some(target), _) => return Ok(Some(RawPage::redirect(url, target.as_str()))),
        (200, _, None) => return unread::by_response(&media_type, url.path()).map_or(Ok(None), Err),
        (_, _, None) => return Ok(None),
        (200 | 203, _, Some(format)) => format,
        _ => return Err(Skip::ErrorPage),
    };
    if is_withheld {
        Err(Skip::Private)
    } else if RobotsDirectives::from_headers(response.headers.all("X-Robots-Tag")).noindex {
        Err(Skip::NoIndex)
    } else if !record.fields.get("WARC-Truncated").is_empty() {
        Err(Skip::Unreadable("the archive holds only its start".into()))
    } else {
        let charset = charset.map(|encoding| encoding.name().into());
        let page = RawPage::new(url.clone(), format, response.body().map_err(unreadable)?, charset);
        Ok(Some(RawPage { category: record.fields.all(CATEGORY).next().map(String::from), ..page }))
    }
}
