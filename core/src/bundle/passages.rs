//! The text of the pages, in passages. A passage carries all that a hit shows, so ten hits cost
//! ten small blocks.

use super::block::{Block, Tag, decode};
use super::cache::Cache;
use super::directory::{Directory, Link};
use crate::Module;
use crate::text::Language;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Passage `n` of a page holds the positions from `n` times this on, so a position names its passage.
pub const POSITIONS_PER_PASSAGE: u32 = 512;

#[derive(Clone, Serialize, Deserialize)]
pub struct Passage {
    /// Not stored: the block of a page stays the same when pages before it come and go.
    #[serde(skip)]
    pub page: u32,
    pub number: u32,
    /// Absolute, or relative to the site's root. Percent-encoded. See [`FILE_ONLY`].
    pub url: String,
    pub title: String,
    pub language: Language,
    pub meta: Vec<(String, String)>,
    /// The first one may have begun in an earlier passage.
    pub sections: Vec<Section>,
    /// Whether the text starts, and whether it ends, in the middle of a paragraph.
    pub is_cut: [bool; 2],
    /// As it was written, one paragraph a line.
    pub text: String,
    /// So much of the text's end is not the page's content, but what stands around it.
    pub minor_bytes: u32,
}

impl Passage {
    pub fn content_end(&self) -> usize {
        let end = self.text.len().wrapping_sub(self.minor_bytes as usize);
        if self.text.is_char_boundary(end) { end } else { 0 }
    }
}

/// In a stored URL, this stands before an end that only a link to a file on disk needs: `guide/ index.html`.
pub const FILE_ONLY: char = ' ';

/// The URL as a host serves it, and the end that a link to its file adds.
pub fn split_url(stored: &str) -> (&str, &str) {
    let at = stored.bytes().position(|byte| byte == FILE_ONLY as u8).unwrap_or(stored.len());
    (&stored[..at], stored.get(at + 1..).unwrap_or_default())
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Section {
    /// Where it starts in the passage's text.
    pub start: u32,
    pub heading: String,
    /// Percent-encoded. Empty when the section cannot be linked to.
    pub anchor: String,
}

pub struct Passages {
    pub(super) directory: Directory,
    pub(super) dictionary: Link,
}

/// In the head's `later` directory: beside the hit code, with which it is fetched.
pub const DICTIONARY_KEY: &[u8] = &[Module::HitCode as u8, 0];

/// Trailing zeros are cut: the order stays the same, and the directory gets smaller.
fn key(page: u32, number: u32) -> Vec<u8> {
    let mut key = [page.to_be_bytes(), number.to_be_bytes()].concat();
    while key.last() == Some(&0) {
        key.pop();
    }
    key
}

/// What a block's checksum covers instead of its key, which has a page number: its place in the blob.
fn place(tag: Tag, offset: u32) -> Vec<u8> {
    [&tag[..], &offset.to_le_bytes()].concat()
}

impl Passages {
    /// The text that all passages are deflated against.
    pub fn dictionary(&self, cache: &mut Cache) -> Option<Arc<Vec<u8>>> {
        cache.get(&self.dictionary, |block: Block| block.plain(&[]))
    }

    fn link(&self, cache: &mut Cache, page: u32, number: u32) -> Option<Link> {
        let key = key(page, number);
        self.directory.between(cache, &key, &key)?.pop()
    }

    /// Asks for a passage without reading it.
    pub fn want(&self, cache: &mut Cache, page: u32, number: u32) {
        if let Some(link) = self.link(cache, page, number) {
            cache.slot(&link);
        }
    }

    /// The block that holds a passage, and the passage's index in it.
    pub fn get(&self, cache: &mut Cache, page: u32, number: u32) -> Option<(Arc<Vec<Passage>>, usize)> {
        let (dictionary, mut link) = self.dictionary(cache).zip(self.link(cache, page, number))?;
        let key = std::mem::replace(&mut link.key, place(link.address.file.tag(), link.address.offset));
        let read = |block: Block| {
            let mut passages: Vec<Passage> = decode(&block.plain(&dictionary)?)?;
            let mut page = (0..4).fold(0, |page, at| page << 8 | key.get(at).map_or(0, |&byte| u32::from(byte)));
            for (index, passage) in passages.iter_mut().enumerate() {
                page = page.wrapping_add(u32::from(index > 0 && passage.number == 0));
                passage.page = page;
            }
            Some(passages)
        };
        let passages = cache.get(&link, read)?;
        let index = passages.iter().rposition(|passage| passage.page == page && passage.number <= number)?;
        Some((passages, index))
    }
}

/// The key and the plain bytes of one block for passages that follow one another.
#[cfg(not(target_arch = "wasm32"))]
pub fn encode(passages: &[Passage]) -> (Vec<u8>, Vec<u8>) {
    (key(passages[0].page, passages[0].number), super::block::encode(passages))
}

/// Makes the block, which is not sound until [`seal_in_place`] has had it.
#[cfg(not(target_arch = "wasm32"))]
pub fn deflate(plain: &[u8], dictionary: &[u8]) -> Vec<u8> {
    Block::seal(&[], plain, dictionary, &[])
}

/// Gives a block the checksum for lying at `offset` in a file that has `tag`.
#[cfg(not(target_arch = "wasm32"))]
pub fn seal_in_place(block: &mut [u8], tag: Tag, offset: u32) {
    Block::reseal(&place(tag, offset), block);
}
