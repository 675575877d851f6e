//! The text of the pages, in passages. A passage carries all that a hit shows, so ten hits cost
//! ten small blocks.

use super::block::{Block, decode};
use super::cache::Cache;
use super::directory::Directory;
use crate::text::Language;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Passage `n` of a page holds the positions from `n` times this on, so a position names its passage.
pub const POSITIONS_PER_PASSAGE: u32 = 512;

#[derive(Clone, Serialize, Deserialize)]
pub struct Passage {
    pub page: u32,
    pub number: u32,
    /// Absolute, or relative to the site's root. Percent-encoded.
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
    pub(super) dictionary: Vec<u8>,
}

/// Trailing zeros are cut: the order stays the same, and the directory gets smaller.
fn key(page: u32, number: u32) -> Vec<u8> {
    let mut key = [page.to_be_bytes(), number.to_be_bytes()].concat();
    while key.last() == Some(&0) {
        key.pop();
    }
    key
}

impl Passages {
    /// The block that holds a passage, and the passage's index in it.
    pub fn get(&self, cache: &mut Cache, page: u32, number: u32) -> Option<(Arc<Vec<Passage>>, usize)> {
        let key = key(page, number);
        let link = self.directory.between(cache, &key, &key)?.pop()?;
        let passages: Arc<Vec<Passage>> = cache.get(&link, |block: Block| decode(&block.plain(&self.dictionary)?))?;
        let index = passages.iter().rposition(|passage| passage.page == page && passage.number <= number)?;
        Some((passages, index))
    }
}

/// Encodes passages that follow one another as one block. Returns its key and its bytes.
#[cfg(not(target_arch = "wasm32"))]
pub fn seal(passages: &[Passage], dictionary: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let key = key(passages[0].page, passages[0].number);
    let block = Block::seal(&key, &super::block::encode(passages), dictionary, &[]);
    (key, block)
}
