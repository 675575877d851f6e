//! Gives each page a title, and finds the part of it that is the page's own.

use super::Page;
use findling_core::text::primary_subtag;
use foldhash::HashMap;
use std::ops::Range;

/// What stands between a page's name and the site's.
const SEPARATORS: [&str; 13] = [" - ", " – ", " — ", " | ", " · ", " • ", " :: ", " » ", " / ", " (", ": ", "｜", "_"];

pub fn settle(pages: &mut [Page]) {
    for site in pages.chunk_by_mut(|a, b| a.origin() == b.origin()) {
        replace_shared_titles(site);
        // Each language of a site may have its own name for it.
        let mut languages: HashMap<String, Vec<&mut Page>> = HashMap::default();
        site.iter_mut().for_each(|page| languages.entry(primary_subtag(&page.lang).into()).or_default().push(page));
        for pages in languages.into_values() {
            let own = own_parts(&pages);
            pages.into_iter().zip(own).for_each(|(page, own)| page.without_site_name = own);
        }
    }
}

fn count<'a>(items: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// A title that is missing, or that most pages share, gives way to the first heading.
fn replace_shared_titles(site: &mut [Page]) {
    let titles = count(site.iter().map(|page| &*page.title));
    let shared =
        titles.into_iter().find(|&(_, pages)| pages >= 3 && pages * 2 > site.len()).map(|(title, _)| title.to_owned());
    for page in site {
        let Some(heading) = page.extras.as_mut().map(|extras| std::mem::take(&mut extras.first_heading)) else {
            continue;
        };
        if !heading.is_empty() && (page.title.is_empty() || Some(&*page.title) == shared.as_deref()) {
            page.title = heading;
        }
    }
}

/// Where a separator stands in `title`. An underscore is one only in Chinese titles.
fn cuts(title: &str) -> impl Iterator<Item = Range<usize>> {
    let starts =
        title.char_indices().filter(|&(_, c)| matches!(c, ' ' | ':' | '｜') || (c == '_' && !title.is_ascii()));
    starts.filter_map(|(at, _)| {
        Some(at..at + SEPARATORS.iter().find(|&separator| title[at..].starts_with(separator))?.len())
    })
}

/// Each title without the longest start and end that half of the titles have.
fn own_parts(site: &[&mut Page]) -> Vec<Range<u32>> {
    let titles = || site.iter().map(|page| &*page.title);
    let ends = count(titles().flat_map(|title| cuts(title).map(|cut| &title[cut.start..])));
    let starts = count(titles().flat_map(|title| cuts(title).map(|cut| &title[..cut.end])));
    let is_common = |pages: usize| pages >= site.len().clamp(2, 3) && pages * 2 >= site.len();
    let own_part = |title: &str| {
        let end = cuts(title)
            .map(|cut| cut.start)
            .filter(|&at| at > 0 && is_common(ends[&title[at..]]))
            .min()
            .unwrap_or(title.len());
        let start =
            cuts(title).map(|cut| cut.end).filter(|&at| at < end && is_common(starts[&title[..at]])).max().unwrap_or(0);
        start as u32..end as u32
    };
    titles().map(own_part).collect()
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
