//! The k-way merge of the sorted runs, which brings together what each run has of a term.

use super::invert::{RawPosting, Run, RunTerm};
use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use itertools::Itertools;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const BATCH_BYTES: usize = 2 << 20;

/// Terms in order, each as its parts from the runs. The parts come in no fixed order, so nothing that is written may
/// depend on it.
type Batch = Vec<Vec<RunTerm>>;

/// The terms of one run, in order. It loads one piece at a time, and adds the piece's size to `bytes_read`.
fn read_run(run: &Run, spool: &Spool, bytes_read: &AtomicUsize) -> impl Iterator<Item = Result<RunTerm>> {
    let load = |piece: &Stored| {
        bytes_read.fetch_add(piece.len(), Relaxed);
        spool.load::<Vec<RunTerm>>(piece)
    };
    run.iter().map(load).flatten_ok()
}

/// Gives `visit` all terms in order, some megabytes at a time, with the bytes that were read for them. While it works on
/// one batch, the next is merged.
pub fn for_each_batch(
    runs: &[Run],
    spool: &Spool,
    mut visit: impl FnMut(Batch, usize) -> Result<()> + Send,
) -> Result<()> {
    let bytes_read = AtomicUsize::new(0);
    // An error sorts before all terms, so that it ends the merge at once.
    let is_before = |a: &Result<RunTerm>, b: &Result<RunTerm>| match (a, b) {
        (Ok(a), Ok(b)) => a.key < b.key,
        _ => a.is_err(),
    };
    let mut merged = runs.iter().map(|run| read_run(run, spool, &bytes_read)).kmerge_by(is_before).peekable();
    // A batch ends only between two terms. After the last term, it is empty.
    let mut next_batch = || -> Result<(Batch, usize)> {
        let mut batch = Batch::new();
        while (batch.is_empty() || bytes_read.load(Relaxed) < BATCH_BYTES)
            && let Some(first) = merged.next()
        {
            let mut parts = vec![first?];
            while let Some(part) = merged.next_if(|next| next.as_ref().is_ok_and(|next| next.key == parts[0].key)) {
                parts.push(part?);
            }
            batch.push(parts);
        }
        Ok((batch, bytes_read.swap(0, Relaxed)))
    };
    let (mut batch, mut bytes) = next_batch()?;
    while !batch.is_empty() {
        let (next, visited) = rayon::join(&mut next_batch, || visit(batch, bytes));
        (batch, bytes) = visited.and(next)?;
    }
    Ok(())
}

/// A record among those of all runs.
pub struct MergedPosting<'a> {
    pub record: RawPosting,
    /// The index of the run's part that it comes from, in whose list of forms its `form` counts.
    pub part: u32,
    /// For [`super::invert::read_positions`].
    pub positions: &'a [u8],
}

/// A term's records in the order of their pages.
pub fn read_records(parts: &[RunTerm]) -> Vec<MergedPosting<'_>> {
    let mut records = Vec::with_capacity(parts.iter().map(|part| part.pages).sum());
    for (index, part) in (0..).zip(parts) {
        let mut list = part.list.as_slice();
        while let Some((record, positions)) = RawPosting::read(&mut list) {
            records.push(MergedPosting { record, part: index, positions });
        }
    }
    records.sort_by_key(|merged| merged.record.page);
    records
}
