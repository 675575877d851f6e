//! Compares pages with one another, for the settings `similar` and `topics`. Each language is compared within itself, so
//! that its common words are known as such, and its topics are named in it.
//!
//! `vectors` describes each page, and `neighbours` finds the nearest. From those, `hits` picks the similar pages, and
//! `topics` clusters the pages, which `names` then names.

mod hits;
mod kmeans;
mod names;
mod neighbours;
mod shorten;
mod sparse;
mod topics;
mod vectors;
mod words;

use super::rows::languages::written_language;
use super::rows::topics::{TopicCount, Topics};
use super::{Blocks, IndexOptions, chinese};
use crate::corpus::{Corpus, Gists, Page};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::Progress;
use findling_core::text::{Analyzer, Language, primary_subtag};
use foldhash::HashSet;
use sparse::Vector;
use std::collections::BTreeMap;
use vectors::Vectors;
use words::Splitter;

/// What a page's cosine is multiplied by if it is a list, a view of another page, or in another language.
const LOW_MERIT: f32 = 0.2;

#[derive(Default)]
pub struct Compared {
    /// The leaves of [`crate::similar`]'s tree.
    pub similar: Blocks,
    pub topics: Topics,
}

/// The pages of one language, without copies and older versions.
struct Group<'a> {
    corpus: &'a Corpus,
    gists: &'a Gists<'a>,
    analyzer: &'a Analyzer,
    chinese: &'a chinese::Words,
    language: &'a str,
    /// Their numbers. The other modules name a page by its place in this list.
    pages: Vec<u32>,
}

impl<'a> Group<'a> {
    fn page(&self, at: usize) -> &'a Page {
        &self.corpus.pages[self.pages[at] as usize]
    }

    fn splitter(&self) -> Splitter<'a> {
        Splitter::new(self.analyzer, self.chinese, Language::of_page(self.language))
    }
}

/// Where the pages of a group lie in relation to one another. Each list has an item for each page.
struct Space {
    vectors: Vectors,
    /// How fit a page is to be suggested, up to 1. The owner's boost is in it.
    merits: Vec<f32>,
    neighbours: Vec<Vector>,
    smoothed: Vec<Vector>,
}

impl Space {
    fn of(group: &Group) -> Result<Self> {
        let vectors = vectors::build(group)?;
        let merit = |(at, &is_list): (usize, &bool)| {
            let page = group.page(at);
            let is_foreign = primary_subtag(written_language(page)) != primary_subtag(group.language);
            let merit = if is_list || page.is_superseded || is_foreign { LOW_MERIT } else { 1.0 };
            (merit * page.boost().unwrap_or(1.0)).min(1.0)
        };
        let merits: Vec<f32> = vectors.is_list.iter().enumerate().map(merit).collect();
        let neighbours = neighbours::nearest(&vectors.of_pages, vectors.features.len(), &merits);
        let smoothed = neighbours::smooth(&vectors.of_pages, vectors.features.len(), &neighbours);
        Ok(Self { vectors, merits, neighbours, smoothed })
    }
}

pub fn compare(
    corpus: &Corpus,
    analyzer: &Analyzer,
    chinese: &chinese::Words,
    options: &IndexOptions,
    spool: &Spool,
    progress: Progress,
) -> Result<Compared> {
    if !options.similar && options.topics == TopicCount::Off {
        return Ok(Compared::default());
    }
    let (gists, languages) = (&Gists::of(corpus)?, by_language(corpus));
    let sizes: Vec<usize> = languages.values().map(Vec::len).collect();
    let bar = progress.bar("Comparing", sizes.iter().sum());
    let mut picked = vec![Vector::default(); corpus.pages.len()];
    let mut topics = Topics::new(corpus);
    let mut taken_names = HashSet::default();
    for ((language, pages), count) in languages.into_iter().zip(topics::shares(options.topics, &sizes)) {
        let group = Group { corpus, gists, analyzer, chinese, language, pages };
        let space = Space::of(&group)?;
        if options.similar {
            group.pages.iter().zip(hits::pick(&group, &space)).for_each(|(&page, hits)| picked[page as usize] = hits);
        }
        let found = topics::find(&group, &space, count, options.topics);
        for (places, name) in found.iter().zip(names::choose(&group, &space, &found, &mut taken_names)?) {
            places.iter().for_each(|&at| topics.of_pages[group.pages[at] as usize] = Some(topics.names.len() as u32));
            topics.names.push(name);
        }
        bar.inc(group.pages.len() as u64);
    }
    for member in &corpus.groups {
        topics.of_pages[member.page as usize] = topics.of_pages[member.leader as usize];
    }
    let similar = if options.similar { hits::leaves(corpus, gists, &picked, spool)? } else { Vec::new() };
    Ok(Compared { similar, topics })
}

/// The pages of each group. One that is alone in its language joins the other kind of Chinese, or else the largest group.
fn by_language(corpus: &Corpus) -> BTreeMap<&str, Vec<u32>> {
    let members: HashSet<u32> = corpus.groups.iter().map(|member| member.page).collect();
    let mut groups: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for (page, number) in corpus.pages.iter().zip(0..).filter(|(_, number)| !members.contains(number)) {
        groups.entry(written_language(page)).or_default().push(number);
    }
    let alone: Vec<(&str, u32)> =
        groups.iter().filter(|(_, pages)| pages.len() == 1).map(|(&it, pages)| (it, pages[0])).collect();
    let sizes: Vec<(&str, usize)> = groups.iter().map(|(&language, pages)| (language, pages.len())).collect();
    for (own, page) in alone {
        let fitness = |&&(language, size): &&(&str, usize)| {
            (size > 1, size > 1 && primary_subtag(language) == primary_subtag(own), size)
        };
        if let Some(&(other, _)) = sizes.iter().max_by_key(fitness).filter(|(other, _)| *other != own) {
            groups.remove(own);
            groups.entry(other).or_default().push(page);
        }
    }
    groups
}
