//! Gives each page a title, and finds the part of it that is the page's own.

use super::Page;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::text::primary_subtag;
use findling_document::{PageText, Role};
use foldhash::HashMap;
use itertools::Itertools;
use std::ops::Range;

/// What stands between a page's name and the site's.
const SEPARATORS: [&str; 13] = [" - ", " – ", " — ", " | ", " · ", " • ", " :: ", " » ", " / ", " (", ": ", "｜", "_"];
/// A page's own heading is looked for among this many. The site's name and its motto may come first.
const MAX_HEADINGS: usize = 4;
const MAX_HEADING_BYTES: usize = 500;

pub fn settle(pages: &mut [Page], spool: &Spool) -> Result<()> {
    let mut sites: HashMap<u32, Vec<&mut Page>> = HashMap::default();
    pages.iter_mut().for_each(|page| sites.entry(page.site).or_default().push(page));
    for mut site in sites.into_values() {
        replace_shared_titles(&mut site, spool)?;
        // Each language of a site may have its own name for it.
        let mut languages: HashMap<String, Vec<&mut Page>> = HashMap::default();
        site.into_iter()
            .for_each(|page| languages.entry(primary_subtag(page.declared_lang()).into()).or_default().push(page));
        for pages in languages.into_values() {
            let own = own_parts(&pages);
            pages.into_iter().zip(own).for_each(|(page, own)| page.without_site_name = own);
        }
    }
    Ok(())
}

fn count<'a>(items: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// A title that is missing, or that most pages share, gives way to the first heading that they do not share.
fn replace_shared_titles(site: &mut [&mut Page], spool: &Spool) -> Result<()> {
    let site_size = site.len();
    let is_shared = |pages: usize| pages >= 3 && pages * 2 > site_size;
    let shared = |counts: HashMap<&str, usize>| counts.into_iter().find(|it| is_shared(it.1)).map(|it| it.0.to_owned());
    let shared_title = shared(count(site.iter().map(|page| &*page.title)));
    let logo = shared(count(site.iter().map(|page| page.first_heading())));
    let mut under_logo = Vec::new();
    for page in site {
        let heading = page.first_heading();
        if !heading.is_empty() && (page.title.is_empty() || Some(&*page.title) == shared_title.as_deref()) {
            let is_logo = Some(heading) == logo.as_deref();
            page.title = heading.into();
            under_logo.extend(is_logo.then_some(page));
        }
    }

    let headings: Vec<Vec<String>> = under_logo.iter().map(|page| first_headings(page, spool)).try_collect()?;
    let counts = count(headings.iter().flatten().map(String::as_str));
    for (page, headings) in under_logo.into_iter().zip(&headings) {
        let is_own = |heading: &&String| **heading != *page.title && !is_shared(counts[heading.as_str()]);
        if let Some(own) = headings.iter().find(is_own) {
            page.title = own.as_str().into();
        }
    }
    Ok(())
}

fn first_headings(page: &Page, spool: &Spool) -> Result<Vec<String>> {
    let content: PageText = spool.load(&page.content)?;
    let headings =
        content.paragraphs.iter().filter(|it| it.role == Role::Heading && it.range.len() <= MAX_HEADING_BYTES);
    Ok(headings.map(|heading| content.text_of(heading)).take(MAX_HEADINGS).unique().map(String::from).collect())
}

/// Where a separator stands in `title`. An underscore is one only in Chinese titles.
fn cuts(title: &str) -> impl Iterator<Item = Range<usize>> {
    let starts =
        title.char_indices().filter(|&(_, c)| matches!(c, ' ' | ':' | '｜') || (c == '_' && !title.is_ascii()));
    starts.filter_map(|(at, _)| {
        Some(at..at + SEPARATORS.iter().find(|&separator| title[at..].starts_with(separator))?.len())
    })
}

/// Each title without the site's name: the longest start and end that half of the titles have.
fn own_parts(site: &[&mut Page]) -> Vec<Range<u32>> {
    let titles = || site.iter().map(|page| &*page.title);
    let ends = count(titles().flat_map(|title| cuts(title).map(|cut| &title[cut.start..])));
    let starts = count(titles().flat_map(|title| cuts(title).map(|cut| &title[..cut.end])));
    let headings = count(site.iter().map(|page| page.first_heading()));
    let is_common = |pages: usize| pages >= site.len().clamp(2, 3) && pages * 2 >= site.len();
    let own_part = |page: &&mut Page| {
        let (title, heading) = (&*page.title, page.first_heading());
        // The heading is the page's own name, so no cut may go through it.
        let name =
            title.find(heading).filter(|_| !is_common(headings[heading])).map_or(0..0, |at| at..at + heading.len());
        let cuts = || cuts(title).filter(|cut| cut.end <= name.start || name.end <= cut.start);
        let is_site_name = |cut: &Range<usize>| is_common(ends[&title[cut.start..]]) && !is_quantity(&title[cut.end..]);
        let end = cuts().filter(|cut| cut.start > 0 && is_site_name(cut)).map(|cut| cut.start).min();
        let end = end.unwrap_or(title.len());
        let start = cuts().map(|cut| cut.end).filter(|&at| at < end && is_common(starts[&title[..at]])).max();
        start.unwrap_or(0) as u32..end as u32
    };
    site.iter().map(own_part).collect()
}

/// Whether the end of a title starts as `100 g` or `0,5 л | Shop` does. Most products may share it, but it names no site.
fn is_quantity(end: &str) -> bool {
    let first = &end[..cuts(end).next().map_or(end.len(), |cut| cut.start)];
    let unit = first.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | ' '));
    first.starts_with(|c: char| c.is_ascii_digit())
        && unit.chars().count() <= 10
        && !unit.trim_end_matches('.').contains(' ')
        && (unit.len() <= 3 || unit.to_lowercase() == unit)
}

/// Drops a leading `3.2. ` or `F.1. `.
pub fn without_chapter_number(title: &str) -> &str {
    let Some((number, rest)) = title.split_once(". ") else { return title };
    let is_level =
        |level: &str| level.len() <= 3 && !level.is_empty() && level.bytes().all(|byte| byte.is_ascii_digit());
    let mut levels = number.split('.');
    let first = levels.next().unwrap_or_default();
    let is_appendix = first.len() == 1 && number.len() > 1;
    if (is_level(first) || is_appendix) && levels.all(is_level) { rest } else { title }
}
