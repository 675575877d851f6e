//! Merges the postings of each *wide* prefix, such as `s` or `con`, ahead of time. A reader types
//! through such prefixes in every word, and could not afford to fetch all their terms.

use super::encode::{Positions, Term};
use super::tables::Form;
use super::{Blocks, KeyedBlock, lists, workers};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::bundle::long_lists::{self, ChunkKind};
use findling_core::bundle::postings::{Posting, round_weight};
use findling_core::bundle::{lexicon, summary};
use findling_core::text::variants::{MIN_HEAD_LETTERS, REVERSED_MARK};
use findling_core::text::{Class, class};
use itertools::Itertools;

/// Fetching a prefix's terms one by one costs their sizes added up. A merged list would cost about as much as the largest of
/// them. The prefix is wide if the difference is over this. On a very large site the limit grows with the pages, or nearly
/// all prefixes would be wide.
const MAX_EXTRA_BYTES: usize = 16_000;
const PAGES_PER_EXTRA_BYTE: usize = 16;
/// What all threads together may hold. Each needs two postings for every page.
const MEMORY_BYTES: usize = 160 << 20;

/// Returns the merged lists, and the chunks of those that are long.
pub fn merge_wide_prefixes(terms: &[Term], forms: &[Form], pages: usize, spool: &Spool) -> Result<(Blocks, Blocks)> {
    let mut wide = Vec::new();
    find_wide(terms, forms, 0, MAX_EXTRA_BYTES.max(pages / PAGES_PER_EXTRA_BYTE), &mut wide);
    let merge = |best: &mut Best, prefix: &str, members: &[usize]| -> Result<_> {
        for term in members.iter().map(|&index| &terms[index]) {
            let factor = lexicon::completion_factor(prefix.as_bytes(), &term.forms);
            lists::for_each_posting(&term.postings, &term.chunks, spool, |posting| {
                best.offer(Posting { weight: round_weight(posting.weight * factor), form: 0, ..posting });
            })?;
        }
        let merged = best.take();
        let split = long_lists::split(&merged, pages);
        let chunks = lists::seal_chunks(
            &split,
            ChunkKind::PrefixPostings,
            prefix,
            |range| long_lists::write_chunk(&merged[range]),
            spool,
        )?;
        let bytes = spool.put(&lexicon::seal_list(prefix.as_bytes(), &split.inline))?;
        Ok((KeyedBlock { key: prefix.into(), bytes }, chunks))
    };
    let workers = (MEMORY_BYTES / (2 * size_of::<Posting>() * pages)).max(2);
    let merged = workers::share(wide.len(), workers, |jobs| {
        let mut best = Best { postings: vec![Posting::default(); pages], is_set: vec![0; pages.div_ceil(64)] };
        jobs.map(|job| Ok((job, merge(&mut best, wide[job].0, &wide[job].1)?))).collect()
    })?;
    let (lists, chunks): (Blocks, Vec<Blocks>) = merged.into_iter().unzip();
    Ok((lists, chunks.into_iter().flatten().collect()))
}

/// For a lexicon-only bundle: a [summary] of each wide prefix.
pub fn summarise_wide_prefixes(terms: &[Term], forms: &[Form], spool: &Spool) -> Result<Blocks> {
    let mut wide = Vec::new();
    find_wide(terms, forms, 0, MAX_EXTRA_BYTES, &mut wide);
    let summarise = |(prefix, members): (&str, Vec<usize>)| {
        let members = members.into_iter().map(|index| &terms[index]);
        let commonest: Vec<&Term> = members.k_largest_by_key(summary::MAX_COMPLETIONS, |term| term.pages).collect();
        let bytes = summary::of_prefix(commonest[0].pages, &Vec::from_iter(commonest.iter().map(|term| &*term.key)));
        Ok(KeyedBlock { key: prefix.into(), bytes: spool.put(&lexicon::seal_list(prefix.as_bytes(), &bytes))? })
    };
    wide.into_iter().map(summarise).collect()
}

/// The strongest posting so far for each page.
struct Best {
    postings: Vec<Posting>,
    /// A bit for each page, so that a rare prefix does not cost a look at all of them.
    is_set: Vec<u64>,
}

impl Best {
    #[inline]
    fn offer(&mut self, posting: Posting) {
        let page = posting.page as usize;
        let (best, word, bit) = (&mut self.postings[page], &mut self.is_set[page / 64], 1 << (page % 64));
        *best = if *word & bit == 0 { posting } else { lexicon::stronger(*best, posting) };
        *word |= bit;
    }

    fn take(&mut self) -> Vec<Posting> {
        let mut taken = Vec::with_capacity(self.is_set.iter().map(|word| word.count_ones() as usize).sum());
        for (word, postings) in self.is_set.iter_mut().zip(self.postings.chunks(64)) {
            while *word != 0 {
                taken.push(postings[word.trailing_zeros() as usize]);
                *word &= *word - 1;
            }
        }
        taken
    }
}

/// Finds the wide prefixes among `forms`, which share their first `shared` bytes, with their terms.
fn find_wide<'a>(
    terms: &[Term],
    forms: &[Form<'a>],
    shared: usize,
    max_extra: usize,
    wide: &mut Vec<(&'a str, Vec<usize>)>,
) {
    let next_char = |form: &Form| form.0[shared..].chars().next();
    for group in forms.chunk_by(|a, b| next_char(a) == next_char(b)) {
        // Chinese is not searched by prefix.
        let Some(c) = next_char(&group[0]).filter(|&c| class(c) != Class::Unspaced) else { continue };
        let mut members: Vec<usize> = group.iter().map(|&(_, term)| term).collect();
        members.sort_unstable();
        members.dedup();
        let sizes = || members.iter().map(|&index| size_in_lexicon(&terms[index]));
        let largest = sizes().max().unwrap_or(0);
        // Each long list would have a search fetch chunks of its own.
        let long_lists = members.iter().filter(|&&index| !terms[index].chunks.is_empty()).count();
        if sizes().sum::<usize>() - largest > max_extra.max(largest / 2) || long_lists > 1 {
            let length = shared + c.len_utf8();
            let prefix = &group[0].0[..length];
            // No search asks for the compounds that end in one or two letters.
            if prefix.strip_prefix(REVERSED_MARK).is_none_or(|head| head.len() >= MIN_HEAD_LETTERS) {
                wide.push((prefix, members));
            }
            find_wide(terms, group, length, max_extra, wide);
        }
    }
}

fn size_in_lexicon(term: &Term) -> usize {
    let inline = if let Positions::Inline(stored) = &term.positions { stored.len() } else { 0 };
    8 * term.forms.len() + term.postings.len() + inline
}
