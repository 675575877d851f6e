//! Tells whether a word is a real one of English or Russian, though no page has it. Such a word is never taken for a typo.
//!
//! Each language has a blocked Bloom filter of stems, in the appendix. A word's hash picks one row of about a kilobyte, and
//! some bits in that row, so a reader fetches only that. About one typo in 600 passes for a real word, and no real word is missed.

use super::cache::BlockCache;
use super::keys;
use super::table::Table;

pub const ROW_BYTES: usize = 1024;
const BITS_PER_WORD: u32 = 8;

#[derive(Clone, Copy)]
pub enum WordList {
    English,
    Russian,
}

impl WordList {
    /// Enough for 13 or 14 bits a stem.
    pub fn rows(self) -> usize {
        match self {
            Self::English => 64,
            Self::Russian => 160,
        }
    }

    pub fn key(self, row: usize) -> [u8; 3] {
        [keys::REAL_WORDS, self as u8, row as u8]
    }

    /// The stem's row, and its bits in that row.
    pub fn locate(self, stem: &str) -> (usize, impl Iterator<Item = usize>) {
        // A multiplicative hash. Each further number takes one more step, and the high bits, which are the best mixed.
        let step = |hash: u64, byte: u8| (hash ^ hash >> 32 ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut hash = stem.bytes().fold(1, step);
        let mut next = move |limit: usize| {
            hash = step(hash, 0);
            (hash >> 40) as usize % limit
        };
        (next(self.rows()), (0..BITS_PER_WORD).map(move |_| next(8 * ROW_BYTES)))
    }
}

/// False if the bundle has no list for the word's script. `stem` is by the default language.
pub fn contains(appendix: Table, cache: &mut BlockCache, stem: &str) -> bool {
    let list = if stem.is_ascii() { WordList::English } else { WordList::Russian };
    let (row, mut bits) = list.locate(stem);
    let row = appendix.get(cache, &list.key(row));
    row.is_some_and(|row| bits.all(|bit| row.bits().get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)))
}
