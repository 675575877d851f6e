//! Makes a TF-IDF vector of each page, from the words and the links of its content.

use super::Group;
use super::sparse::{Vector, keep_heaviest, set_length};
use super::words::{Feature, Splitter};
use crate::corpus::{Gist, Page};
use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use findling_document::{PageText, Paragraph, Role};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A vector keeps only its heaviest words and links.
pub const MAX_WORDS: usize = 120;
const MAX_LINKS: usize = 20;
/// The length of a vector's links, where that of its words is 1.
const LINKS_LENGTH: f32 = 0.4;
/// With the full idf, pages would be alike by a few rare words more than by their subject.
const IDF_EXPONENT: f32 = 0.7;
/// What a word counts for in the title, which the first heading mostly repeats, and in code or a list of links.
const TITLE_COUNT: f32 = 1.5;
const SECONDARY_COUNT: f32 = 0.4;
const PAGES_PER_JOB: usize = 256;

pub struct Vectors {
    /// For each page of the group. Features that no other page has are left out, but count towards the length of 1.
    pub of_pages: Vec<Vector>,
    /// Whether each page is a list of other pages, as a tag's page or an archive is.
    pub is_list: Vec<bool>,
    /// The feature of each dimension, in order.
    pub features: Vec<Feature>,
}

/// How often a page has each word, and each link.
type Counts = [Vec<(Feature, f32)>; 2];

pub fn build(group: &Group) -> Result<Vectors> {
    let (spool, frequencies) = (Spool::new()?, Mutex::new(HashMap::<Feature, u32>::default()));
    let count_job = |numbers: &[u32]| {
        let mut splitter = group.splitter();
        let count_page = |&number: &u32| {
            let page = &group.corpus.pages[number as usize];
            let Gist { content, is_list } = group.gists.get(page)?;
            // A page counts as linking to itself, which makes it like the pages that link to it.
            let targets = group.gists.links(page, &content)?.into_iter().chain([number]);
            let link = |target: u32| xxh3_64_with_seed(group.corpus.pages[target as usize].url().as_bytes(), 1);
            let links: HashMap<_, _> = targets.map(|target| (link(target), 1.0)).collect();
            let counts: Counts = [count_words(page, &content, is_list, &mut splitter), links].map(Vec::from_iter);
            let stored = spool.save(&counts)?;
            let mut frequencies = frequencies.lock().expect("no thread panicked");
            counts.iter().flatten().for_each(|&(feature, _)| *frequencies.entry(feature).or_default() += 1);
            Ok((stored, is_list))
        };
        numbers.iter().map(count_page).collect::<Result<Vec<_>>>()
    };
    let counted = group.pages.par_chunks(PAGES_PER_JOB).map(count_job).collect::<Result<Vec<_>>>()?;
    let (counts, is_list): (Vec<Stored>, _) = counted.into_iter().flatten().unzip();

    let mut frequencies = frequencies.into_inner().expect("no thread panicked");
    frequencies.retain(|_, pages| *pages > 1);
    let mut features: Vec<Feature> = frequencies.keys().copied().collect();
    features.par_sort_unstable();
    let idf = |pages: usize| libm::powf(libm::logf((counts.len() + 1) as f32 / pages as f32), IDF_EXPONENT);
    let idfs: Vec<f32> = (1..=counts.len()).map(idf).collect();
    let weigh = |stored| {
        let [mut words, mut links]: Counts = spool.load(stored)?;
        links.retain(|(feature, _)| frequencies.contains_key(feature));
        for (part, most, length) in [(&mut words, MAX_WORDS, 1.0), (&mut links, MAX_LINKS, LINKS_LENGTH)] {
            for (feature, weight) in part.iter_mut() {
                let pages = frequencies.get(feature).map_or(1, |&pages| pages as usize);
                let tf = if *weight > 1.0 { 1.0 + libm::logf(*weight) } else { *weight };
                *weight = tf * idfs[pages - 1];
            }
            keep_heaviest(part, usize::MAX);
            // Words that no other page has take no room from those that can match.
            let last = part.iter().positions(|(feature, _)| frequencies.contains_key(feature)).nth(most - 1);
            part.truncate(last.map_or(usize::MAX, |last| last + 1));
            set_length(part, length);
        }
        words.append(&mut links);
        keep_heaviest(&mut words, usize::MAX);
        set_length(&mut words, 1.0);
        let numbered = |(feature, weight)| Some((features.binary_search(&feature).ok()? as u32, weight));
        Ok(words.into_iter().filter_map(numbered).collect())
    };
    Ok(Vectors { of_pages: counts.par_iter().map(weigh).collect::<Result<_>>()?, is_list, features })
}

/// Minor text is left out, as a cloud of tags would put every subject on every page. A list has little else.
fn count_words(page: &Page, content: &PageText, is_list: bool, splitter: &mut Splitter) -> HashMap<Feature, f32> {
    let counted = |paragraph: &Paragraph| {
        let is_secondary = paragraph.is_minor || matches!(paragraph.role, Role::Links | Role::Teaser | Role::Code);
        (content.text_of(paragraph), if is_secondary { SECONDARY_COUNT } else { 1.0 })
    };
    let paragraphs = content
        .paragraphs
        .iter()
        .filter(|paragraph| !paragraph.is_minor || (is_list && paragraph.role == Role::Teaser));
    let mut counts = HashMap::default();
    for (text, count) in paragraphs.map(counted).chain([(page.own_title(), TITLE_COUNT)]) {
        for word in splitter.split(text) {
            *counts.entry(word.feature).or_default() += if word.is_whole { count } else { count / 2.0 };
        }
    }
    counts
}
