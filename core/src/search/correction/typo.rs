//! Finds the site's word that is the fewest slips from a typed one. Slips count letters, not bytes.

use super::super::lookup::Lookup;
use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{self, words_key};
use crate::text::{Language, stem};

/// How many letters a word may have past the part of it that was mistyped.
const MAX_ENDING: usize = 6;

/// `is_doubtful` asks for more likeness.
pub(super) fn correct(head: &Head, cache: &mut Cache, lookup: &Lookup, is_doubtful: bool) -> Option<String> {
    let form = lookup.form.as_str();
    let typed: Vec<char> = form.chars().collect();
    let length = typed.len();
    let allowed = match (length, is_doubtful) {
        (..4, _) | (..6, true) => return None,
        (..8, _) | (_, true) => 1,
        _ => 2,
    };
    // The site may have the word only in another form, or it may be unfinished: then a stem is
    // one slip from the start of a word.
    let root: Vec<char> = lookup.stems.first().map(|stem| stem.chars().collect()).unwrap_or_default();
    let tries_root = !is_doubtful && root.len() >= 5 && length >= 6;
    // The first letter is right; or it is replaced; or it is missing; or it is extra or swapped.
    let shelves = [
        (
            0,
            typed[0],
            length.min(root.len()).min(length - allowed),
            length + if tries_root { MAX_ENDING } else { allowed },
        ),
        (1, typed[1], length, length),
        (1, typed[0], length + 1, length + 1),
        (0, typed[1], length - 1, length),
    ];
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let mut best: Option<((usize, bool, u8), String)> = None;
    let mut is_real = false;
    let (mut letters, mut rows) = (Vec::new(), Vec::new());
    // Too many short words differ in their first letter alone.
    for &(place, letter, shortest, longest) in &shelves[..if length < 6 { 1 } else { 4 }] {
        for entry in
            head.appendix.between(cache, &words_key(place, letter, shortest), &words_key(place, letter, longest))
        {
            for (word, commonness) in vocabulary::words(entry.plain()) {
                if commonness == vocabulary::ABSENT {
                    is_real |= word == form || lookup.stems.contains(&stem(word, word, Language::DEFAULT));
                    continue;
                }
                letters.clear();
                letters.extend(word.chars());
                let mut likeness = slips(&typed, &letters, allowed, &mut rows).map(|slips| 1 + allowed - slips);
                for end in (root.len().saturating_sub(1)..=root.len() + 1)
                    .filter(|_| tries_root && letters.first() == root.first())
                {
                    likeness = likeness.or_else(|| slips(&root, letters.get(..end)?, 1, &mut rows).map(|_| 0));
                }
                // People seldom get the first letter wrong.
                let Some(merit) = likeness.map(|likeness| (likeness, letters.first() == typed.first(), commonness))
                else {
                    continue;
                };
                if word != form && best.as_ref().is_none_or(|(best, _)| merit > *best) && digits(word) == digits(form) {
                    best = Some((merit, word.into()));
                }
            }
        }
    }
    best.map(|(_, word)| word).filter(|_| !is_real)
}

/// How many letters must be added, dropped, replaced or swapped with the next to turn `a` into
/// `b`, unless it is more than `allowed`. `rows` is scratch space.
fn slips(a: &[char], b: &[char], allowed: usize, rows: &mut Vec<usize>) -> Option<usize> {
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
        if rows[rows.len() - width..].iter().all(|&slips| slips > allowed) {
            return None;
        }
    }
    rows.last().copied().filter(|&slips| slips <= allowed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn slips_agree_with_a_library(a in "[abя]{0,7}", b in "[abя]{0,7}", allowed in 0usize..3) {
            let letters = |word: &str| word.chars().collect::<Vec<_>>();
            let expected = Some(strsim::osa_distance(&a, &b)).filter(|&slips| slips <= allowed);
            prop_assert_eq!(super::slips(&letters(&a), &letters(&b), allowed, &mut Vec::new()), expected);
        }
    }
}
