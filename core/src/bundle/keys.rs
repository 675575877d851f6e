//! The keys of table entries that are not terms. Each kind starts with a control byte, which no
//! term holds.

use super::sorted_keys::MAX_KEY_BYTES;

// In the lexicon, as every search of a site that has them needs them:

/// The pages that have a value of a filter. The plain bytes are `name\0value`. A filter that is no facet is in the
/// appendix instead, with no plain bytes, and has an entry for the empty value to show that it exists.
pub const FILTER: u8 = 1;
/// A glossary term's stems, with spaces between. The plain bytes are its equivalents, one a line.
pub const GLOSSARY: u8 = 2;
/// See [`super::groups`].
pub const GROUPS: u8 = 12;
/// The stems of a pinned query, as for the glossary. The plain bytes are its pages, in their order, as a number column.
pub const PIN: u8 = 28;

// In the appendix:

/// The pages under a host or a folder.
pub const SITE: u8 = 3;
/// The pages in a language.
pub const LANGUAGE: u8 = 4;
/// Each page's rank by a sort field, as a sparse column. 0 means that it has none.
pub const SORT: u8 = 5;
/// See [`super::values`].
pub const VALUES: u8 = 14;
/// The bits of each page's PageRank, as a number column.
pub const PAGERANK: u8 = 6;
/// The bits of each page's boost, as a sparse column. It is in the postings too, so only `explain` reads this.
pub const BOOST: u8 = 29;
/// See [`super::categories`].
pub const CATEGORY: u8 = 7;
pub const LISTING: u8 = 8;
/// See [`super::vocabulary`].
pub const WORDS: u8 = 9;
pub const SYLLABLES: u8 = 10;
pub const PARTNERS: u8 = 11;
pub const PINYIN: u8 = 20;
/// See [`super::real_words`].
pub const REAL_WORDS: u8 = 21;

/// The key for `name` among the entries of one `kind`. A name that is too long is cut.
pub fn key(kind: u8, name: &[u8]) -> Vec<u8> {
    [&[kind], &name[..name.len().min(MAX_KEY_BYTES - 1)]].concat()
}

pub fn filter(name: &str, value: &str) -> Vec<u8> {
    key(FILTER, [name, "\0", value].concat().as_bytes())
}

/// What another engine calls the set of pages or the sort field that has this key, such as `language:ru`. It is empty for
/// other keys.
#[cfg(not(target_arch = "wasm32"))]
pub fn set_name(key: &[u8]) -> String {
    let (kind, name) = match key {
        [FILTER, name @ ..] => ("filter", name),
        [SITE, name @ ..] => ("site", name),
        [LANGUAGE, name @ ..] => ("language", name),
        [CATEGORY, name @ ..] => ("category", name),
        [SORT, name @ ..] => ("sort", name),
        _ => return String::new(),
    };
    format!("{kind}:{}", String::from_utf8_lossy(name))
}

/// A number column has four bytes for each page.
pub fn write_column(numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    numbers.flat_map(u32::to_le_bytes).collect()
}

pub fn read_column(column: &[u8], page: u32) -> u32 {
    column.as_chunks().0.get(page as usize).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}

/// For numbers that only some of the site's `pages` have: a column of those pages, and then one of their numbers.
/// Where that would be no shorter, it is a plain column with zeros.
pub fn write_sparse_column(numbers: &[(u32, u32)], pages: usize) -> Vec<u8> {
    if numbers.len() * 2 < pages {
        return write_column(numbers.iter().map(|pair| pair.0).chain(numbers.iter().map(|pair| pair.1)));
    }
    let mut column = vec![0; pages];
    numbers.iter().for_each(|&(page, number)| column[page as usize] = number);
    write_column(column.into_iter())
}

pub fn read_sparse_column(column: &[u8], page: u32, pages: u32) -> u32 {
    let words = column.as_chunks().0;
    if words.len() == pages as usize {
        return read_column(column, page);
    }
    let half = words.len() / 2;
    let found = words[..half].binary_search_by_key(&page, |bytes| u32::from_le_bytes(*bytes));
    found.map_or(0, |at| read_column(column, (half + at) as u32))
}
