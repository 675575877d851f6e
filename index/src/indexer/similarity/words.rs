//! Splits text into the words by which pages are compared and topics are named.

use crate::indexer::chinese::{self, Segmenter};
use findling_core::text::{Analyzer, Kind, Language, Token, is_han, is_stop_word, stem, tokenize};
use foldhash::HashMap;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// A hash of a word's stem, or of the page that a link leads to.
pub type Feature = u64;

pub struct Word {
    pub feature: Feature,
    pub bytes: Range<usize>,
    /// False for what readers would not take for a word, such as a part of an identifier or a pair of kana.
    pub is_whole: bool,
}

pub struct Splitter<'a> {
    analyzer: &'a Analyzer,
    language: Language,
    segmenter: Segmenter<'a>,
    tokens: Vec<Token>,
    /// Stemming is slow, and most words recur.
    known: HashMap<String, Option<Feature>>,
}

impl<'a> Splitter<'a> {
    pub fn new(analyzer: &'a Analyzer, chinese: &'a chinese::Words, language: Language) -> Self {
        Self { analyzer, language, segmenter: Segmenter::new(chinese), tokens: Vec::new(), known: HashMap::default() }
    }

    /// The words of `text` in their order, without stop words and numbers.
    pub fn split(&mut self, text: &str) -> Vec<Word> {
        let (_, slots) = tokenize(text, &mut self.tokens);
        self.segmenter.segment(text, &self.tokens, slots, self.analyzer);
        let mut found: Vec<(Range<usize>, bool)> = Vec::new();
        let mut chinese_start = 0;
        for token in &self.tokens {
            let is_chinese = || token.text(text).chars().all(is_han);
            match token.kind {
                Kind::Word | Kind::Identifier => found.push((token.start..token.end, true)),
                Kind::Part | Kind::Compound => found.push((token.start..token.end, false)),
                Kind::Char if is_chinese() => {
                    if self.segmenter.starts_word(token.slot) {
                        chinese_start = token.start;
                    }
                    if self.segmenter.starts_word(token.slot + 1) {
                        found.push((chinese_start..token.end, true));
                    }
                }
                // Other scripts without spaces have no segmenter.
                Kind::Pair if !is_chinese() => found.push((token.start..token.end, false)),
                Kind::Char | Kind::Pair | Kind::Signed | Kind::Symbol => {}
            }
        }
        let word = |(bytes, is_whole): (Range<usize>, bool)| {
            Some(Word { feature: self.feature_of(&text[bytes.clone()])?, bytes, is_whole })
        };
        found.into_iter().filter_map(word).collect()
    }

    /// None for a stop word or a number.
    pub fn feature_of(&mut self, word: &str) -> Option<Feature> {
        if let Some(&feature) = self.known.get(word) {
            return feature;
        }
        let mut form = String::new();
        self.analyzer.fold(word, &mut form);
        let is_telling = form.contains(char::is_alphabetic) && !is_stop_word(&form);
        let feature = is_telling.then(|| xxh3_64(stem(word, &form, self.language).as_bytes()));
        self.known.insert(word.into(), feature);
        feature
    }
}
