//! Merges pages whose title, text and fields are the same. Nothing else merges pages: `canonical` is often set on
//! translations and on the later pages of a list, so it only helps to choose among true copies.

use super::locator::Locator;
use super::selection::take_out;
use super::{Page, PageSource};
use crate::report::Warning;
use findling_document::Format;
use foldhash::{HashMap, HashSet};

pub struct Copies {
    /// Those that a search in another category or language than their original's must find.
    pub kept: Vec<Page>,
    /// Of all copies: the URL, and the original's.
    pub aliases: Vec<(String, String)>,
    /// The same as names for messages.
    pub names: Vec<(String, String)>,
}

/// Equal for a page and its copies. Between versions of a manual, the versions' order decides instead.
pub fn identity(page: &Page) -> (u64, u32) {
    (page.text_hash, page.version)
}

/// Takes the copies out of `pages`.
pub fn take(pages: &mut Vec<Page>, mounts: &[String]) -> Copies {
    let canonicals = canonical_pages(pages, mounts);
    let merit = |number: usize| (canonicals[number].is_some(), pages[number].url.len());
    let mut originals: HashMap<_, usize> = HashMap::default();
    for (number, page) in pages.iter().enumerate() {
        let best = originals.entry(identity(page)).or_insert(number);
        if merit(number) < merit(*best) {
            *best = number;
        }
    }
    let original_of = |page: &Page| originals[&identity(page)];
    let is_copy: Vec<bool> = pages.iter().enumerate().map(|(number, page)| original_of(page) != number).collect();
    let pairs =
        pages.iter().zip(&is_copy).filter(|(_, is_copy)| **is_copy).map(|(it, _)| (it, &pages[original_of(it)]));

    let (mut places, mut is_needed) = (HashSet::default(), Vec::new());
    let mut copies = Copies { kept: Vec::new(), aliases: Vec::new(), names: Vec::new() };
    for (copy, original) in pairs {
        let [_, is_new] =
            [original, copy].map(|page| places.insert((identity(page), page.folder(), &page.lang, page.category())));
        is_needed.push(is_new);
        copies.aliases.push((copy.url.to_string(), original.url.to_string()));
        copies.names.push((copy.name(), original.name()));
    }

    // A print view or a list in another order goes behind the page that it names as canonical.
    for (number, canonical) in canonicals.into_iter().enumerate() {
        let is_like = |other: &Page| other.title == pages[number].title && other.lang == pages[number].lang;
        let is_view = canonical.map(|other| &pages[other]).is_some_and(|other| is_like(other) && !other.is_home());
        pages[number].is_superseded |= is_view && !is_copy[number];
    }
    copies
        .kept
        .extend(take_out(pages, is_copy).zip(is_needed).filter_map(|(copy, is_needed)| is_needed.then_some(copy)));
    copies
}

/// For each page, the other page that it names as canonical.
fn canonical_pages(pages: &[Page], mounts: &[String]) -> Vec<Option<usize>> {
    let locator = pages.iter().any(|page| page.canonical().is_some()).then(|| Locator::new(pages, &[], mounts));
    let named = |page: &Page| Some(locator.as_ref()?.find(page.canonical()?)? as usize);
    pages.iter().enumerate().map(|(number, page)| named(page).filter(|&other| other != number)).collect()
}

/// Warns of each URL at which two sources have different pages. Both are indexed, but a host can serve only one.
pub fn clashes(pages: &[Page], sources: &[impl PageSource]) -> Vec<Warning> {
    let warning = |same_url: &[Page]| {
        let mut places: Vec<String> =
            same_url.iter().map(|page| sources[page.source as usize].place_of(&page.url)).collect();
        places.sort_unstable();
        places.dedup();
        let has_file =
            same_url.iter().any(|page| page.format != Format::Record && sources[page.source as usize].is_folder());
        let advice = if has_file { ": give each folder its own path, as in FOLDER=/blog/" } else { "" };
        let fault = format!("{} are different pages with this one address{advice}", places.join(" and "));
        (places.len() > 1).then(|| Warning::new(same_url[0].name(), fault))
    };
    pages.chunk_by(|a, b| a.url == b.url).filter(|same_url| same_url.len() > 1).filter_map(warning).collect()
}
