//! The site's words as spelling correction needs them, in the appendix.
//!
//! Each word is filed twice by its length: under its first letter, and under its second for when
//! the typo is in the first. Chinese is corrected by sound, so it has tables of its own.

use super::keys;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub enum Frequency {
    /// The binary logarithm of the number of pages that have the word.
    OnSite(u8),
    /// A common word of the language that no page has. It is listed so that it is not taken for a typo.
    Absent,
}

impl Frequency {
    const ABSENT_BYTE: u8 = b'-';

    pub fn of(pages: usize) -> Self {
        Self::OnSite(commonness(pages))
    }
}

pub fn commonness(pages: usize) -> u8 {
    pages.max(1).ilog2() as u8
}

/// The words filed under one key. Each is a line, with one byte for its frequency in front.
pub fn words(plain: &[u8]) -> impl Iterator<Item = (&str, Frequency)> {
    plain.split(|&byte| byte == b'\n').filter_map(|line| {
        let (&first, word) = line.split_first()?;
        let frequency = first.checked_sub(b'0').map_or(Frequency::Absent, Frequency::OnSite);
        Some((str::from_utf8(word).ok()?, frequency))
    })
}

pub fn push_word(plain: &mut Vec<u8>, word: &str, frequency: Frequency) {
    plain.push(match frequency {
        Frequency::OnSite(commonness) => b'0' + commonness,
        Frequency::Absent => Frequency::ABSENT_BYTE,
    });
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
