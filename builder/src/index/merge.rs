//! Merges the sorted runs.

use super::invert::{Record, Run, RunTerm};
use crate::spool::{Spool, Stored};
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BATCH_BYTES: usize = 2 << 20;

/// Terms in order, each as its parts from the runs.
type Batch = Vec<Vec<RunTerm>>;

struct Reader<'a> {
    pieces: std::slice::Iter<'a, Stored>,
    loaded: std::vec::IntoIter<RunTerm>,
}

struct Merger<'a> {
    spool: &'a Spool,
    readers: Vec<Reader<'a>>,
    /// The next key of each run that has one, taken out of its term, and the run's index.
    next_keys: BinaryHeap<Reverse<(String, usize)>>,
    /// The bytes read since the last batch.
    bytes: usize,
}

impl Merger<'_> {
    fn queue_next_key(&mut self, run: usize) -> Result<()> {
        let Reader { pieces, loaded } = &mut self.readers[run];
        if loaded.len() == 0
            && let Some(piece) = pieces.next()
        {
            *loaded = self.spool.load::<Vec<RunTerm>>(piece)?.into_iter();
            self.bytes += piece.len();
        }
        let key = loaded.as_mut_slice().first_mut().map(|term| std::mem::take(&mut term.key));
        self.next_keys.extend(key.map(|key| Reverse((key, run))));
        Ok(())
    }

    /// The next terms, and the bytes that were read for them. After the last term, there are none.
    fn next_batch(&mut self) -> Result<(Batch, usize)> {
        let mut batch: Batch = Vec::new();
        while let Some(Reverse((key, _))) = self.next_keys.peek() {
            if batch.last().is_none_or(|parts| parts[0].key != *key) {
                if self.bytes >= BATCH_BYTES && !batch.is_empty() {
                    break;
                }
                batch.push(Vec::new());
            }
            let Reverse((key, run)) = self.next_keys.pop().expect("it was just seen");
            let term = self.readers[run].loaded.next().expect("its key was queued");
            batch.last_mut().expect("a term was started").push(RunTerm { key, ..term });
            self.queue_next_key(run)?;
        }
        Ok((batch, std::mem::take(&mut self.bytes)))
    }
}

/// Gives `visit` all terms in order, some megabytes at a time, and reads on meanwhile.
pub fn for_each_batch(
    runs: &[Run],
    spool: &Spool,
    mut visit: impl FnMut(Batch, usize) -> Result<()> + Send,
) -> Result<()> {
    let readers = runs.iter().map(|run| Reader { pieces: run.iter(), loaded: Default::default() }).collect();
    let mut merger = Merger { spool, readers, next_keys: BinaryHeap::new(), bytes: 0 };
    (0..runs.len()).try_for_each(|run| merger.queue_next_key(run))?;
    let (mut batch, mut bytes) = merger.next_batch()?;
    while !batch.is_empty() {
        let (next, visited) = rayon::join(|| merger.next_batch(), || visit(batch, bytes));
        (batch, bytes) = visited.and(next)?;
    }
    Ok(())
}

/// A term's records in the order of their pages, each with its part and its encoded positions.
pub fn read_records(parts: &[RunTerm]) -> Vec<(Record, u32, &[u8])> {
    let mut records = Vec::with_capacity(parts.iter().map(|part| part.pages).sum());
    for (index, part) in (0..).zip(parts) {
        let mut list = part.list.as_slice();
        while let Some((record, positions)) = Record::read(&mut list) {
            records.push((record, index, positions));
        }
    }
    records.sort_by_key(|(record, ..)| record.page);
    records
}
