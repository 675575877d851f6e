//! The *blob* is all blocks of a bundle in a row. This writes it as files that are named by their content.

use super::cuts::is_full;
use super::folder::OutputFolder;
use findling_core::bundle::block_index::{Location, Sink};
use findling_core::bundle::{Address, FileName, Section, Tag, passages};
use std::io;
use xxhash_rust::xxh3::xxh3_64;

/// Offsets have 31 bits.
const MAX_FILE_BYTES: usize = i32::MAX as usize;

pub struct Blob<'a> {
    folder: &'a mut OutputFolder,
    max_files: usize,
    file_bytes: usize,
    closed: Vec<FileName>,
    open: Vec<u8>,
    /// Of the open file.
    tag: Tag,
    blocks: Vec<WrittenBlock>,
}

#[derive(Clone, Copy)]
struct WrittenBlock {
    /// How many files come before its own.
    file: usize,
    offset: u32,
    length: u32,
}

impl<'a> Blob<'a> {
    /// `file_bytes` is the size for the files of the block indexes' nodes. Other blocks come with their cuts.
    pub fn new(folder: &'a mut OutputFolder, file_bytes: usize, max_files: usize) -> Self {
        Self {
            folder,
            max_files,
            file_bytes,
            closed: Vec::new(),
            open: Vec::new(),
            tag: Tag::default(),
            blocks: Vec::new(),
        }
    }

    /// Adds a block that refers to no other, and returns its number.
    pub fn add(&mut self, section: Section, block: &[u8], starts_file: bool) -> io::Result<usize> {
        if starts_file {
            self.cut()?;
        }
        let (offset, number) = (self.open.len(), self.append(block)?);
        if section == Section::Passages {
            passages::seal_in_place(&mut self.open[offset..], self.tag, offset as u32);
        }
        Ok(number)
    }

    fn append(&mut self, block: &[u8]) -> io::Result<usize> {
        if self.open.len() + block.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(
                "a file of the bundle would be larger than the limit of 2 GB: raise --max-files",
            ));
        }
        if self.open.is_empty() {
            self.tag = (xxh3_64(block) as u16).to_le_bytes();
        }
        self.blocks.push(WrittenBlock {
            file: self.closed.len(),
            offset: self.open.len() as u32,
            length: block.len() as u32,
        });
        self.open.extend_from_slice(block);
        Ok(self.blocks.len() - 1)
    }

    fn cut(&mut self) -> io::Result<()> {
        if !self.open.is_empty() && self.closed.len() + 1 < self.max_files {
            self.closed.push(self.folder.write_data(std::mem::take(&mut self.open), self.tag)?);
        }
        Ok(())
    }

    /// Ends the blob with its head, and returns the head's address.
    pub fn finish(mut self, head: &[u8]) -> io::Result<Address> {
        let number = self.append(head)?;
        let WrittenBlock { offset, length, .. } = self.blocks[number];
        Ok(Address { file: self.folder.write_data(self.open, self.tag)?, offset, length })
    }
}

impl Sink for Blob<'_> {
    fn push(&mut self, block: &[u8]) -> io::Result<usize> {
        let number = self.append(block)?;
        if is_full(self.open.len(), 0, self.file_bytes) {
            self.cut()?;
        }
        Ok(number)
    }

    fn locate(&self, block: usize) -> Location {
        let WrittenBlock { file, offset, length } = self.blocks[block];
        Location { file: self.closed.get(file).copied(), offset, length }
    }
}
