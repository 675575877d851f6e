//! Tells whether two folders hold the same manual. Chapters, release notes and products also have like names and like
//! files, but each of their pages is about something else.

use crate::corpus::Page;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::{Format, PageText, Role};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A single page in a folder is a post or a release note.
const MIN_SHARED_PATHS: usize = 2;
const COMPARED_PAGES: usize = 16;

/// A folder's URL, and the pages below it in the order of their URLs.
pub struct Tree<'a> {
    pub url: &'a str,
    pub pages: Vec<&'a Page>,
}

impl Tree<'_> {
    fn page_at(&self, path: &str) -> Option<&Page> {
        self.pages.binary_search_by(|page| page.url[self.url.len()..].cmp(path)).ok().map(|at| self.pages[at])
    }
}

/// Where the folders' names prove little, `is_strict` asks for whole sentences in common. Text from one template has only
/// words in common.
pub fn are_alike(a: &Tree, b: &Tree, is_strict: bool, spool: &Spool) -> Result<bool> {
    let (small, large) = if a.pages.len() <= b.pages.len() { (a, b) } else { (b, a) };
    let counterparts =
        small.pages.iter().filter_map(|&page| Some([page, large.page_at(&page.url[small.url.len()..])?]));
    let mut counterparts: Vec<[&Page; 2]> =
        counterparts.filter(|[page, _]| !is_strict || page.format != Format::Record).collect();
    let has_copy = counterparts.iter().any(|[a, b]| a.text_hash == b.text_hash);
    if counterparts.len() < MIN_SHARED_PATHS + usize::from(is_strict && !has_copy)
        || counterparts.len() * 3 < small.pages.len()
    {
        return Ok(false);
    }
    counterparts.sort_by_cached_key(|[page, _]| xxh3_64(page.url[small.url.len()..].as_bytes()));
    counterparts.truncate(COMPARED_PAGES);
    let is_majority = |count: usize| count * 2 > counterparts.len();
    let is_same_subject = |&[a, b]: &[&Page; 2]| wording(subject(a)) == wording(subject(b));
    if !is_majority(counterparts.iter().filter(|pair| is_same_subject(pair)).count()) {
        return Ok(false);
    }
    let pieces = if is_strict { sentences } else { word_pairs };
    let [ours, theirs] = [0, 1].map(|side| own_pieces(counterparts.iter().map(|pair| pair[side]), pieces, spool));
    let texts = ours?.into_iter().zip(theirs?);
    let is_alike = |(pair, (a, b)): &(&[&Page; 2], (HashSet<u64>, HashSet<u64>))| {
        is_same_subject(pair) && a.intersection(b).count() * 2 >= a.len().min(b.len())
    };
    Ok(is_majority(counterparts.iter().zip(texts).filter(is_alike).count()))
}

fn subject(page: &Page) -> &str {
    Some(page.first_heading()).filter(|heading| !heading.is_empty()).unwrap_or(&page.title)
}

/// The letters of a text, without those of a version's name. Versions and chapters get new numbers.
fn wording(text: &str) -> String {
    let is_version = |word: &str| super::name::parse(word.trim_matches(|c: char| !c.is_alphanumeric())).is_some();
    let words = text
        .split(' ')
        .filter(|word| !(word.contains(|c: char| c.is_ascii_digit()) || *word == "latest") || !is_version(word));
    words.flat_map(str::chars).filter(|c| c.is_alphabetic()).collect()
}

/// For each page, the hashed `pieces` of its text. Paragraphs that two of the pages share are the template.
fn own_pieces<'a>(
    pages: impl Iterator<Item = &'a Page>,
    pieces: fn(&str) -> Vec<u64>,
    spool: &Spool,
) -> Result<Vec<HashSet<u64>>> {
    let contents: Vec<PageText> = pages.map(|page| spool.load(&page.content)).collect::<Result<_>>()?;
    fn prose(content: &PageText) -> HashSet<&str> {
        let paragraphs = content.paragraphs.iter().filter(|it| it.is_prose() && it.role != Role::Heading);
        paragraphs.map(|paragraph| content.text_of(paragraph)).collect()
    }
    let mut counts: HashMap<&str, usize> = HashMap::default();
    contents.iter().flat_map(prose).for_each(|text| *counts.entry(text).or_default() += 1);
    let own = |content| prose(content).into_iter().filter(|text| counts[text] == 1).flat_map(pieces).collect();
    Ok(contents.iter().map(own).collect())
}

fn sentences(text: &str) -> Vec<u64> {
    let sentences = text.split(". ").flat_map(|part| part.split(['。', '!', '?']).map(wording));
    sentences.filter(|sentence| !sentence.is_empty()).map(|sentence| xxh3_64(sentence.as_bytes())).collect()
}

/// A Chinese character counts as a word.
fn word_pairs(text: &str) -> Vec<u64> {
    let words = text.split_inclusive(|c: char| c == ' ' || c >= '\u{2E80}').map(str::trim_end);
    let pair = |before: &mut u64, word: &str| {
        Some(xxh3_64_with_seed(word.as_bytes(), std::mem::replace(before, xxh3_64(word.as_bytes()))))
    };
    words.scan(0, pair).collect()
}
