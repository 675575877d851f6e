//! Which PDF and text files enter the bundle. A folder often holds some that were never meant to be found.

use super::graph::for_each_link;
use super::harvest::{Harvest, Harvester};
use super::locator::{Locator, decoded};
use super::{Page, selection};
use crate::report::Skip;
use crate::source::{FOLDER_ROOT, Format, Source, folder, is_page_source};
use crate::spool::Spool;
use anyhow::Result;
use findling_core::text::platform::compose;
use foldhash::HashSet;
use rayon::prelude::*;

/// Adds the folders' documents that the published `pages` link to, and leaves out the sources of pages.
pub fn settle(
    pages: &mut Vec<Page>,
    sources: &[Source],
    mounts: &[String],
    mut harvester: Harvester,
    spool: &Spool,
) -> Result<Harvest> {
    for root in sources.iter().filter_map(Source::folder) {
        let files = folder::documents(root)?;
        let (linked, own) = if files.is_empty() { Default::default() } else { linked_files(pages, mounts, spool)? };
        files.par_iter().try_for_each(|file| {
            let name = folder::name(file);
            let page = if own.contains(&compose(&name)) {
                Err(Skip::PageSource)
            } else if linked.contains(&compose(&name)) {
                folder::read_page(root, file)
            } else {
                Err(Skip::NotLinked)
            };
            harvester.add(name, page)
        })?;
    }
    let mut harvest = harvester.take();
    selection::select(&mut harvest.pages, &mut harvest.aliases, mounts, &mut harvest.skipped);
    pages.append(&mut harvest.pages);
    pages.sort_by(|a, b| a.url.cmp(&b.url));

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
    Ok(harvest)
}

/// The names of the documents that pages link to, and of those among them that are a page's source.
fn linked_files(pages: &[Page], mounts: &[String], spool: &Spool) -> Result<(HashSet<String>, HashSet<String>)> {
    let of_page = |page: &Page| {
        let mut found = Vec::new();
        for_each_link(page, spool, |link| {
            let url = link.target.split('?').next().unwrap_or_default();
            let Some(format) = Format::of_name(url).filter(|&format| format != Format::Html) else { return };
            let is_source =
                format == Format::Text && (is_page_source(url) || decoded(stem(url)) == decoded(stem(&page.url)));
            let roots = mounts.iter().map(String::as_str).chain([FOLDER_ROOT]);
            found.extend(roots.filter_map(|root| Some((decoded(url.strip_prefix(root)?).into_owned(), is_source))));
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
