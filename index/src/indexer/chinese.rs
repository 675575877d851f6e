//! What the builder knows about Chinese and the engine does not: where the words are, and which
//! characters are Traditional.
//!
//! Every character and every pair of characters is indexed, so any run can be found. jieba decides
//! how much each occurrence counts: 天发 in 明天发布 is there, but it is no word.

use findling_core::text::{Analyzer, Kind, Token, is_han};
use hanconv::RawDictionary;
use itertools::Itertools;
use jieba_rs::Jieba;
use pinyin::{ToPinyin, ToPinyinMulti};
use std::sync::OnceLock;

/// jieba with the owner's words. It is loaded only when a site has Chinese.
pub struct Words {
    jieba: OnceLock<Jieba>,
    pub own: Vec<String>,
}

impl Words {
    pub fn new(own: &[String], analyzer: &Analyzer) -> Self {
        Self {
            jieba: OnceLock::new(),
            own: own.iter().map(|word| word.chars().map(|c| analyzer.simplify(c)).collect()).collect(),
        }
    }

    pub fn jieba(&self) -> &Jieba {
        self.jieba.get_or_init(|| {
            let mut jieba = Jieba::new();
            for word in &self.own {
                jieba.add_word(word, None, None);
            }
            jieba
        })
    }

    pub fn is_word(&self, pair: [char; 2]) -> bool {
        self.jieba().has_word(&String::from_iter(pair))
    }
}

/// A character's pinyin, without the tone.
pub fn syllable(c: char) -> Option<&'static str> {
    c.to_pinyin().map(|sound| sound.plain())
}

/// A character's usual reading and up to two others, as they are typed: ü is `v`.
pub fn readings(c: char) -> Vec<String> {
    let all = c.to_pinyin_multi().into_iter().flatten().map(|reading| reading.plain().replace('ü', "v"));
    all.filter(|reading| reading.is_ascii()).unique().take(3).collect()
}

/// Traditional characters in order, each with its Simplified one.
pub fn simplified_pairs() -> Vec<(char, char)> {
    let first = |text: &str| text.chars().next();
    let mut pairs: Vec<_> =
        RawDictionary::TSCharacters.iter().filter_map(|(from, to)| first(from).zip(first(to))).collect();
    pairs.retain(|(from, to)| from != to);
    pairs.sort_unstable();
    // A few Simplified characters are the Traditional form of yet another.
    let once = Analyzer { simplified: pairs, ..Analyzer::default() };
    once.simplified.iter().map(|&(from, to)| (from, once.simplify(to))).collect()
}

pub struct Segmenter<'a> {
    words: &'a Words,
    run: String,
    /// For each slot of the text, whether a word starts there. One more entry marks the end.
    starts_word: Vec<bool>,
    is_han: Vec<bool>,
}

impl<'a> Segmenter<'a> {
    pub fn new(words: &'a Words) -> Self {
        Self { words, run: String::new(), starts_word: Vec::new(), is_han: Vec::new() }
    }
    /// Finds the words in a text that has these tokens and this many slots.
    pub fn segment(&mut self, text: &str, tokens: &[Token], slots: u32, analyzer: &Analyzer) {
        self.starts_word.clear();
        self.is_han.clear();
        if text.is_ascii() {
            return;
        }
        self.starts_word.resize(slots as usize + 1, true);
        self.is_han.resize(slots as usize, false);
        let mut run_start = 0;
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Char) {
            let Some(c) = token.text(text).chars().next().filter(|&c| is_han(c)) else { continue };
            let slot = token.slot as usize;
            self.is_han[slot] = true;
            let goes_on = tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Pair) && self.is_han[slot - 1];
            if !goes_on {
                self.cut_run(std::mem::replace(&mut run_start, slot));
            }
            self.run.push(analyzer.simplify(c));
        }
        self.cut_run(run_start);
    }

    fn cut_run(&mut self, first_slot: usize) {
        if self.run.is_empty() {
            return;
        }
        for word in self.words.jieba().cut(&self.run, true) {
            self.starts_word[first_slot + word.start + 1..first_slot + word.end].fill(false);
        }
        self.run.clear();
    }

    /// Whether a word starts at this slot of the last text, which had Chinese. Its end counts as such a start.
    pub fn starts_word(&self, slot: u32) -> bool {
        self.starts_word[slot as usize]
    }

    /// How much of a word a character or a pair of the last text is, from 0 to 1.
    pub fn word_probability(&self, token: &Token) -> f32 {
        let (start, end) = (token.slot as usize, (token.slot + token.slots) as usize);
        if !self.is_han[start..end].iter().all(|&is_han| is_han) {
            // Other scripts have no segmenter. Their letters mean little, and their pairs more.
            return if token.kind == Kind::Pair { 0.7 } else { 0.0 };
        }
        match (token.kind, self.starts_word[start], self.starts_word[end]) {
            (Kind::Pair, ..) if self.starts_word[start + 1] => 0.0,
            (_, true, true) => 1.0,
            (Kind::Pair, true, _) | (Kind::Pair, _, true) => 0.8,
            (Kind::Pair, ..) => 0.3,
            _ => 0.0,
        }
    }
}
