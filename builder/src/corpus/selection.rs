//! Leaves out the pages that only the other pages show to be unwanted.

use super::Page;
use super::locator::Locator;
use crate::report::Skip;
use crate::source::Format;
use foldhash::HashMap;

/// When more pages than this name one page as canonical, it is a slip in their template.
const MAX_ALIASES: usize = 5;

pub fn select(
    pages: &mut Vec<Page>,
    aliases: &mut Vec<(String, String)>,
    mounts: &[String],
    skipped: &mut Vec<(String, Skip)>,
) {
    let mut leave_out = |pages: &mut Vec<Page>, reason: Skip, is_out: Vec<bool>| {
        let mut is_out = is_out.into_iter();
        let out = pages.extract_if(.., |_| is_out.next() == Some(true));
        skipped.extend(out.map(|page| (page.name(), reason.clone())));
    };

    // Marking the body of some pages of a site says that the others are not to be found.
    let unmarked = pages.chunk_by(|a, b| a.origin() == b.origin()).flat_map(|site| {
        let marks_bodies = site.iter().any(|page| page.has_marked_body);
        site.iter().map(move |page| marks_bodies && !page.has_marked_body && page.format == Format::Html)
    });
    let unmarked = unmarked.collect();
    leave_out(pages, Skip::NoMarkedBody, unmarked);

    for originals in
        [&|pages: &[Page]| canonical_pages(pages, mounts), &same_text as &dyn Fn(&[Page]) -> Vec<usize>, &same_url]
    {
        let originals = originals(pages);
        let is_copy: Vec<bool> = originals.iter().enumerate().map(|(page, &original)| page != original).collect();
        let copies = pages.iter().zip(&originals).zip(&is_copy).filter(|(_, is_copy)| **is_copy);
        aliases.extend(copies.map(|((page, &original), _)| (page.url.to_string(), pages[original].url.to_string())));
        leave_out(pages, Skip::Duplicate, is_copy);
    }
}

/// For each page, the page that it names as canonical, or itself.
fn canonical_pages(pages: &[Page], mounts: &[String]) -> Vec<usize> {
    if pages.iter().all(|page| page.canonical().is_none()) {
        return (0..pages.len()).collect();
    }
    let locator = Locator::new(pages, &[], mounts);
    let named = |(number, page): (usize, &Page)| {
        page.canonical().and_then(|url| locator.find(url)).map_or(number, |found| found as usize)
    };
    let named: Vec<usize> = pages.iter().enumerate().map(named).collect();
    let mut claims = vec![0; pages.len()];
    named.iter().for_each(|&target| claims[target] += 1);
    let is_believable = |page: &Page, target: usize| {
        let is_home = matches!(&pages[target].url[pages[target].origin().len()..], "/" | "/index.html");
        named[target] == target && claims[target] <= MAX_ALIASES + 1 && (!is_home || page.title == pages[target].title)
    };
    named
        .iter()
        .enumerate()
        .map(|(number, &target)| if is_believable(&pages[number], target) { target } else { number })
        .collect()
}

/// For each page, the one with the shortest URL among those with its title and text.
fn same_text(pages: &[Page]) -> Vec<usize> {
    let mut shortest: HashMap<u64, usize> = HashMap::default();
    for (number, page) in pages.iter().enumerate() {
        let best = shortest.entry(page.text_hash).or_insert(number);
        if page.url.len() < pages[*best].url.len() {
            *best = number;
        }
    }
    pages.iter().map(|page| shortest[&page.text_hash]).collect()
}

/// Two sources may both have a page at one URL. The pages are sorted, so they are neighbours.
fn same_url(pages: &[Page]) -> Vec<usize> {
    let mut originals = Vec::with_capacity(pages.len());
    for twins in pages.chunk_by(|a, b| a.url == b.url) {
        originals.extend(std::iter::repeat_n(originals.len(), twins.len()));
    }
    originals
}
