//! Which PDF and text files enter the bundle. A folder often holds some that were never meant to be found.

use super::collect::{Collected, Collector};
use super::graph::for_each_link;
use super::locator::Locator;
use super::{Page, UnreadDocument};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::web::links::{FOLDER_ROOT, decoded};
use findling_document::{Format, Skip, is_page_source};
use foldhash::HashSet;
use rayon::prelude::*;

/// Adds the folders' documents that the published pages link to, and leaves out the sources of pages.
/// `documents` has a list for each source.
pub fn settle(
    collected: &mut Collected,
    documents: &[Vec<UnreadDocument>],
    mounts: &[String],
    mut collector: Collector,
    spool: &Spool,
) -> Result<()> {
    for (number, files) in (0..).zip(documents).filter(|(_, files)| !files.is_empty()) {
        let (linked, own) = linked_files(&collected.pages, mounts, spool)?;
        files.par_iter().try_for_each(|file| {
            let url = decoded(&file.url);
            let page = if own.contains(&*url) {
                Err(Skip::PageSource)
            } else if linked.contains(&*url) {
                (file.read)()
            } else {
                Err(Skip::NotLinked)
            };
            collector.add(number, file.name.clone(), page)
        })?;
    }
    collected.append(collector.take());

    let pages = &mut collected.pages;
    if pages.iter().any(|page| page.format == Format::Text) {
        let locator = Locator::new(pages, &[], &[]);
        let has_counterpart = |page: &Page| {
            let counterpart = page.url.strip_suffix(".txt").and_then(|stem| locator.find(stem));
            counterpart.is_some_and(|counterpart| pages[counterpart as usize].format == Format::Html)
        };
        let counterparts = pages.iter().filter(|page| page.format == Format::Text && has_counterpart(page));
        let counterparts: HashSet<Box<str>> = counterparts.map(|page| page.url.clone()).collect();
        let out = pages.extract_if(.., |page| counterparts.contains(&page.url));
        collected.skipped.extend(out.map(|page| (page.name(), Skip::PageSource)));
    }
    Ok(())
}

/// The decoded URLs of the documents that pages link to, and of those among them that are a page's source.
fn linked_files(pages: &[Page], mounts: &[String], spool: &Spool) -> Result<(HashSet<String>, HashSet<String>)> {
    let of_page = |page: &Page| {
        let mut found = Vec::new();
        for_each_link(page, spool, |link| {
            let url = link.target.split('?').next().unwrap_or_default();
            let Some(format) = Format::of_name(url).filter(|&format| format != Format::Html) else { return };
            let is_source =
                format == Format::Text && (is_page_source(url) || decoded(stem(url)) == decoded(stem(&page.url)));
            let mounted = mounts.iter().filter_map(|mount| Some([FOLDER_ROOT, url.strip_prefix(mount)?].concat()));
            found.extend(mounted.chain([url.into()]).map(|url| (decoded(&url).into_owned(), is_source)));
        })?;
        Ok(found)
    };
    let found = pages.par_iter().map(of_page).collect::<Result<Vec<_>>>()?.concat();
    let own = found.iter().filter(|(_, is_source)| *is_source).map(|(name, _)| name.clone()).collect();
    Ok((found.into_iter().map(|(name, _)| name).collect(), own))
}

/// `intro` for `…/intro.html`, `…/intro/index.html` and `…/intro.txt`.
fn stem(url: &str) -> &str {
    let url = url.rsplit_once('.').map_or(url, |(stem, _)| stem).trim_end_matches("/index");
    url.rsplit('/').next().unwrap_or_default()
}
