//! Finds the site's word that is the fewest slips from a typed one. Slips count letters, not bytes.

use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{self, words_key};

/// `is_doubtful` asks for more likeness.
pub(super) fn correct(head: &Head, cache: &mut Cache, form: &str, is_doubtful: bool) -> Option<String> {
    let typed: Vec<char> = form.chars().collect();
    let length = typed.len();
    let allowed = match (length, is_doubtful) {
        (..4, _) | (..6, true) => return None,
        (..8, _) | (_, true) => 1,
        _ => 2,
    };
    // The first letter is right; or it is replaced; or it is missing; or it is extra or swapped.
    let shelves = [
        (0, typed[0], length - allowed, length + allowed),
        (1, typed[1], length, length),
        (1, typed[0], length + 1, length + 1),
        (0, typed[1], length - 1, length),
    ];
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let mut best: Option<((usize, bool, u8), String)> = None;
    let (mut letters, mut rows) = (Vec::new(), Vec::new());
    for (place, letter, shortest, longest) in shelves {
        for entry in
            head.appendix.between(cache, &words_key(place, letter, shortest), &words_key(place, letter, longest))
        {
            for (word, commonness) in vocabulary::words(entry.plain()) {
                letters.clear();
                letters.extend(word.chars());
                let Some(slips) = slips(&typed, &letters, allowed, &mut rows) else { continue };
                // People seldom get the first letter wrong.
                let merit = (allowed - slips, letters.first() == typed.first(), commonness);
                if slips > 0 && best.as_ref().is_none_or(|(best, _)| merit > *best) && digits(word) == digits(form) {
                    best = Some((merit, word.into()));
                }
            }
        }
    }
    best.map(|(_, word)| word)
}

/// How many letters must be added, dropped, replaced or swapped with the next to turn `a` into
/// `b`, unless it is more than `allowed`. `rows` is scratch space.
fn slips(a: &[char], b: &[char], allowed: usize, rows: &mut Vec<usize>) -> Option<usize> {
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
