//! A table maps sorted keys to values. Its entries lie in leaves of a few kilobytes, and a
//! block index finds the leaf. A large value gets a leaf of its own, so that only those who ask
//! for it download it.

use super::block::{Block, decode};
use super::block_index::{BlockIndex, BlockRef};
use super::cache::BlockCache;
use super::sorted_keys::SortedKeys;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Table<'a>(pub(super) &'a BlockIndex);

#[derive(Serialize, Deserialize)]
struct Columns<'a> {
    keys: &'a [u8],
    sizes: Vec<Sizes>,
    plain: &'a [u8],
}

/// Byte counts of the two parts that a value has: plain bytes, which are deflated, and bits, which are not.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Sizes {
    plain: u32,
    bits: u32,
}

struct Leaf {
    keys: SortedKeys,
    /// The sizes of all values before each entry, and last those of all values.
    starts: Vec<Sizes>,
    plain: Vec<u8>,
    bits: Vec<u8>,
}

impl Leaf {
    fn read(block: Block) -> Option<Self> {
        let plain = block.plain(&[])?;
        let columns: Columns = decode(&plain)?;
        let mut total = Sizes::default();
        let mut starts = vec![total];
        for sizes in columns.sizes {
            total = Sizes { plain: total.plain.checked_add(sizes.plain)?, bits: total.bits.checked_add(sizes.bits)? };
            starts.push(total);
        }
        let keys = SortedKeys::read(columns.keys)?;
        let is_sound = starts.len() == keys.len() + 1
            && (total.plain as usize, total.bits as usize) == (columns.plain.len(), block.bits.len());
        is_sound.then(|| Self { keys, starts, plain: columns.plain.to_vec(), bits: block.bits.to_vec() })
    }
}

#[derive(Clone)]
pub struct Entry {
    leaf: Arc<Leaf>,
    index: usize,
}

impl Entry {
    /// The entry at a place in a leaf, for leaves that are not found by their entries' keys.
    pub(super) fn at(cache: &mut BlockCache, leaf: &BlockRef, index: usize) -> Option<Self> {
        cache.get(leaf, Leaf::read).filter(|leaf| index < leaf.keys.len()).map(|leaf| Self { leaf, index })
    }

    pub fn key(&self) -> &[u8] {
        self.leaf.keys.get(self.index)
    }

    pub fn plain(&self) -> &[u8] {
        let starts = &self.leaf.starts[self.index..];
        &self.leaf.plain[starts[0].plain as usize..starts[1].plain as usize]
    }

    /// The plain bytes as what [`Row::with`] was given.
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        decode(self.plain())
    }

    pub fn bits(&self) -> &[u8] {
        let starts = &self.leaf.starts[self.index..];
        &self.leaf.bits[starts[0].bits as usize..starts[1].bits as usize]
    }
}

impl Table<'_> {
    /// The entries with keys from `first` to `last`.
    pub fn between(self, cache: &mut BlockCache, first: &[u8], last: &[u8]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for block in self.0.between(cache, first, last).unwrap_or_default() {
            let Some(leaf) = cache.get(&block, Leaf::read) else { continue };
            for index in leaf.keys.count_up_to(first).saturating_sub(1)..leaf.keys.count_up_to(last) {
                if leaf.keys.get(index) >= first {
                    entries.push(Entry { leaf: leaf.clone(), index });
                }
            }
        }
        entries
    }

    pub fn get(self, cache: &mut BlockCache, key: &[u8]) -> Option<Entry> {
        self.between(cache, key, key).pop()
    }

    /// The entries whose keys go on from `prefix` in UTF-8, which has no byte 255.
    pub fn with_prefix(self, cache: &mut BlockCache, prefix: &[u8]) -> Vec<Entry> {
        self.between(cache, prefix, &[prefix, &[255]].concat())
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{Row, cut_leaves, seal_leaf};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::{block::encode, sorted_keys};
    use super::{Block, Columns, Sizes};

    const LEAF_BYTES: usize = 1800;

    /// An entry that is to be written.
    #[derive(Default)]
    pub struct Row {
        pub key: Vec<u8>,
        pub plain: Vec<u8>,
        pub bits: Vec<u8>,
    }

    impl Row {
        pub fn with(key: Vec<u8>, value: &impl serde::Serialize) -> Self {
            Self { key, plain: encode(value), bits: Vec::new() }
        }

        /// About how many bytes it adds to a leaf.
        pub fn size(&self) -> usize {
            3 + self.key.len() / 4 + self.plain.len() / 3 + self.bits.len()
        }
    }

    /// Cuts sorted rows into leaves, each with the key to file it under.
    pub fn cut_leaves(rows: &[Row]) -> Vec<(Vec<u8>, &[Row])> {
        let is_large = |row: &Row| row.size() > LEAF_BYTES / 2;
        let mut leaves = Vec::new();
        let (mut start, mut size) = (0usize, 0);
        for (index, row) in rows.iter().enumerate() {
            size += row.size();
            if size >= LEAF_BYTES || is_large(row) || rows.get(index + 1).is_none_or(is_large) {
                let key = match start.checked_sub(1).map(|before| &rows[before]) {
                    None => rows[0].key.clone(),
                    // Keys that are absent must not lead to a large value: it takes its own key alone.
                    Some(_) if is_large(&rows[start]) => rows[start].key.clone(),
                    Some(before) if is_large(before) && before.key.len() < sorted_keys::MAX_KEY_BYTES => {
                        [&before.key[..], &[0]].concat()
                    }
                    Some(before) => {
                        rows[start].key[..=sorted_keys::shared_length(&before.key, &rows[start].key)].to_vec()
                    }
                };
                leaves.push((key, &rows[start..=index]));
                (start, size) = (index + 1, 0);
            }
        }
        leaves
    }

    pub fn seal_leaf(key: &[u8], rows: &[Row]) -> Vec<u8> {
        let joined = |part: fn(&Row) -> &[u8]| rows.iter().map(part).collect::<Vec<_>>().concat();
        let columns = Columns {
            keys: &sorted_keys::write(rows.iter().map(|row| row.key.as_slice())),
            sizes: rows
                .iter()
                .map(|row| Sizes { plain: row.plain.len() as u32, bits: row.bits.len() as u32 })
                .collect(),
            plain: &joined(|row| &row.plain),
        };
        Block::seal(key, &encode(&columns), &[], &joined(|row| &row.bits))
    }
}
