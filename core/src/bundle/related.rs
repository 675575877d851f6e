//! The table of related terms that `--semantic` adds: for each word that a reader may type, the site's terms that mean much the same.
//!
//! It has two sections. In the first, a word's hash picks a *bucket*, in which its row gives the numbers of its terms. The second is
//! a copy of those terms' lexicon entries, numbered so that terms of like meaning are neighbours. So the terms of one word lie in
//! two or three leaves, where in the lexicon each would cost a leaf of its own.

use super::block_index::BlockRef;
use super::cache::BlockCache;
use super::head::Head;
use super::lexicon::Term;
use super::sections::Section;
use super::table::Entry;
use crate::gamma::BitReader;
use crate::text::{Language, stem};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A row holds this much of its word's hash, and not the word. About one unknown word in 300,000 passes for another.
const FINGERPRINT_BITS: u32 = 24;
const NUMBER_BITS: u32 = 16;
const WEIGHT_BITS: u32 = 5;
const MAX_WEIGHT: f32 = ((1 << WEIGHT_BITS) - 1) as f32;
pub const MAX_TERMS: usize = 1 << NUMBER_BITS;
pub const MAX_TERMS_PER_ROW: usize = 31;
const CHARACTER_BUCKETS: u32 = 256;
/// The most characters that a Chinese word of the table has.
pub const MAX_CHINESE_CHARS: usize = 6;

/// What the head says of the table.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct TableInfo {
    /// Without those for single characters. 0 if the bundle has no table.
    pub buckets: u32,
    /// The [`script_bit`]s of the scripts that little of the site is written in.
    pub foreign_scripts: u32,
}

pub const LATIN: u32 = 1;
pub const CYRILLIC: u32 = 2;
pub const CHINESE: u32 = 4;
/// More than any [`script_bit`], so that those can index an array.
pub const SCRIPT_SLOTS: usize = 5;

/// A form's script, by its first byte. Other scripts count with the nearest of these three in Unicode, and a number has 0.
pub fn script_bit(form: &str) -> u32 {
    match form.as_bytes().first() {
        Some(b'a'..0xD0) => LATIN,
        Some(0xD0..0xE3) => CYRILLIC,
        Some(0xE3..) => CHINESE,
        _ => 0,
    }
}

impl TableInfo {
    /// Whether a word's script shows it to be in another language than the site.
    pub fn is_foreign(self, form: &str) -> bool {
        self.foreign_scripts & script_bit(form) != 0
    }
}

/// What a word's row is filed under. It does not depend on the site's languages, as a reader's word may be in any.
pub fn key(form: &str) -> String {
    stem(form, form, Language::DEFAULT)
}

/// FNV-1a, mixed once more so that all its bits are good.
fn hash(key: &str) -> u64 {
    let hash =
        key.bytes().fold(0xCBF2_9CE4_8422_2325u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    hash ^ hash >> 32
}

fn fingerprint(key: &str) -> u32 {
    (hash(key).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - FINGERPRINT_BITS)) as u32
}

/// Chinese has no spaces, so a search must try words of each length at each place. Those that start with the same two characters
/// share a bucket. Single characters have small buckets of their own, after the others.
fn bucket_number(key: &str, buckets: u32) -> u32 {
    let is_chinese = script_bit(key) == CHINESE;
    let hash = hash(key.get(..6).filter(|_| is_chinese).unwrap_or(key)) as u32;
    if is_chinese && key.len() < 6 { buckets.wrapping_add(hash % CHARACTER_BUCKETS) } else { hash % buckets.max(1) }
}

/// The bucket that would hold the row for `key`.
pub fn bucket(head: &Head, cache: &mut BlockCache, key: &str) -> Option<Arc<Vec<u8>>> {
    head.block_index(Section::RelatedWords).bits(cache, &bucket_number(key, head.site.related.buckets).to_be_bytes())
}

/// What the table has for one word.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The whole part of the binary logarithm of the word's rank in its language, where the commonest word has the rank 1.
    pub log_rank: u32,
    /// The number of each term with how close it is in meaning, from 0 to 1. The closest comes first.
    pub terms: Vec<(u32, f32)>,
}

pub fn row(head: &Head, cache: &mut BlockCache, key: &str) -> Option<Row> {
    find_row(&bucket(head, cache, key)?, key)
}

fn find_row(bucket: &[u8], key: &str) -> Option<Row> {
    let mut bits = BitReader::new(bucket);
    let rows = bits.number(0);
    for _ in 0..bits.bounded(rows) {
        let (is_wanted, log_rank, count) =
            (bits.field(FINGERPRINT_BITS) == fingerprint(key), bits.field(5), bits.field(5));
        let mut terms = Vec::new();
        for _ in 0..count {
            terms.push((bits.field(NUMBER_BITS), bits.field(WEIGHT_BITS) as f32 / MAX_WEIGHT));
        }
        if is_wanted {
            return Some(Row { log_rank, terms });
        }
    }
    None
}

/// A leaf of terms is filed under the number of its first.
pub fn leaf_key(number: u32) -> [u8; 2] {
    (number as u16).to_be_bytes()
}

/// Where the term with this number is.
pub fn leaf_of(head: &Head, cache: &mut BlockCache, number: u32) -> Option<BlockRef> {
    head.block_index(Section::RelatedTerms).between(cache, &leaf_key(number), &leaf_key(number))?.pop()
}

/// A term has no positions here. A Chinese word is one term however long it is, and its forms are its pairs of characters.
pub fn term(cache: &mut BlockCache, leaf: &BlockRef, number: u32) -> Option<Term> {
    let first = u16::from_be_bytes(*leaf.key.first_chunk()?);
    Term::read(Entry::at(cache, leaf, number.checked_sub(first.into())? as usize)?)
}

/// How the site mostly writes a term.
pub fn written_form(term: &Term) -> &str {
    let key = str::from_utf8(term.key()).unwrap_or_default();
    term.spellings
        .first()
        .filter(|_| script_bit(key) != CHINESE)
        .and_then(|form| str::from_utf8(form).ok())
        .unwrap_or(key)
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::write_buckets;

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::*;
    use crate::gamma::BitWriter;

    /// A search fetches a bucket for each word, and each bucket takes most of a byte in the head.
    const BUCKET_BYTES: usize = 2000;
    /// The head has room for these. More would cost a round trip, so a larger table has larger buckets.
    const MAX_BUCKETS: usize = 4000;

    /// [`TableInfo::buckets`], and the bits of each bucket in order. A row has at most [`MAX_TERMS_PER_ROW`] terms.
    pub fn write_buckets(rows: &[(String, Row)]) -> (u32, Vec<Vec<u8>>) {
        let row_bits =
            |row: &Row| FINGERPRINT_BITS as usize + 10 + row.terms.len() * (NUMBER_BITS + WEIGHT_BITS) as usize;
        let count = (rows.iter().map(|(_, row)| row_bits(row)).sum::<usize>() / 8 / BUCKET_BYTES + 1).min(MAX_BUCKETS);
        let mut buckets = vec![Vec::new(); count + CHARACTER_BUCKETS as usize];
        rows.iter().for_each(|row| buckets[bucket_number(&row.0, count as u32) as usize].push(row));
        let write = |rows: Vec<&(String, Row)>| {
            let mut bits = BitWriter::default();
            bits.split_gamma(rows.len() as u32, 0);
            for (key, row) in rows {
                bits.bits(fingerprint(key), FINGERPRINT_BITS);
                bits.bits(row.log_rank, 5);
                bits.bits(row.terms.len() as u32, 5);
                for &(number, weight) in &row.terms {
                    bits.bits(number, NUMBER_BITS);
                    bits.bits((weight * MAX_WEIGHT).round().clamp(1.0, MAX_WEIGHT) as u32, WEIGHT_BITS);
                }
            }
            bits.finish()
        };
        (count as u32, buckets.into_iter().map(write).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_word_finds_its_own_row_and_no_other(
            rows in prop::collection::btree_map("[a-zа-я一-十]{1,6}", (0..32u32, prop::collection::vec((0..65536u32, 1..32u8), 0..32)), 0..300)
        ) {
            let weighed = |(number, weight)| (number, f32::from(weight) / MAX_WEIGHT);
            let row = |(key, (log_rank, terms)): (_, (_, Vec<_>))| (key, Row { log_rank, terms: terms.into_iter().map(weighed).collect() });
            let rows: Vec<(String, Row)> = rows.into_iter().map(row).collect();
            let (count, buckets) = write_buckets(&rows);
            let find = |key: &str| find_row(&buckets[bucket_number(key, count) as usize], key);
            for (key, row) in &rows {
                prop_assert_eq!(find(key), Some(row.clone()));
                prop_assert_eq!(find(&format!("{key}0")), None);
            }
        }
    }
}
