//! Which PDF and text files enter the bundle. A folder often holds some that were never meant to be found.

use super::Page;
use super::graph::for_each_link;
use super::harvest::{Harvest, Harvester};
use super::locator::{Locator, decoded};
use crate::report::Skip;
use crate::source::{FOLDER_ROOT, Format, Source, is_page_source};
use crate::spool::Spool;
use anyhow::Result;
use foldhash::HashSet;
use rayon::prelude::*;
use std::path::PathBuf;

/// Adds the folders' documents that the published pages link to, and leaves out the sources of pages.
pub fn settle<'a>(
    harvest: &mut Harvest,
    documents: impl Iterator<Item = (&'a Source, &'a Vec<PathBuf>)>,
    mounts: &[String],
    mut harvester: Harvester,
    spool: &Spool,
) -> Result<()> {
    for (number, (source, files)) in (0..).zip(documents).filter(|(_, (_, files))| !files.is_empty()) {
        let Source::Folder(folder) = source else { continue };
        let (linked, own) = linked_files(&harvest.pages, mounts, spool)?;
        files.par_iter().try_for_each(|file| {
            let url = folder.url_of(file);
            let page = if own.contains(&*decoded(&url)) {
                Err(Skip::PageSource)
            } else if linked.contains(&*decoded(&url)) {
                folder.read_page(file)
            } else {
                Err(Skip::NotLinked)
            };
            harvester.add(number, folder.name_of(file), page)
        })?;
    }
    harvest.append(harvester.take());

    let pages = &mut harvest.pages;
    if pages.iter().any(|page| page.format == Format::Text) {
        let locator = Locator::new(pages, &[], &[]);
        let has_twin = |page: &Page| {
            let twin = page.url.strip_suffix(".txt").and_then(|stem| locator.find(stem));
            twin.is_some_and(|twin| pages[twin as usize].format == Format::Html)
        };
        let twins = pages.iter().filter(|page| page.format == Format::Text && has_twin(page));
        let twins: HashSet<Box<str>> = twins.map(|page| page.url.clone()).collect();
        let out = pages.extract_if(.., |page| twins.contains(&page.url));
        harvest.skipped.extend(out.map(|page| (page.name(), Skip::PageSource)));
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
