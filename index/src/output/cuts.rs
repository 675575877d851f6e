//! Decides between which blocks the blob is cut. With a cache, a file of the last build whose
//! blocks are all still there is cut as it was, so that it keeps its name.

use crate::indexer::Blocks;
use crate::storage::cache::BuildCache;
use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use findling_core::bundle::PerSection;
use findling_core::bundle::sections::Files;
use foldhash::HashMap;
use rayon::prelude::*;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// A smaller file would take as much of a disk, and save its reader next to nothing.
const MIN_FILE_BYTES: usize = 4096;
/// Keeping old files may make the new ones this many steps of 1.6% larger. Past that, all are cut anew.
const MAX_STEPS_FOR_KEPT_FILES: usize = 8;
/// With fewer files than this, none can be spared for a single block.
const MIN_FILES_FOR_OWN: usize = 16;

pub struct Cuts {
    /// The size that files are meant to have.
    pub goal: usize,
    /// The numbers of each file's blocks.
    pub files: Vec<Range<usize>>,
}

/// Whether a file that has `filled` bytes comes nearer to `goal` without the next block.
pub fn is_full(filled: usize, next: usize, goal: usize) -> bool {
    filled > 0 && filled + next / 2 > goal
}

/// Cuts the smallest files of which fewer than `max_files` are needed, which leaves some for the block indexes.
pub fn plan(sections: &PerSection<Blocks>, max_files: usize, cache: &BuildCache, spool: &Spool) -> Result<Cuts> {
    // A section whose files may be larger counts its blocks as shorter. `own_files` are those that hold one block each.
    let (mut blocks, mut lengths, mut own_files) = (Vec::<&Stored>::new(), Vec::new(), Vec::new());
    for (section, own) in sections.iter() {
        for block in own {
            match section.layout().files {
                Files::Shared(scale) => lengths.push((block.bytes.len() as f32 / scale) as usize),
                Files::OnePerBlock => {
                    own_files.extend((max_files >= MIN_FILES_FOR_OWN).then_some(blocks.len()..blocks.len() + 1));
                    lengths.push(block.bytes.len());
                }
            }
            blocks.push(&block.bytes);
        }
    }
    let fits = |cuts: &Cuts| cuts.files.len() <= (max_files - max_files / 64 - 1).max(1);
    let goals_from = |first| std::iter::successors(Some(first), |goal| Some(goal + goal / 64));
    let too_small = lengths.iter().sum::<usize>() / max_files / 2;
    let goals = goals_from(MIN_FILE_BYTES).skip_while(|&goal| goal < too_small);
    let fresh = goals.map(|goal| cut(&lengths, &own_files, goal)).find(fits).expect("at last, one file holds all");

    let Some(key) = cache.key("files", || ()) else { return Ok(fresh) };
    let hashes: Vec<u64> = blocks.par_iter().map(|block| Ok(xxh3_64(&spool.get(block)?))).collect::<Result<_>>()?;
    let earlier: Vec<Vec<u64>> = cache.get(key).map_or(Ok(Vec::new()), |bytes| postcard::from_bytes(&bytes))?;
    let mut kept = find_files(&earlier, &hashes);
    // An earlier build may have been asked for larger files.
    kept.retain(|file| lengths[file.start..file.end - 1].iter().sum::<usize>() <= fresh.goal * 3 / 2);
    kept.retain(|file| !own_files.iter().any(|own| file.contains(&own.start)));
    kept.extend(own_files);
    kept.sort_by_key(|file| file.start);
    let goals = goals_from(fresh.goal).take(MAX_STEPS_FOR_KEPT_FILES + 1);
    let cuts = goals.map(|goal| cut(&lengths, &kept, goal)).find(fits).unwrap_or(fresh);
    let files: Vec<&[u64]> = cuts.files.iter().map(|file| &hashes[file.clone()]).collect();
    cache.put(key, &postcard::to_allocvec(&files)?);
    Ok(cuts)
}

/// Where `files` stand among the blocks. Both are given by the blocks' hashes.
fn find_files(files: &[Vec<u64>], blocks: &[u64]) -> Vec<Range<usize>> {
    let by_first_block: HashMap<u64, &[u64]> = files.iter().map(|file| (file[0], &file[..])).collect();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(block) = blocks.get(at) {
        let file = by_first_block.get(block).filter(|file| blocks[at..].starts_with(file));
        found.extend(file.map(|file| at..at + file.len()));
        at += file.map_or(1, |file| file.len());
    }
    found
}

/// Cuts what lies between the `kept` files. It leaves no scraps, which would add up from build to build.
fn cut(lengths: &[usize], kept: &[Range<usize>], goal: usize) -> Cuts {
    let (mut files, mut start) = (Vec::new(), 0);
    for file in kept.iter().cloned().chain(std::iter::once(lengths.len()..lengths.len())) {
        let (mut filled, mut rest) = (0, lengths[start..file.start].iter().sum::<usize>());
        if (1..goal / 4).contains(&rest) && !file.is_empty() {
            continue;
        }
        for (block, &length) in lengths.iter().enumerate().take(file.start).skip(start) {
            if is_full(filled, length, goal) && rest >= goal / 2 {
                files.push(start..block);
                (start, filled) = (block, 0);
            }
            (filled, rest) = (filled + length, rest - length);
        }
        let last = std::mem::replace(&mut start, file.end)..file.start;
        files.extend([last, file].into_iter().filter(|file| !file.is_empty()));
    }
    Cuts { goal, files }
}
