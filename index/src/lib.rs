//! Turns pages into a bundle, in two steps. [`Corpus::read`] takes the pages from their sources and works out what only
//! all of them together can tell. [`write_bundle`] then inverts that corpus and writes the bundle's files.

pub mod corpus;
mod indexer;
mod output;
mod report;
pub mod similar;
mod storage;

pub use indexer::{
    DateOrder, DecimalMark, Document, DocumentSink, DocumentTerm, IndexOptions, MAX_TOPICS, Notation, SemanticOptions,
    TopicCount, check_language,
};
pub use output::entry::{SCRIPT_NAME, head_address, names_in};
pub use output::{OutputFolder, standalone};
pub use report::{Report, Warning};
pub use storage::cache::BuildCache;

use corpus::Corpus;
use findling_common::Progress;
use std::borrow::Borrow;
use storage::spool::Spool;

/// Indexes `corpus` and replaces the bundle in `folder`. A corpus that is passed by value is freed half way, which
/// lowers the peak of memory.
pub fn write_bundle(
    corpus: impl Borrow<Corpus>,
    folder: OutputFolder,
    options: &IndexOptions,
    cache: &BuildCache,
    progress: Progress,
    report: &mut Report,
) -> anyhow::Result<()> {
    let spool = Spool::new()?;
    let index = indexer::build(corpus, options, None, cache, &spool, progress, report)?;
    output::write(index, folder, options.max_files, cache, &spool, progress, report)
}

/// Gives each page of `corpus` to `sink`, and writes to `folder` the lexicon-only bundle by which those are searched.
pub fn export(
    corpus: Corpus,
    sink: &dyn DocumentSink,
    folder: OutputFolder,
    options: &IndexOptions,
    progress: Progress,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (spool, cache) = (Spool::new()?, BuildCache::default());
    let index = indexer::build(corpus, options, Some(sink), &cache, &spool, progress, report)?;
    output::write(index, folder, options.max_files, &cache, &spool, progress, report)
}
