//! Reads back what a bundle holds.

use crate::evaluate::name_in;
use crate::search::Bundle;
use anyhow::{Context, Result};
use findling_core::Request;
use findling_core::bundle::lexicon::Term;
use findling_core::bundle::long_lists::{BUCKET_PAGES, ChampionList, ChunkKind};
use findling_core::bundle::passages::{Passage, split_url};
use findling_core::bundle::{Address, Section, keys, positions, postings};

pub struct Overview {
    pub pages: u32,
    /// Each with its count of pages.
    pub languages: Vec<(String, u32)>,
    /// Each section's label and bytes.
    pub sections: Vec<(&'static str, u64)>,
    pub terms: u64,
    pub postings: u64,
    pub positions: u64,
    /// What the postings and positions take in gamma codes.
    pub coded_bytes: u64,
    /// The PageRank, URL and title of the highest pages.
    pub top: Vec<(f32, String, String)>,
}

impl Overview {
    /// With four bytes for each page number, weight and position.
    pub fn plain_bytes(&self) -> u64 {
        8 * self.postings + 4 * self.positions
    }

    fn count(&mut self, coded_postings: &[u8], coded_positions: &[u8]) {
        let (list, mut places) = (postings::read(coded_postings), Vec::new());
        positions::read(coded_positions, &list, &mut places);
        self.postings += list.len() as u64;
        self.positions += places.len() as u64;
        self.coded_bytes += (coded_postings.len() + coded_positions.len()) as u64;
    }
}

pub fn overview(bundle: &mut Bundle) -> Result<Overview> {
    let site = bundle.site().clone();
    let count = |language: String| {
        Ok((
            language.clone(),
            bundle.search(&Request { language: Some(language), limit: 0, ..Request::new("") })?.total,
        ))
    };
    let languages = site.languages.into_iter().map(count).collect::<Result<_>>()?;
    let size = |blocks: &[Address]| blocks.iter().map(|block| u64::from(block.length)).sum();
    let mut overview = Overview {
        pages: site.pages,
        languages,
        sections: bundle
            .blocks()?
            .iter()
            .filter(|(section, blocks)| *section != Section::Similar || !blocks.is_empty())
            .map(|(section, blocks)| (section.layout().label, size(blocks)))
            .collect(),
        terms: 0,
        postings: 0,
        positions: 0,
        coded_bytes: 0,
        top: Vec::new(),
    };

    // By first byte, so that a large index is never in memory as a whole. Terms start with no control byte.
    for first in b' '..u8::MAX {
        let terms = bundle.read(|head, cache| {
            let terms = head
                .lexicon()
                .table()
                .with_prefix(cache, &[first])
                .into_iter()
                .filter_map(Term::read)
                .filter(|term| term.pages() > 0);
            let with_positions =
                |term: Term| (head.lexicon().positions(cache, term.key()).and_then(|block| cache.bits(&block)), term);
            terms.map(with_positions).collect::<Vec<_>>()
        })?;
        for (outside, term) in terms {
            overview.terms += 1;
            let Some(long) = ChampionList::read(term.postings()) else {
                overview.count(term.postings(), outside.as_deref().map_or(term.inline_positions(), |bytes| bytes));
                continue;
            };
            for number in 0..=long.chunk_of(site.pages / BUCKET_PAGES) {
                let chunk = |kind| bundle.read(|head, cache| head.lexicon().chunk(cache, kind, term.key(), number));
                if let Some((list, coded_positions)) = chunk(ChunkKind::Postings)?.zip(chunk(ChunkKind::Positions)?) {
                    overview.count(&list, &coded_positions);
                }
            }
        }
    }

    let column = bundle
        .read(|head, cache| head.appendix().get(cache, &[keys::PAGERANK]))?
        .context("the bundle has no PageRank")?;
    let mut ranks: Vec<(f32, u32)> =
        (0..site.pages).map(|page| (f32::from_bits(keys::read_column(column.bits(), page)), page)).collect();
    ranks.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(rank, page) in ranks.iter().take(10) {
        let Passage { url, title, .. } = passage(bundle, page, 0)?;
        overview.top.push((rank, split_url(&url).0.into(), title));
    }
    Ok(overview)
}

/// The passage, or the last one of the page if it has fewer.
fn passage(bundle: &mut Bundle, page: u32, number: u32) -> Result<Passage> {
    let found = bundle.read(|head, cache| head.passages().get(cache, page, number))?;
    found.map(|passage| passage.clone()).context("the bundle lacks a page's text")
}

/// The passages of the page at `url`, if the bundle has it.
pub fn page(bundle: &mut Bundle, url: &str) -> Result<Option<Vec<Passage>>> {
    for page in 0..bundle.site().pages {
        let first = passage(bundle, page, 0)?;
        if name_in(bundle, split_url(&first.url).0) == name_in(bundle, url) {
            let numbers = 0..=passage(bundle, page, u32::MAX)?.number;
            return numbers.map(|number| passage(bundle, page, number).map(Some)).collect();
        }
    }
    Ok(None)
}
