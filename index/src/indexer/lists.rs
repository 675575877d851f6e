//! Encodes a list of postings, in chunks if it is long, and reads it back.

use super::Blocks;
use crate::storage::spool::{Spool, Stored};
use anyhow::{Context, Result};
use findling_core::bundle::long_lists::{self, Content, Cut, Front};
use findling_core::bundle::postings::{self, Posting};
use findling_core::bundle::{Block, lexicon};
use std::ops::Range;

/// Seals one chunk for each range of `cut`.
pub fn seal_chunks(
    cut: &Cut,
    content: Content,
    name: &str,
    encode: impl Fn(Range<usize>) -> Vec<u8>,
    spool: &Spool,
) -> Result<Blocks> {
    let keys: Vec<_> =
        cut.chunks.iter().map(|&(number, _)| long_lists::chunk_key(content, name.as_bytes(), number)).collect();
    let seal = |(key, (_, range)): (&Vec<u8>, &(u32, Range<usize>))| lexicon::seal_list(key, &encode(range.clone()));
    let blocks: Vec<_> = keys.iter().zip(&cut.chunks).map(seal).collect();
    Ok(if blocks.is_empty() { Vec::new() } else { keys.into_iter().zip(spool.put_all(&blocks)?).collect() })
}

/// Gives `visit` all postings of a list. The leaders of a long one come twice, as only its front has their fine weights.
pub fn for_each_posting(front: &Stored, chunks: &Blocks, spool: &Spool, mut visit: impl FnMut(Posting)) -> Result<()> {
    let list = spool.get(front)?;
    postings::read(Front::read(&list).map_or(&list, |front| front.leaders)).into_iter().for_each(&mut visit);
    for (key, chunk) in chunks {
        let bytes = spool.get(chunk)?;
        let block = Block::open(key, &bytes).context("a temporary file was changed during the build")?;
        postings::read(block.bits).into_iter().for_each(&mut visit);
    }
    Ok(())
}
