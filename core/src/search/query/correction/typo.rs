//! Corrects a mistyped word to the site's word with the smallest edit distance. Edits count letters, not bytes.

use super::super::lookup::Lookup;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{self, words_key};
use std::ops::RangeInclusive;

/// How many letters a word may have past the part of it that was mistyped.
const MAX_ENDING: usize = 6;

/// The words of the site that have `letter` at `index`, and a length in this range.
struct WordSet {
    index: u8,
    letter: char,
    lengths: RangeInclusive<usize>,
}

/// How good a correction a word is. The fields count in their order.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    /// One more than the edits that were allowed and not needed. 0 when only the stems are alike.
    likeness: usize,
    /// People seldom get the first letter wrong.
    has_same_initial: bool,
    commonness: u8,
}

/// With `is_doubtful`, the word may well be meant as it is, so a correction must be closer to it.
pub(super) fn correct(head: &Head, cache: &mut BlockCache, lookup: &Lookup, is_doubtful: bool) -> Option<String> {
    let form = lookup.form.as_str();
    let typed: Vec<char> = form.chars().collect();
    let length = typed.len();
    let allowed = match (length, is_doubtful) {
        (..4, _) | (..6, true) => return None,
        (..8, _) | (_, true) => 1,
        _ => 2,
    };
    // The site may have the word only in another form, or it may be unfinished: then a stem is
    // one edit from the start of a word.
    let root: Vec<char> = lookup.stems.first().map(|stem| stem.chars().collect()).unwrap_or_default();
    let tries_root = !is_doubtful && root.len() >= 5 && length >= 6;
    let (shortest, longest) =
        (root.len().min(length - allowed), length + if tries_root { MAX_ENDING } else { allowed });
    // The first letter is right; or it is replaced; or it is missing; or it is extra or swapped.
    let sets = [
        WordSet { index: 0, letter: typed[0], lengths: shortest..=longest },
        WordSet { index: 1, letter: typed[1], lengths: length..=length },
        WordSet { index: 1, letter: typed[0], lengths: length + 1..=length + 1 },
        WordSet { index: 0, letter: typed[1], lengths: length - 1..=length },
    ];
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let mut best: Option<(Merit, String)> = None;
    let (mut letters, mut rows) = (Vec::new(), Vec::new());
    // Too many short words differ in their first letter alone.
    for set in &sets[..if length < 6 { 1 } else { sets.len() }] {
        let key = |length: &usize| words_key(set.index, set.letter, *length);
        for entry in head.appendix().between(cache, &key(set.lengths.start()), &key(set.lengths.end())) {
            for (word, commonness) in vocabulary::words(entry.plain()) {
                letters.clear();
                letters.extend(word.chars());
                let mut likeness = edit_distance(&typed, &letters, allowed, &mut rows).map(|edits| 1 + allowed - edits);
                for end in (root.len().saturating_sub(1)..=root.len() + 1)
                    .filter(|_| tries_root && letters.first() == root.first())
                {
                    likeness = likeness.or_else(|| edit_distance(&root, letters.get(..end)?, 1, &mut rows).map(|_| 0));
                }
                let Some(likeness) = likeness else { continue };
                let merit = Merit { likeness, has_same_initial: letters.first() == typed.first(), commonness };
                if word != form && best.as_ref().is_none_or(|(best, _)| merit > *best) && digits(word) == digits(form) {
                    best = Some((merit, word.into()));
                }
            }
        }
    }
    best.map(|(_, word)| word)
}

/// The optimal string alignment distance: how many letters must be added, dropped, replaced or swapped with
/// the next to turn `a` into `b`. `None` if it is more than `allowed`. `rows` is scratch space.
fn edit_distance(a: &[char], b: &[char], allowed: usize, rows: &mut Vec<usize>) -> Option<usize> {
    if a.len().abs_diff(b.len()) > allowed {
        return None;
    }
    let width = b.len() + 1;
    rows.clear();
    rows.extend(0..width);
    for (i, &letter) in a.iter().enumerate() {
        rows.push(i + 1);
        for (j, &other) in b.iter().enumerate() {
            let at = rows.len();
            let mut least =
                (rows[at - width - 1] + usize::from(letter != other)).min(rows[at - width] + 1).min(rows[at - 1] + 1);
            if i > 0 && j > 0 && letter == b[j - 1] && other == a[i - 1] {
                least = least.min(rows[at - 2 * width - 2] + 1);
            }
            rows.push(least);
        }
        if rows[rows.len() - width..].iter().all(|&edits| edits > allowed) {
            return None;
        }
    }
    rows.last().copied().filter(|&edits| edits <= allowed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn edit_distances_agree_with_a_library(a in "[abя]{0,7}", b in "[abя]{0,7}", allowed in 0usize..3) {
            let letters = |word: &str| word.chars().collect::<Vec<_>>();
            let expected = Some(strsim::osa_distance(&a, &b)).filter(|&edits| edits <= allowed);
            prop_assert_eq!(super::edit_distance(&letters(&a), &letters(&b), allowed, &mut Vec::new()), expected);
        }
    }
}
