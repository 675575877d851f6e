//! Tells whether two folders hold the same manual. Chapters and release notes also have like names and like files,
//! but each of their pages is about something else.

use crate::corpus::Page;
use crate::extract::Content;
use crate::spool::Spool;
use anyhow::Result;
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

pub fn are_alike(a: &Tree, b: &Tree, spool: &Spool) -> Result<bool> {
    let (small, large) = if a.pages.len() <= b.pages.len() { (a, b) } else { (b, a) };
    let twins = small.pages.iter().filter_map(|&page| Some([page, large.page_at(&page.url[small.url.len()..])?]));
    let mut twins: Vec<[&Page; 2]> = twins.collect();
    if twins.len() < MIN_SHARED_PATHS || twins.len() * 3 < small.pages.len() {
        return Ok(false);
    }
    twins.sort_by_cached_key(|[page, _]| xxh3_64(page.url[small.url.len()..].as_bytes()));
    twins.truncate(COMPARED_PAGES);
    let is_majority = |count: usize| count * 2 > twins.len();
    let is_same_subject = |&[a, b]: &[&Page; 2]| subject(a, small) == subject(b, large);
    if !is_majority(twins.iter().filter(|twins| is_same_subject(twins)).count()) {
        return Ok(false);
    }
    let [ours, theirs] = [0, 1].map(|side| own_word_pairs(twins.iter().map(|twins| twins[side]), spool));
    let texts = ours?.into_iter().zip(theirs?);
    let is_alike = |(twins, (a, b)): &(&[&Page; 2], (HashSet<u64>, HashSet<u64>))| {
        is_same_subject(twins) && a.intersection(b).count() * 2 >= a.len().min(b.len())
    };
    Ok(is_majority(twins.iter().zip(texts).filter(is_alike).count()))
}

/// The first heading or the title, without the number of a version. A chapter's number stays.
fn subject(page: &Page, tree: &Tree) -> String {
    let folder = tree.url.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let line = Some(page.first_heading()).filter(|heading| !heading.is_empty()).unwrap_or(&page.title);
    let is_version = |word: &str| {
        let number = word.trim_matches(|c: char| !c.is_alphanumeric());
        number.contains(|c: char| c.is_ascii_digit()) && (number.contains('.') || number.starts_with(['v', 'V']))
            || (number == folder && number.parse::<u32>().is_err())
    };
    line.split(' ').filter(|word| !is_version(word)).collect()
}

/// For each page, hashes of its pairs of neighbouring words. Paragraphs that two of the pages share are the template.
fn own_word_pairs<'a>(pages: impl Iterator<Item = &'a Page>, spool: &Spool) -> Result<Vec<HashSet<u64>>> {
    let contents: Vec<Content> = pages.map(|page| spool.load(&page.content)).collect::<Result<_>>()?;
    fn prose(content: &Content) -> HashSet<&str> {
        let paragraphs = content.paragraphs.iter().filter(|paragraph| paragraph.is_prose());
        paragraphs.map(|paragraph| content.text_of(paragraph)).collect()
    }
    let mut counts: HashMap<&str, usize> = HashMap::default();
    contents.iter().flat_map(prose).for_each(|text| *counts.entry(text).or_default() += 1);
    let own = |content| prose(content).into_iter().filter(|text| counts[text] == 1).flat_map(word_pairs).collect();
    Ok(contents.iter().map(own).collect())
}

/// A Chinese character counts as a word.
fn word_pairs(text: &str) -> impl Iterator<Item = u64> {
    let words = text.split_inclusive(|c: char| c == ' ' || c >= '\u{2E80}').map(str::trim_end);
    words.scan(0, |before, word| {
        Some(xxh3_64_with_seed(word.as_bytes(), std::mem::replace(before, xxh3_64(word.as_bytes()))))
    })
}
