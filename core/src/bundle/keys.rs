//! The keys of table entries that are not terms. Each kind starts with a control byte, which no
//! term holds.

use super::sorted_keys::MAX_KEY_BYTES;

/// In the lexicon: the pages that have a value of a filter. The plain bytes are `name\0value`.
pub const FILTER: u8 = 1;
/// In the appendix: the pages under a host or a folder.
pub const SITE: u8 = 2;
/// In the appendix: each page's rank by a sort field, as a number column. 0 means it has none.
pub const SORT: u8 = 3;
/// In the appendix: the bits of each page's PageRank, as a number column.
pub const PAGERANK: u8 = 4;

/// The key for `name` among the entries of one `kind`. A name that is too long is cut.
pub fn key(kind: u8, name: &[u8]) -> Vec<u8> {
    [&[kind], &name[..name.len().min(MAX_KEY_BYTES - 1)]].concat()
}

/// A number column has four bytes for each page.
pub fn write_column(numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    numbers.flat_map(u32::to_le_bytes).collect()
}

pub fn read_column(column: &[u8], page: u32) -> u32 {
    column.as_chunks().0.get(page as usize).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}
