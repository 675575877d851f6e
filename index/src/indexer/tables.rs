//! Lays the encoded terms out as the blocks of the lexicon.

use super::aliases;
use super::encode::{Positions, Term};
use super::{Blocks, KeyedBlock, keyed};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::bundle::lexicon::TermRow;
use findling_core::bundle::table::{self, Row};
use findling_core::text::variants::VARIANT_MARK;
use rayon::prelude::*;

/// The lexicon is laid out this many keys at a time, so that few postings are in memory at once.
const KEYS_PER_BATCH: usize = 2048;

/// A form, and the index of a term that has it.
pub type Form<'a> = (&'a str, usize);

/// Without those that a term is only a variant of.
pub fn sorted_forms(terms: &[Term]) -> Vec<Form<'_>> {
    let mut forms: Vec<Form> = terms
        .iter()
        .enumerate()
        .flat_map(|(index, term)| term.forms.iter().map(move |form| (form.as_str(), index)))
        .filter(|(form, _)| !form.starts_with(VARIANT_MARK))
        .collect();
    forms.par_sort_unstable();
    forms.dedup();
    forms
}

/// Cuts sorted rows into leaves and encodes them.
pub fn seal(rows: &[Row], spool: &Spool) -> Result<Blocks> {
    let leaves = table::cut_leaves(rows);
    let blocks: Vec<_> = leaves.par_iter().map(|(key, rows)| table::seal_leaf(key, rows)).collect();
    keyed(leaves.into_iter().map(|(key, _)| key), &blocks, spool)
}

/// Why the lexicon has an entry for a key. Each holds the index of a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    IsTerm(usize),
    IsAliasOf(usize),
}

/// `special` are rows whose keys sort before all terms.
pub fn lexicon(special: Vec<Row>, terms: &[Term], forms: &[Form], spool: &Spool) -> Result<Blocks> {
    let aliases = aliases::all(terms, forms);
    let aliases = aliases.iter().map(|alias| (&*alias.key, Reason::IsAliasOf(alias.term)));
    let mut keys: Vec<_> = terms
        .iter()
        .enumerate()
        .map(|(index, term)| (term.key.as_str(), Reason::IsTerm(index)))
        .chain(aliases)
        .collect();
    keys.par_sort();
    keys.dedup();
    let entries: Vec<_> = keys.chunk_by(|a, b| a.0 == b.0).collect();

    let row = |entry: &&[(&str, Reason)]| {
        let alias = |&(_, reason): &(_, Reason)| match reason {
            Reason::IsAliasOf(term) => Some(terms[term].key.as_str()),
            Reason::IsTerm(_) => None,
        };
        let ((key, first), aliases) = (entry[0], entry.iter().filter_map(alias).collect::<Vec<_>>());
        let row = TermRow { key, aliases: &aliases, ..TermRow::default() };
        let Reason::IsTerm(index) = first else { return Ok(row.encode()) };
        let term = &terms[index];
        let inline_positions = if let Positions::Inline(stored) = &term.positions { &*spool.get(stored)? } else { &[] };
        Ok(TermRow {
            forms: if term.spellings.is_empty() { &term.forms } else { &term.spellings },
            postings: &spool.get(&term.postings)?,
            inline_positions,
            word_probability: term.word_probability,
            ..row
        }
        .encode())
    };
    let batches = entries
        .par_chunks(KEYS_PER_BATCH)
        .map(|batch| seal(&batch.iter().map(row).collect::<Result<Vec<_>>>()?, spool));
    let mut blocks = seal(&special, spool)?;
    blocks.extend(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(blocks)
}

pub fn positions(terms: &[Term]) -> Blocks {
    let block = |term: &Term| match &term.positions {
        Positions::Block(block) => Some(KeyedBlock { key: term.key.clone().into(), bytes: block.clone() }),
        Positions::Inline(_) | Positions::Chunks(_) => None,
    };
    terms.iter().filter_map(block).collect()
}

/// Takes the chunks out of the terms, and puts those of the prefixes after them.
pub fn chunks(terms: &mut [Term], of_prefixes: Blocks) -> Blocks {
    let mut chunks: Blocks = terms.iter_mut().flat_map(|term| std::mem::take(&mut term.chunks)).collect();
    for term in terms {
        if let Positions::Chunks(positions) = &mut term.positions {
            chunks.extend(std::mem::take(positions));
        }
    }
    chunks.extend(of_prefixes);
    chunks
}
