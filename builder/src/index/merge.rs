//! Merges the sorted runs.

use super::invert::{Record, Run, RunTerm};
use crate::spool::Spool;
use anyhow::Result;
use std::collections::VecDeque;
use std::ops::Range;

const BATCH_BYTES: usize = 4 << 20;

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
