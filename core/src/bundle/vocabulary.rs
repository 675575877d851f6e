//! The site's words as spelling correction needs them, in the appendix.
//!
//! Each word is filed twice by its length: under its first letter, and under its second for when
//! the typo is in the first. Chinese is corrected by sound, so it has tables of its own.

use super::keys;
use serde::{Deserialize, Serialize};

/// The binary logarithm of a number of pages.
pub fn commonness(pages: usize) -> u8 {
    pages.max(1).ilog2() as u8
}

/// The words filed under one key, each with its [`commonness`]. Each is a line, with a digit for that in front.
pub fn words(plain: &[u8]) -> impl Iterator<Item = (&str, u8)> {
    plain
        .split(|&byte| byte == b'\n')
        .filter_map(|line| Some((str::from_utf8(line.get(1..)?).ok()?, line[0].wrapping_sub(b'0'))))
}

pub fn push_word(plain: &mut Vec<u8>, word: &str, pages: usize) {
    plain.push(b'0' + commonness(pages));
    plain.extend(word.bytes().chain([b'\n']));
}

/// The key for words of `length` letters that have `letter` at `index` 0 or 1.
pub fn words_key(index: u8, letter: char, length: usize) -> Vec<u8> {
    keys::key(keys::WORDS, &[&[index], letter.encode_utf8(&mut [0; 4]).as_bytes(), &[length.min(255) as u8]].concat())
}

/// An entry under [`syllables_key`] is a number column: the syllable of each of this many characters.
pub const CHARS_PER_ENTRY: u32 = 256;

pub fn syllables_key(c: char) -> Vec<u8> {
    keys::key(keys::SYLLABLES, &(c as u32 / CHARS_PER_ENTRY).to_be_bytes())
}

/// A character that makes a word with the one that it is filed under.
#[derive(Serialize, Deserialize)]
pub struct Partner<Text> {
    pub partner: char,
    pub comes_first: bool,
    pub syllable: u32,
    pub commonness: u8,
    /// Characters of the same sound that make another real word in its place. They are not typos.
    pub rivals: Text,
}

/// The entry is a `Vec<Partner>`.
pub fn partners_key(c: char) -> Vec<u8> {
    keys::key(keys::PARTNERS, c.encode_utf8(&mut [0; 4]).as_bytes())
}

/// The entry has the site's syllables in pinyin, with spaces between.
pub const SYLLABLE_LIST_KEY: &[u8] = &[keys::PINYIN];

/// Two characters that stand together in the site's words.
#[derive(Serialize, Deserialize)]
pub struct SpelledPair {
    pub first: char,
    pub second: char,
    pub commonness: u8,
}

/// The entry is a `Vec<SpelledPair>` of the pairs that are read as these two syllables.
pub fn pinyin_key(first: &[u8], second: &[u8]) -> Vec<u8> {
    keys::key(keys::PINYIN, &[first, b" ", second].concat())
}
