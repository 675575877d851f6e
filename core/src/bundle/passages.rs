//! The text of the pages, in passages. A passage carries all that a hit shows, so ten hits cost
//! ten small blocks.

use super::block::{Block, Tag, decode};
use super::block_index::BlockIndex;
use super::cache::BlockCache;
use super::sections::{PerSection, Section};
use crate::text::Language;
use serde::{Deserialize, Serialize};
use std::ops::Deref;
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
    pub sections: Vec<PageSection>,
    pub starts_mid_paragraph: bool,
    pub ends_mid_paragraph: bool,
    /// As it was written, one paragraph a line.
    pub text: String,
    /// A letter of [`line_kind`] for each line. A list of another type would add its decoder to the engine.
    pub line_kinds: String,
    /// How many bytes at the text's end are not the page's content, but menus and the like.
    pub minor_bytes: u32,
}

impl Passage {
    /// The [`line_kind`] of the line that has the byte `at`.
    pub fn line_kind_at(&self, at: usize) -> u8 {
        let line = self.text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        self.line_kinds.as_bytes().get(line).copied().unwrap_or(line_kind::PROSE)
    }

    pub fn content_end(&self) -> usize {
        let end = self.text.len().wrapping_sub(self.minor_bytes as usize);
        if self.text.is_char_boundary(end) { end } else { 0 }
    }
}

/// The letters of [`Passage::line_kinds`].
pub mod line_kind {
    /// A heading, or the term of a definition.
    pub const HEADING: u8 = b'h';
    pub const PROSE: u8 = b'p';
    /// Code or a list of links, which make a poorer excerpt than prose.
    pub const SECONDARY: u8 = b's';
}

/// In a stored URL, this stands before an end that only a link to a file on disk needs: `guide/ index.html`.
pub const FILE_ONLY: char = ' ';

/// The URL as a host serves it, and the end that a link to its file adds.
pub fn split_url(stored: &str) -> (&str, &str) {
    let at = stored.bytes().position(|byte| byte == FILE_ONLY as u8).unwrap_or(stored.len());
    (&stored[..at], stored.get(at + 1..).unwrap_or_default())
}

/// A heading of the page, and the text up to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PageSection {
    /// Where it starts in the passage's text.
    pub start: u32,
    pub heading: String,
    /// Percent-encoded. Empty when the section cannot be linked to.
    pub anchor: String,
}

#[derive(Clone, Copy)]
pub struct Passages<'a>(pub(super) &'a PerSection<BlockIndex>);

/// One passage of a decoded block.
pub struct SharedPassage {
    block: Arc<Vec<Passage>>,
    index: usize,
}

impl Deref for SharedPassage {
    type Target = Passage;

    fn deref(&self) -> &Passage {
        &self.block[self.index]
    }
}

/// The key of the only block in [`Section::Dictionary`].
pub const DICTIONARY_KEY: &[u8] = &[];

/// Trailing zeros are cut: the order stays the same, and the block index gets smaller.
fn key(page: u32, number: u32) -> Vec<u8> {
    let mut key = [page.to_be_bytes(), number.to_be_bytes()].concat();
    while key.last() == Some(&0) {
        key.pop();
    }
    key
}

/// A block's checksum covers this in place of its key. The key has a page number, which changes when earlier pages come
/// and go, and the block's file would then change too.
fn location(tag: Tag, offset: u32) -> Vec<u8> {
    [&tag[..], &offset.to_le_bytes()].concat()
}

impl Passages<'_> {
    /// The text that all passages are deflated against.
    pub fn dictionary(self, cache: &mut BlockCache) -> Option<Arc<Vec<u8>>> {
        let block = self.0[Section::Dictionary].exact(cache, DICTIONARY_KEY)??;
        cache.get(&block, |block: Block| block.plain(&[]))
    }

    /// Passage `number` of a page, or its last one if it has fewer.
    pub fn get(self, cache: &mut BlockCache, page: u32, number: u32) -> Option<SharedPassage> {
        // Both are asked for before either is needed, so that they come in one round trip.
        let (dictionary, wanted) = (self.dictionary(cache), key(page, number));
        let mut block = self.0[Section::Passages].between(cache, &wanted, &wanted)?.pop()?;
        cache.find_or_want(&block)?;
        let dictionary = dictionary?;
        let key = std::mem::replace(&mut block.key, location(block.address.file.tag(), block.address.offset));
        let read = |block: Block| {
            let mut passages: Vec<Passage> = decode(&block.plain(&dictionary)?)?;
            let mut page = (0..4).fold(0, |page, at| page << 8 | key.get(at).map_or(0, |&byte| u32::from(byte)));
            for (index, passage) in passages.iter_mut().enumerate() {
                page = page.wrapping_add(u32::from(index > 0 && passage.number == 0));
                passage.page = page;
            }
            Some(passages)
        };
        let block = cache.get(&block, read)?;
        let index = block.iter().rposition(|passage| passage.page == page && passage.number <= number)?;
        Some(SharedPassage { block, index })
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
    Block::reseal(&location(tag, offset), block);
}
