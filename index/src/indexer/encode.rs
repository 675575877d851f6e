//! Weighs and encodes each term's postings and positions.

use super::invert::{Run, RunTerm, read_positions};
use super::merge::{MergedPosting, for_each_batch, read_records};
use super::weights::Weigher;
use super::{Blocks, lists};
use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use findling_common::Progress;
use findling_core::bundle::long_lists::{self, ChunkKind};
use findling_core::bundle::postings::Posting;
use findling_core::bundle::{lexicon, positions, summary};
use findling_core::text::without_accents;
use rayon::prelude::*;
use std::ops::Range;

/// Longer lists of positions get a block of their own, which a search for one word does not fetch.
const MAX_INLINE_POSITIONS: usize = 600;

pub struct Term {
    pub key: String,
    /// The most frequent first.
    pub forms: Vec<String>,
    /// The same with their accents. Empty if none has any.
    pub spellings: Vec<String>,
    pub word_probability: f32,
    pub pages: usize,
    /// A short list, or the champion list of a long one.
    pub postings: Stored,
    pub chunks: Blocks,
    pub positions: Positions,
}

pub enum Positions {
    Inline(Stored),
    Block(Stored),
    Chunks(Blocks),
}

/// Without a `weigher`, each term gets only a [summary] of its pages.
pub fn encode_terms(runs: &[Run], weigher: Option<&Weigher>, spool: &Spool, progress: Progress) -> Result<Vec<Term>> {
    let bar = progress.bar("Encoding", runs.iter().flatten().map(Stored::len).sum());
    let mut terms = Vec::new();
    for_each_batch(runs, spool, |batch, bytes| {
        terms.extend(batch.into_par_iter().map(|parts| encode(parts, weigher, spool)).collect::<Result<Vec<_>>>()?);
        bar.inc(bytes as u64);
        Ok(())
    })?;
    Ok(terms)
}

fn encode(parts: Vec<RunTerm>, weigher: Option<&Weigher>, spool: &Spool) -> Result<Term> {
    let mut counted: Vec<(&str, u64)> = Vec::new();
    for (form, count) in parts.iter().flat_map(|part| &part.forms) {
        match counted.iter_mut().find(|(known, _)| known == form) {
            Some((_, total)) => *total += count,
            None => counted.push((form, *count)),
        }
    }
    counted.sort_unstable_by(|a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    let occurrences: u64 = counted.iter().map(|(_, count)| count).sum();
    let word_probability =
        parts.iter().map(|part| part.word_probability).sum::<u64>() as f32 / (100 * occurrences) as f32;
    let mut spellings: Vec<String> = counted.iter().map(|&(form, _)| form.into()).collect();
    let forms: Vec<String> = spellings.iter().map(|spelling| without_accents(spelling)).collect();
    if spellings == forms {
        spellings = Vec::new();
    }
    let pages = parts.iter().map(|part| part.pages).sum();
    let (postings, chunks, positions) = match weigher {
        Some(weigher) => encode_lists(&parts, &counted, weigher, spool)?,
        None => (spool.put(&summary::of_term(pages))?, Vec::new(), Positions::Inline(spool.put(&[])?)),
    };
    Ok(Term { key: parts[0].key.clone(), forms, spellings, word_probability, pages, postings, chunks, positions })
}

/// A term's postings, their chunks, and its positions. `forms` are in their final order.
fn encode_lists(
    parts: &[RunTerm],
    forms: &[(&str, u64)],
    weigher: &Weigher,
    spool: &Spool,
) -> Result<(Stored, Blocks, Positions)> {
    let rank = |(form, _): &(String, u64)| forms.iter().position(|(known, _)| known == form).unwrap_or(0) as u16;
    let form_ranks: Vec<Vec<u16>> = parts.iter().map(|part| part.forms.iter().map(rank).collect()).collect();

    let records = read_records(parts);
    let posting = |MergedPosting { record, part, .. }: &MergedPosting| Posting {
        page: record.page,
        weight: weigher.weight(record, records.len()),
        best_field: record.best_field,
        line_ratio: record.line_ratio,
        form: form_ranks[*part as usize][usize::from(record.form)],
        passage: record.passage,
    };
    let list: Vec<Posting> = records.iter().map(posting).collect();
    let split = long_lists::split(&list, weigher.pages());
    let write_positions = |range: Range<usize>| {
        let (mut all, mut ends) = (Vec::with_capacity(2 * range.len()), Vec::with_capacity(range.len() + 1));
        ends.push(0);
        for merged in &records[range] {
            read_positions(merged.positions, &mut all);
            ends.push(all.len());
        }
        positions::write(ends.windows(2).map(|ends| &all[ends[0]..ends[1]]))
    };

    let key = &parts[0].key;
    let chunks =
        lists::seal_chunks(&split, ChunkKind::Postings, key, |range| long_lists::write_chunk(&list[range]), spool)?;
    let positions = match chunks.is_empty().then(|| write_positions(0..list.len())) {
        Some(bytes) if bytes.len() <= MAX_INLINE_POSITIONS => Positions::Inline(spool.put(&bytes)?),
        Some(bytes) => Positions::Block(spool.put(&lexicon::seal_list(key.as_bytes(), &bytes))?),
        None => Positions::Chunks(lists::seal_chunks(&split, ChunkKind::Positions, key, write_positions, spool)?),
    };
    Ok((spool.put(&split.inline)?, chunks, positions))
}
