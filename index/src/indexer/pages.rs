//! Analyses all pages on all threads.

use super::analyse::PageAnalyser;
use super::invert::{FieldSizes, Run};
use super::rows::translations::Links;
use super::{Blocks, chinese, passages, workers};
use crate::corpus::{Corpus, Page};
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::Progress;
use findling_core::text::Analyzer;
use std::ops::Range;
use std::sync::Mutex;

/// On average.
const PAGES_PER_BATCH: u64 = 24;

pub struct Analysed {
    pub runs: Vec<Run>,
    pub sizes: Vec<FieldSizes>,
    pub passages: Blocks,
}

/// Small pages of one batch share blocks. So its ends are chosen by a hash of the URL: they depend neither on the
/// number of threads nor on how many pages come before.
fn batches(pages: &[Page]) -> Vec<Range<usize>> {
    let mut end = 0;
    let numbers = |batch: &[Page]| {
        end += batch.len();
        end - batch.len()..end
    };
    pages.split_inclusive(|page| page.url_hash() % PAGES_PER_BATCH == 0).map(numbers).collect()
}

pub fn analyse_all(
    (corpus, links): (&Corpus, &Links),
    analyzer: &Analyzer,
    words: &chinese::Words,
    dictionary: &[u8],
    cache: &BuildCache,
    spool: &Spool,
    progress: Progress,
) -> Result<Analysed> {
    let bar = progress.bar("Indexing", corpus.pages.len());
    let (batches, runs) = (batches(&corpus.pages), Mutex::new(Vec::new()));
    let keep = |run| runs.lock().expect("no thread panicked").push(run);
    let done = workers::share(batches.len(), usize::MAX, |jobs| {
        let (mut analyser, mut done) = (PageAnalyser::new(analyzer, words, cache), Vec::new());
        for job in jobs {
            let (mut sizes, mut passages) = (Vec::with_capacity(batches[job].len()), Vec::new());
            for number in batches[job].clone() {
                sizes.push(analyser.analyse(corpus, links, number as u32, &mut passages)?);
                if analyser.inverter.is_full() {
                    keep(analyser.inverter.spill(spool)?);
                }
                bar.inc(1);
            }
            done.push((job, (sizes, passages::seal(&passages, dictionary, cache, spool)?)));
        }
        keep(analyser.inverter.spill(spool)?);
        Ok(done)
    })?;
    let mut all = Analysed {
        runs: runs.into_inner().expect("no thread panicked"),
        sizes: Vec::with_capacity(corpus.pages.len()),
        passages: Vec::with_capacity(done.iter().map(|(_, passages)| passages.len()).sum()),
    };
    for (sizes, passages) in done {
        all.sizes.extend(sizes);
        all.passages.extend(passages);
    }
    Ok(all)
}
