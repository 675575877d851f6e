//! The rows from which the engine reads pinyin: the site's pairs of characters, under their syllables.

use crate::indexer::chinese;
use crate::indexer::encode::Term;
use findling_core::bundle::table::Row;
use findling_core::bundle::vocabulary::{self, SYLLABLE_LIST_KEY, SpelledPair};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Other pairs only stand where one word ends and the next starts.
const MIN_WORD_PROBABILITY: f32 = 0.15;
const MAX_PAIRS_PER_KEY: usize = 8;
/// How much rarer a pair counts for each character that must have a reading other than its usual one.
const OTHER_READING: u8 = 2;

pub fn rows(terms: &[Term]) -> Vec<Row> {
    let mut pairs: BTreeMap<Vec<u8>, Vec<SpelledPair>> = BTreeMap::new();
    let mut syllables = BTreeSet::new();
    for term in terms.iter().filter(|term| term.word_probability >= MIN_WORD_PROBABILITY) {
        let Some((first, second)) = term.key.chars().collect_tuple() else { continue };
        let readings = |c| {
            chinese::readings(c)
                .into_iter()
                .enumerate()
                .map(|(rank, reading)| (reading, u8::from(rank > 0)))
                .collect_vec()
        };
        for ((a, a_is_rare), (b, b_is_rare)) in readings(first).into_iter().cartesian_product(readings(second)) {
            let commonness =
                (vocabulary::commonness(term.pages) + 2 * OTHER_READING) - OTHER_READING * (a_is_rare + b_is_rare);
            pairs.entry(vocabulary::pinyin_key(a.as_bytes(), b.as_bytes())).or_default().push(SpelledPair {
                first,
                second,
                commonness,
            });
            syllables.extend([a, b]);
        }
    }
    let row = |(key, mut pairs): (_, Vec<SpelledPair>)| {
        pairs.sort_by_key(|pair| Reverse(pair.commonness));
        pairs.truncate(MAX_PAIRS_PER_KEY);
        Row::with(key, &pairs)
    };
    let list = Row { key: SYLLABLE_LIST_KEY.into(), plain: syllables.iter().join(" ").into(), ..Row::default() };
    pairs.into_iter().map(row).chain((!syllables.is_empty()).then_some(list)).collect()
}
