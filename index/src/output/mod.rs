//! Writes an index to disk as a bundle: the blob's files first, then the entry files.

mod blob;
mod cuts;
pub mod entry;
mod files;
mod folder;
pub mod standalone;

use crate::indexer::{EncodedIndex, KeyedBlock};
use crate::report::Report;
use crate::similar;
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use blob::Blob;
use findling_common::Progress;
use findling_core::bundle::block_index::{self, Child};
use findling_core::bundle::{PerSection, Section, head};
use findling_core::text::Language;
pub use folder::OutputFolder;

/// Cloudflare Pages takes 20,000 files for a whole site.
const MAX_DEFAULT_FILES: usize = 4900;
/// The entry script, the search page and the other scripts.
const ENTRY_FILES: usize = 2 + findling_dist::SCRIPTS.len();

/// A host that ignores ranges sends a whole file for each block, so small files spare its readers.
/// Few files spare the owner, who would not expect many more than the site has pages.
fn default_files(pages: usize, bytes: usize) -> usize {
    const FILE_BYTES: usize = 5900;
    (bytes / FILE_BYTES).min(pages + pages / 5).clamp(64, MAX_DEFAULT_FILES)
}

pub fn write(
    index: EncodedIndex,
    mut folder: OutputFolder,
    max_files: Option<usize>,
    cache: &BuildCache,
    spool: &Spool,
    progress: Progress,
    report: &mut Report,
) -> Result<()> {
    let EncodedIndex { site, sort_names, main_language, simplified, needs_russian, blocks } = index;
    let lengths = || blocks.values().iter().flatten().map(|block| block.bytes.len());
    let bytes = lengths().sum();
    let max_files = max_files.unwrap_or_else(|| default_files(site.pages as usize, bytes));
    let has_similar = !blocks[Section::Similar].is_empty();
    let max_data_files = max_files.saturating_sub(ENTRY_FILES + usize::from(has_similar)).max(1);
    let bar = progress.bar("Writing", lengths().count());
    let cuts = cuts::plan(&blocks, max_data_files, cache, spool)?;
    let mut blob = Blob::new(&mut folder, cuts.goal, max_data_files);

    let mut starts_file = cuts.files.iter().flat_map(|file| file.clone().map(|block| block == file.start));
    let mut children = Vec::new();
    for (section, blocks) in Section::ALL.into_iter().zip(blocks.into_values()) {
        let add = |(KeyedBlock { key, bytes }, starts_file)| {
            Ok(Child { key, block: blob.add(section, &spool.get(&bytes)?, starts_file)? })
        };
        children.push(bar.wrap_iter(blocks.into_iter()).zip(&mut starts_file).map(add).collect::<Result<Vec<_>>>()?);
    }
    let top_of_similar = similar::write_nodes(&mut blob, &mut children[Section::Similar as usize])?;
    // The nodes of the block indexes come last, since they name the files of the blocks below them.
    let roots = PerSection::try_from_fn(|section| {
        block_index::write(&mut blob, std::mem::take(&mut children[section as usize]), section.layout().root_bytes)
    })?;
    let stemmers: Vec<_> = site.stemmers.iter().copied().chain(needs_russian.then_some(Language::RUSSIAN)).collect();
    let names = entry::names(&site.languages, &sort_names, has_similar);
    let tree = has_similar.then(|| similar::Tree::new(&blob, &top_of_similar, site.base_url.clone()));
    let head = head::seal(site, &simplified, &roots, &blob);
    let address = blob.finish(&head)?;
    let related = tree.map(|tree| tree.script(address.file));
    folder.publish(&entry::script(address, &head, &stemmers, &names), related, &main_language, report)
}
