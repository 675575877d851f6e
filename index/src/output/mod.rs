//! Writes an index to disk as a bundle: the blob's files first, then the entry files.

mod blob;
mod cuts;
pub mod entry;
mod files;
mod folder;
pub mod standalone;

use crate::indexer::{Blocks, Index};
use crate::report::Report;
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use blob::Blob;
use findling_common::Progress;
use findling_core::bundle::directory::{self, Filed};
use findling_core::bundle::head::{self, Directories};
pub use folder::OutputFolder;

/// Cloudflare Pages takes 20,000 files for a whole site.
const MAX_DEFAULT_FILES: usize = 4900;
/// The entry script, the search page and the other scripts.
const ENTRY_FILES: usize = 2 + findling_dist::SCRIPTS.len();

/// What each directory's root may add to the head. Past these sizes, one more round trip for some
/// searches is cheaper than a longer download for all.
const ROOT_BYTES: Directories<usize> = Directories {
    lexicon: 12_000,
    positions: 8_000,
    prefixes: 5_000,
    chunks: 8_000,
    appendix: 150,
    passages: 14_000,
    later: usize::MAX,
};

/// A host that ignores ranges sends a whole file for each block, so small files spare its readers.
/// Few files spare the owner, who would not expect many more than the site has pages.
fn default_files(pages: usize, bytes: usize) -> usize {
    const FILE_BYTES: usize = 5900;
    (bytes / FILE_BYTES).min(pages + pages / 5).clamp(64, MAX_DEFAULT_FILES)
}

pub fn write(
    index: Index,
    mut folder: OutputFolder,
    max_files: Option<usize>,
    cache: &BuildCache,
    spool: &Spool,
    progress: Progress,
    report: &mut Report,
) -> Result<()> {
    let Index { site, simplified, blocks } = index;

    // The less often searches touch a part for its size, the larger its files can be.
    let parts = [
        (&blocks.passages, 1.0),
        (&blocks.lexicon, 1.2),
        (&blocks.positions, 1.7),
        (&blocks.prefixes, 1.2),
        (&blocks.chunks, 2.0),
        (&blocks.appendix, 3.0),
        (&blocks.later, 3.0),
    ];
    let lengths = || parts.iter().flat_map(|(part, _)| part.iter().map(|(_, block)| block.len()));
    let bytes = lengths().sum();
    let max_files = max_files.unwrap_or_else(|| default_files(site.pages as usize, bytes));
    let max_data_files = max_files.saturating_sub(ENTRY_FILES).max(1);
    let bar = progress.bar("Writing", lengths().count());
    let cuts = cuts::plan(&parts, max_data_files, cache, spool)?;
    let mut blob = Blob::new(&mut folder, cuts.goal, max_data_files);

    let mut starts_file = cuts.files.iter().flat_map(|file| file.clone().map(|block| block == file.start));
    let mut add = |blocks: Blocks, are_passages: bool| -> Result<Vec<Filed>> {
        let blocks = bar.wrap_iter(blocks.into_iter()).zip(&mut starts_file);
        blocks.map(|((key, block), starts)| Ok((key, blob.add(&spool.get(&block)?, starts, are_passages)?))).collect()
    };
    let passages = add(blocks.passages, true)?;
    let mut add = |blocks| add(blocks, false);
    let (lexicon, positions) = (add(blocks.lexicon)?, add(blocks.positions)?);
    let (prefixes, chunks, appendix) = (add(blocks.prefixes)?, add(blocks.chunks)?, add(blocks.appendix)?);
    let later = add(blocks.later)?;
    let roots = Directories {
        passages: directory::write(&mut blob, passages, ROOT_BYTES.passages)?,
        lexicon: directory::write(&mut blob, lexicon, ROOT_BYTES.lexicon)?,
        positions: directory::write(&mut blob, positions, ROOT_BYTES.positions)?,
        prefixes: directory::write(&mut blob, prefixes, ROOT_BYTES.prefixes)?,
        chunks: directory::write(&mut blob, chunks, ROOT_BYTES.chunks)?,
        appendix: directory::write(&mut blob, appendix, ROOT_BYTES.appendix)?,
        later: directory::write(&mut blob, later, ROOT_BYTES.later)?,
    };
    let stemmers = site.stemmers.clone();
    let head = head::seal(site, &simplified, &roots, &blob);
    let address = blob.finish(&head)?;
    folder.publish(&entry::script(address, &head, &stemmers), report)
}
