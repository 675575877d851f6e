//! Finds the pages that translate one another: they say so with `hreflang`, or their URLs differ only in naming their languages,
//! as `/ru/tea`, `/tea.zh-cn.html` and `/tea` do.

use super::languages::written_language;
use crate::corpus::Corpus;
use findling_core::text::primary_subtag;
use findling_document::web::links::FOLDER_ROOT;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use url::{Position, Url};

/// Each group has the numbers of two or more pages, in the order of their languages, which all differ.
pub fn groups(corpus: &Corpus) -> Vec<Vec<usize>> {
    let language = |number: usize| written_language(&corpus.pages[number]);
    let pages = (0..corpus.pages.len()).filter(|&number| !language(number).is_empty());
    if pages.clone().map(language).all_equal() {
        return Vec::new();
    }
    let group = |mut pages: Vec<usize>| {
        pages.sort_by_key(|&number| language(number));
        pages.dedup_by_key(|number| language(*number));
        (pages.len() > 1).then_some(pages)
    };
    let by_set = pages.clone().filter_map(|number| Some((corpus.pages[number].translation_set()?, number)));
    let declared = by_set.into_group_map().into_values().filter_map(group).collect_vec();
    let is_declared: HashSet<usize> = declared.iter().flatten().copied().collect();
    let place =
        |number: usize| (without_language(corpus.pages[number].url(), primary_subtag(language(number))), number);
    let by_place = pages.filter(|number| !is_declared.contains(number)).map(place);
    by_place.into_group_map().into_values().filter_map(group).chain(declared).sorted().collect()
}

/// The parts of a URL but for the first that is the language's code, with or without a region or a script.
fn without_language<'a>(url: &'a str, language: &str) -> Vec<&'a str> {
    let mut parts: Vec<&str> = url.split(['/', '.', '=']).collect();
    let is_code = |part: &&str| primary_subtag(part).eq_ignore_ascii_case(language) && part.len() <= language.len() + 5;
    if let Some(at) = parts.iter().position(is_code) {
        parts.remove(at);
    }
    parts
}

/// For each page that has translations, the fields that lead to them, such as `translation-ru`. An address is relative to the page.
pub type Links = HashMap<u32, Vec<(String, String)>>;

/// It starts with a dot, so that it is never empty and never reads as a scheme.
fn relative_address(page: &Url, other: Url) -> String {
    if page.origin() != other.origin() {
        return other.into();
    }
    let folders: Vec<&str> = page.path().split('/').dropping_back(1).collect();
    let parts: Vec<&str> = other[Position::BeforePath..].split('/').collect();
    let shared = folders.iter().zip(&parts[..parts.len() - 1]).take_while(|(a, b)| a == b).count();
    let up = if shared == folders.len() { "./".into() } else { "../".repeat(folders.len() - shared) };
    up + &parts[shared..].join("/")
}

pub fn links(corpus: &Corpus) -> Links {
    let mut links = Links::default();
    let root = Url::parse(FOLDER_ROOT).expect("the root is a URL");
    for group in groups(corpus) {
        for (&from, &to) in group.iter().cartesian_product(&group).filter(|(from, to)| from != to) {
            let link = || {
                let (page, other) = (root.join(corpus.pages[from].web_url()).ok()?, &corpus.pages[to]);
                let url = root.join(other.web_url()).ok()?;
                let address = relative_address(&page, url);
                Some((format!("translation-{}", written_language(other)), address))
            };
            links.entry(from as u32).or_default().extend(link());
        }
    }
    links
}
