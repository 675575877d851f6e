//! Puts titles in the order in which a reader looks for them: whatever their case and accents, numbers by size, and
//! Chinese by pinyin.

use crate::indexer::chinese::syllable;
use findling_core::text::Analyzer;
use foldhash::HashMap;
use regex::Regex;
use std::sync::LazyLock;

/// Numbers are padded to this width, so that they compare by size.
const DIGITS: usize = 12;

/// A number with any levels below it, such as `1.10`; a Chinese character; or a word.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]+(\.[0-9]+)*|\p{Han}|[[\p{L}\p{M}\p{N}]--[0-9\p{Han}]]+").expect("the pattern is valid")
});

/// For a character with several readings and a word of two characters that it is in, its reading there.
static READINGS: LazyLock<HashMap<(char, [char; 2]), &str>> = LazyLock::new(|| {
    let mut readings = HashMap::default();
    for line in include_str!("heteronyms.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut columns = line.split(' ');
        let character = columns.next().and_then(|text| text.chars().next()).expect("a line starts with a character");
        let reading = columns.next().expect("a reading follows the character");
        for word in columns {
            let word = Vec::from_iter(word.chars()).try_into().expect("a word has two characters");
            readings.insert((character, word), reading);
        }
    }
    readings
});

pub fn sort_key(title: &str, analyzer: &Analyzer) -> String {
    let (mut key, mut form) = (String::new(), String::new());
    for piece in PIECE.find_iter(title) {
        let first = piece.as_str().chars().next().unwrap_or_default();
        if first.is_ascii_digit() {
            // A dot sorts after the space that ends a piece, so "1. Tea" comes before "1.1 Leaves".
            let levels = piece.as_str().split('.').map(|level| format!("{level:0>DIGITS$}"));
            key.push_str(&Vec::from_iter(levels).join("."));
        } else if let Some(usual) = syllable(analyzer.simplify(first)) {
            let simple = |c: Option<char>| c.map_or(' ', |c| analyzer.simplify(c));
            let [before, own, after] =
                [title[..piece.start()].chars().next_back(), Some(first), title[piece.end()..].chars().next()]
                    .map(simple);
            let in_word = [[before, own], [own, after]].into_iter().find_map(|word| READINGS.get(&(own, word)));
            key.push_str(in_word.unwrap_or(&usual));
        } else {
            analyzer.fold(piece.as_str(), &mut form);
            key.push_str(&form);
        }
        key.push(' ');
    }
    key
}
