//! The rows from which the engine corrects a query.

use crate::indexer::chinese;
use crate::indexer::encode::Term;
use crate::indexer::tables::Form;
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::bundle::vocabulary::{self, CHARS_PER_ENTRY, Partner};
use findling_core::text::{Class, class};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The characters that an input method may offer by mistake.
const HAN: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';
/// Past this, it is a name from code, whose parts are corrected one by one if its first letter is wrong.
const MAX_LETTERS_FILED_TWICE: usize = 14;

pub fn words(terms: &[Term], forms: &[Form]) -> Vec<Row> {
    let mut buckets: HashMap<Vec<u8>, Vec<u8>> = HashMap::default();
    for same in forms.chunk_by(|a, b| a.0 == b.0) {
        let (word, pages) = (same[0].0, same.iter().map(|&(_, term)| terms[term].pages).sum());
        let length = word.chars().count();
        // A dotted name is corrected word by word, and a name with a sign without that.
        if length < 3
            || word.contains('.')
            || word.starts_with(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_')
            || word.chars().all(|c| class(c) != Class::Lower)
        {
            continue;
        }
        for (place, letter) in (0..).zip(word.chars().take(if length <= MAX_LETTERS_FILED_TWICE { 2 } else { 1 })) {
            vocabulary::push_word(
                buckets.entry(vocabulary::words_key(place, letter, length)).or_default(),
                word,
                pages,
            );
        }
    }
    buckets.into_iter().map(|(key, plain)| Row { key, plain, ..Row::default() }).collect()
}

pub fn homophones(terms: &[Term], segmenter: &chinese::Words) -> Vec<Row> {
    let pair = |term: &Term| {
        let mut chars = term.key.chars();
        let pair = [chars.next()?, chars.next()?];
        (term.word_probability >= 0.5 && pair.iter().all(|c| HAN.contains(c))).then_some((pair, term.pages))
    };
    let words: Vec<([char; 2], usize)> = terms.iter().filter_map(pair).collect();
    if words.is_empty() {
        return Vec::new();
    }
    let mut homophones: BTreeMap<&str, Vec<char>> = BTreeMap::new();
    HAN.filter(|&c| findling_common::is_common_hanzi(c))
        .for_each(|c| chinese::syllable(c).into_iter().for_each(|sound| homophones.entry(sound).or_default().push(c)));
    let syllables: HashMap<char, (u32, &[char])> = (1..)
        .zip(homophones.values())
        .flat_map(|(number, chars)| chars.iter().map(move |&c| (c, (number, &chars[..]))))
        .collect();

    let mut partners: BTreeMap<char, Vec<Partner<String>>> = BTreeMap::new();
    for (word, pages) in words {
        for place in 0..2 {
            let Some(&(syllable, alike)) = syllables.get(&word[place]) else { continue };
            let is_rival = |&&rival: &&char| {
                rival != word[place] && segmenter.is_word(if place == 0 { [rival, word[1]] } else { [word[0], rival] })
            };
            let found = Partner {
                partner: word[place],
                comes_first: place == 0,
                syllable,
                commonness: vocabulary::commonness(pages),
                rivals: alike.iter().filter(is_rival).collect(),
            };
            partners.entry(word[1 - place]).or_default().push(found);
        }
    }
    let partner_rows = partners.iter().map(|(&c, found)| Row::with(vocabulary::partners_key(c), found));
    let syllable_rows = HAN.step_by(CHARS_PER_ENTRY as usize).map(|first| {
        let numbers =
            (first..).take(CHARS_PER_ENTRY as usize).map(|c| syllables.get(&c).map_or(0, |(number, _)| *number));
        Row { key: vocabulary::syllables_key(first), plain: keys::write_column(numbers), ..Row::default() }
    });
    partner_rows.chain(syllable_rows).collect()
}
