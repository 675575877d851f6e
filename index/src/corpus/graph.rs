//! Resolves the links between the pages.

use super::Page;
use super::locator::Locator;
use super::repetition::{Repetition, Spread};
use crate::storage::spool::Spool;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Deserialize;
use std::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64;

/// Anchor texts are counted in this many maps, so that threads seldom wait for one another.
const SHARDS: usize = 256;

pub struct Graph {
    /// For each page, the other pages that it links to, once each.
    pub targets: Vec<Box<[u32]>>,
    /// In order.
    pub anchor_texts: Vec<AnchorText>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct AnchorText {
    pub target: u32,
    pub text: Box<str>,
    /// How many pages use it.
    pub pages: u32,
}

/// Reads an encoded [`findling_document::Link`] without copying it.
#[derive(Deserialize)]
pub struct Link<'a> {
    pub target: &'a str,
    #[serde(borrow)]
    texts: Vec<LinkText<'a>>,
}

#[derive(Deserialize)]
struct LinkText<'a> {
    text: &'a str,
    paragraph: u64,
}

/// Gives `visit` each link of a page.
pub fn for_each_link(page: &Page, spool: &Spool, visit: impl FnMut(Link)) -> Result<()> {
    postcard::from_bytes::<Vec<Link>>(&spool.get(&page.links)?)?.into_iter().for_each(visit);
    Ok(())
}

impl Link<'_> {
    /// Whether it stands in a paragraph with one of these fingerprints.
    pub fn stands_in(&self, paragraphs: &HashSet<u64>) -> bool {
        self.texts.iter().any(|text| paragraphs.contains(&text.paragraph))
    }
}

impl Graph {
    pub fn read(pages: &[Page], locator: &Locator, repetition: &Repetition, spool: &Spool) -> Result<Self> {
        let shards: [Mutex<HashMap<(u32, u64), AnchorText>>; SHARDS] = std::array::from_fn(|_| Mutex::default());
        let count = |target: u32, text: &str| {
            let mut shard = shards[target as usize % SHARDS].lock().expect("no thread panicked");
            let unused = || AnchorText { target, text: text.into(), pages: 0 };
            shard.entry((target, xxh3_64(text.as_bytes()))).or_insert_with(unused).pages += 1;
        };
        let resolve = |(number, page): (usize, &Page)| {
            let (mut targets, table) = (Vec::new(), repetition.table_for(page));
            let is_template = |paragraph: u64| {
                table.and_then(|table| table.get(&paragraph)).is_some_and(|repeated| repeated.spread >= Spread::Common)
            };
            for_each_link(page, spool, |link| {
                let Some(target) = locator.find(link.target).filter(|&target| target as usize != number) else {
                    return;
                };
                targets.push(target);
                // "Next" and "Home" say nothing about their target.
                let telling = link.texts.into_iter().filter(|text| !is_template(text.paragraph));
                telling.for_each(|LinkText { text, .. }| count(target, text));
            })?;
            targets.sort_unstable();
            targets.dedup();
            Ok(targets.into_boxed_slice())
        };

        let targets = pages.par_iter().enumerate().map(resolve).collect::<Result<_>>()?;
        let shards = shards.into_iter().map(|shard| shard.into_inner().expect("no thread panicked"));
        let mut anchor_texts: Vec<_> = shards.flat_map(HashMap::into_values).collect();
        anchor_texts.par_sort_unstable();
        Ok(Self { targets, anchor_texts })
    }
}
