//! Cuts the blob into files that are named by their content.

use super::folder::OutputFolder;
use findling_core::bundle::directory::Sink;
use findling_core::bundle::{Address, FileName};
use std::io;

/// A smaller file would take as much of a disk, and save its reader next to nothing.
const MIN_FILE_BYTES: usize = 4096;
/// Offsets have 31 bits.
const MAX_FILE_BYTES: usize = i32::MAX as usize;

pub struct Blob<'a> {
    folder: &'a mut OutputFolder,
    max_files: usize,
    file_bytes: usize,
    closed: Vec<FileName>,
    open: Vec<u8>,
    /// Each block's file, offset and length.
    blocks: Vec<(usize, u32, u32)>,
}

/// Whether a file that has `filled` bytes comes nearer to `goal` without the next block.
fn is_full(filled: usize, next: usize, goal: usize) -> bool {
    filled > 0 && filled + next / 2 > goal
}

/// The smallest size of file at which blocks of these lengths need fewer than `max_files`, which
/// leaves some for the directories.
fn file_size(lengths: &[usize], max_files: usize) -> usize {
    let files_needed = |goal| {
        let add = |(files, filled), &next| {
            if is_full(filled, next, goal) { (files + 1, next) } else { (files, filled + next) }
        };
        lengths.iter().fold((1, 0), add).0
    };
    let mut goal = MIN_FILE_BYTES.max(lengths.iter().sum::<usize>() / max_files / 2);
    while files_needed(goal) > (max_files - max_files / 50 - 1).max(1) {
        goal += goal / 32;
    }
    goal
}

impl<'a> Blob<'a> {
    /// `lengths` are those of the blocks that [`Self::add`] will get.
    pub fn new(folder: &'a mut OutputFolder, lengths: &[usize], max_files: usize) -> Self {
        Self {
            folder,
            max_files,
            file_bytes: file_size(lengths, max_files),
            closed: Vec::new(),
            open: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// Adds a block that refers to no other, and returns its number.
    pub fn add(&mut self, block: &[u8]) -> io::Result<usize> {
        self.cut_before(block.len())?;
        self.append(block)
    }

    fn append(&mut self, block: &[u8]) -> io::Result<usize> {
        if self.open.len() + block.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(
                "a file of the bundle would be larger than the limit of 2 GB: raise --max-files",
            ));
        }
        self.blocks.push((self.closed.len(), self.open.len() as u32, block.len() as u32));
        self.open.extend_from_slice(block);
        Ok(self.blocks.len() - 1)
    }

    fn cut_before(&mut self, next: usize) -> io::Result<()> {
        if is_full(self.open.len(), next, self.file_bytes) && self.closed.len() + 1 < self.max_files {
            self.closed.push(self.folder.write_data(std::mem::take(&mut self.open))?);
        }
        Ok(())
    }

    /// Ends the blob with its head, and returns the head's address.
    pub fn finish(mut self, head: &[u8]) -> io::Result<Address> {
        let number = self.append(head)?;
        let (_, offset, length) = self.blocks[number];
        Ok(Address { file: self.folder.write_data(self.open)?, offset, length })
    }
}

impl Sink for Blob<'_> {
    fn push(&mut self, block: &[u8]) -> io::Result<usize> {
        let number = self.append(block)?;
        self.cut_before(0)?;
        Ok(number)
    }

    fn locate(&self, block: usize) -> (Option<FileName>, u32, u32) {
        let (file, offset, length) = self.blocks[block];
        (self.closed.get(file).copied(), offset, length)
    }
}
