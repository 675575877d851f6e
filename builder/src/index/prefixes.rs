//! Merges the postings of each *wide* prefix, such as `s` or `con`, ahead of time. A reader types
//! through such prefixes in every word, and could not afford to fetch all their terms.

use super::encode::{Positions, Term};
use super::tables::Form;
use super::{Blocks, lists};
use crate::spool::Spool;
use anyhow::Result;
use findling_core::bundle::lexicon;
use findling_core::bundle::long_lists::{self, Content};
use findling_core::bundle::postings::{self, Posting, round_weight};
use findling_core::text::{Class, class};
use rayon::prelude::*;

/// A prefix is wide when its terms take more than this beside the largest of them, which a merged
/// list would cost anyway. On a very large site it grows with the pages, or nearly all prefixes would be wide.
const MAX_EXTRA_BYTES: usize = 16_000;
const PAGES_PER_EXTRA_BYTE: usize = 16;

/// Returns the lists, and the chunks of the long ones.
pub fn merge_wide_prefixes(terms: &[Term], forms: &[Form], pages: usize, spool: &Spool) -> Result<(Blocks, Blocks)> {
    let mut wide = Vec::new();
    find_wide(terms, forms, 0, MAX_EXTRA_BYTES.max(pages / PAGES_PER_EXTRA_BYTE), &mut wide);
    let merge = |best: &mut Vec<Option<Posting>>, (prefix, members): (&str, Vec<usize>)| {
        for term in members.into_iter().map(|index| &terms[index]) {
            let factor = lexicon::completion_factor(prefix.as_bytes(), &term.forms);
            lists::for_each_posting(&term.postings, &term.chunks, spool, |posting| {
                let posting = Posting { weight: round_weight(posting.weight * factor), form: 0, ..posting };
                let best = &mut best[posting.page as usize];
                *best = Some(best.map_or(posting, |other| lexicon::stronger(other, posting)));
            })?;
        }
        let merged: Vec<Posting> = best.iter_mut().filter_map(Option::take).collect();
        let cut = long_lists::cut(&merged, pages);
        let chunks =
            lists::seal_chunks(&cut, Content::PrefixPostings, prefix, |range| postings::write(&merged[range]), spool)?;
        Ok(((prefix.into(), spool.put(&lexicon::seal_list(prefix.as_bytes(), &cut.front))?), chunks))
    };
    let (lists, chunks): (Blocks, Vec<Blocks>) =
        wide.into_par_iter().map_init(|| vec![None; pages], merge).collect::<Result<_>>()?;
    Ok((lists, chunks.into_iter().flatten().collect()))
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
            wide.push((&group[0].0[..length], members));
            find_wide(terms, group, length, max_extra, wide);
        }
    }
}

fn size_in_lexicon(term: &Term) -> usize {
    let inline = if let Positions::Inline(stored) = &term.positions { stored.len() } else { 0 };
    8 * term.forms.len() + term.postings.len() + inline
}
