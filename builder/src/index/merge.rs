//! Merges the sorted runs, and encodes each term's postings and positions.

use super::invert::{Record, Run, RunTerm};
use super::weights::Weigher;
use crate::progress::Progress;
use crate::spool::{Spool, Stored};
use anyhow::Result;
use findling_core::bundle::postings::{self, Posting};
use findling_core::bundle::{lexicon, positions};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::Range;

const BATCH_BYTES: usize = 4 << 20;
/// Longer lists of positions get a block of their own, which a search for one word does not fetch.
const MAX_INLINE_POSITIONS: usize = 600;

pub struct Term {
    pub key: String,
    /// The most frequent first.
    pub forms: Vec<String>,
    pub wordness: f32,
    pub pages: usize,
    pub postings: Stored,
    pub positions: Positions,
}

pub enum Positions {
    Inline(Stored),
    Block(Stored),
}

/// Gives `visit` all terms in order, some megabytes at a time, each as its parts from the runs.
pub fn for_each_batch(
    runs: &[Run],
    spool: &Spool,
    mut visit: impl FnMut(Vec<Vec<RunTerm>>, usize) -> Result<()>,
) -> Result<()> {
    let mut readers: Vec<_> = runs.iter().map(|run| (run.iter(), VecDeque::<RunTerm>::new())).collect();
    let (mut batch, mut bytes) = (Vec::new(), 0);
    loop {
        for (pieces, loaded) in readers.iter_mut().filter(|(_, loaded)| loaded.is_empty()) {
            if let Some(piece) = pieces.next() {
                *loaded = spool.load(piece)?;
                bytes += piece.len();
            }
        }
        let least = readers.iter().enumerate().filter_map(|(run, (_, loaded))| Some((&loaded.front()?.key, run))).min();
        let Some(first) = least.map(|(_, run)| run).and_then(|run| readers[run].1.pop_front()) else {
            return visit(batch, bytes);
        };
        let mut parts = vec![first];
        for (_, loaded) in &mut readers {
            parts.extend(loaded.pop_front_if(|term| term.key == parts[0].key));
        }
        batch.push(parts);
        if bytes >= BATCH_BYTES {
            visit(std::mem::take(&mut batch), std::mem::take(&mut bytes))?;
        }
    }
}

pub fn encode_terms(runs: &[Run], weigher: &Weigher, spool: &Spool, progress: Progress) -> Result<Vec<Term>> {
    let bar = progress.bar("Encoding", runs.iter().flatten().map(Stored::len).sum());
    let mut terms = Vec::new();
    for_each_batch(runs, spool, |batch, bytes| {
        terms.extend(batch.into_par_iter().map(|parts| encode(parts, weigher, spool)).collect::<Result<Vec<_>>>()?);
        bar.inc(bytes as u64);
        Ok(())
    })?;
    Ok(terms)
}

/// A term's records in the order of their pages, each with its part and its range in `positions`.
pub fn read_records(parts: &[RunTerm], positions: &mut Vec<u32>) -> Result<Vec<(Record, usize, Range<usize>)>> {
    let mut records = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let mut list = part.list.as_slice();
        while !list.is_empty() {
            let start = positions.len();
            records.push((Record::read(&mut list, positions)?, index, start..positions.len()));
        }
    }
    records.sort_by_key(|(record, ..)| record.page);
    Ok(records)
}

fn encode(mut parts: Vec<RunTerm>, weigher: &Weigher, spool: &Spool) -> Result<Term> {
    let mut forms: Vec<(&str, u64)> = Vec::new();
    for (form, count) in parts.iter().flat_map(|part| &part.forms) {
        match forms.iter_mut().find(|(known, _)| known == form) {
            Some((_, total)) => *total += count,
            None => forms.push((form, *count)),
        }
    }
    forms.sort_unstable_by(|a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    let rank = |(form, _): &(String, u64)| forms.iter().position(|(known, _)| known == form).unwrap_or(0) as u16;
    let form_ranks: Vec<Vec<u16>> = parts.iter().map(|part| part.forms.iter().map(rank).collect()).collect();

    let mut all_positions = Vec::new();
    let records = read_records(&parts, &mut all_positions)?;
    let posting = |(record, part, _): &(Record, usize, _)| Posting {
        page: record.page,
        weight: weigher.weight(record, records.len()),
        place: record.place(),
        line: record.line,
        form: form_ranks[*part][usize::from(record.form)],
        passage: record.passage,
    };
    let postings = postings::write(&records.iter().map(posting).collect::<Vec<_>>());
    let positions = positions::write(records.iter().map(|(_, _, range)| &all_positions[range.clone()]));

    let occurrences: u64 = forms.iter().map(|(_, count)| count).sum();
    let wordness = parts.iter().map(|part| part.wordness).sum::<u64>() as f32 / (100 * occurrences) as f32;
    let forms = forms.into_iter().map(|(form, _)| form.into()).collect();
    let key = std::mem::take(&mut parts[0].key);
    let positions = if positions.len() <= MAX_INLINE_POSITIONS {
        Positions::Inline(spool.put(&positions)?)
    } else {
        Positions::Block(spool.put(&lexicon::seal_list(key.as_bytes(), &positions))?)
    };
    Ok(Term { key, forms, wordness, pages: records.len(), postings: spool.put(&postings)?, positions })
}
