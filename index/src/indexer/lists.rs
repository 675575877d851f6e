//! Encodes a list of postings, in chunks if it is long, and reads it back.

use super::{Blocks, KeyedBlock, keyed};
use crate::storage::spool::{Spool, Stored};
use anyhow::{Context, Result};
use findling_core::bundle::long_lists::{self, ChampionList, Chunk, ChunkKind, SplitList};
use findling_core::bundle::postings::{self, Posting};
use findling_core::bundle::{Block, lexicon};
use std::ops::Range;

/// Seals one chunk for each of `split`. `encode` gets the range of the list that it holds.
pub fn seal_chunks(
    split: &SplitList,
    kind: ChunkKind,
    name: &str,
    encode: impl Fn(Range<usize>) -> Vec<u8>,
    spool: &Spool,
) -> Result<Blocks> {
    let key = |chunk: &Chunk| long_lists::chunk_key(kind, name.as_bytes(), chunk.number);
    let seal = |chunk: &Chunk| lexicon::seal_list(&key(chunk), &encode(chunk.postings.clone()));
    let blocks: Vec<_> = split.chunks.iter().map(seal).collect();
    if blocks.is_empty() { Ok(Vec::new()) } else { keyed(split.chunks.iter().map(key), &blocks, spool) }
}

/// Gives `visit` all postings of a list. The champions of a long one come twice: with their fine weights from the champion
/// list, and with coarse ones from the chunks.
pub fn for_each_posting(inline: &Stored, chunks: &Blocks, spool: &Spool, mut visit: impl FnMut(Posting)) -> Result<()> {
    let list = spool.get(inline)?;
    postings::read(ChampionList::read(&list).map_or(&list, |long| long.champions)).into_iter().for_each(&mut visit);
    for KeyedBlock { key, bytes } in chunks {
        let bytes = spool.get(bytes)?;
        let block = Block::open(key, &bytes).context("a temporary file was changed during the build")?;
        postings::read(block.bits).into_iter().for_each(&mut visit);
    }
    Ok(())
}
