//! Reads pinyin that was typed without an input method: `shujuku` is 数据库.
//!
//! The site's pairs of characters are filed under their two syllables. A Viterbi search finds the likeliest characters that
//! spell all of the text, where each is in a known pair with the one before or the one after.

use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{SYLLABLE_LIST_KEY, SpelledPair, pinyin_key};

const MAX_LETTERS: usize = 48;
/// What a pair must be worth to be preferred to a shorter spelling with fewer characters.
const PAIR_COST: i32 = 4;

/// The best way found to spell the text up to `end`, among those that have the same last syllable and character.
struct Path {
    last_start: usize,
    end: usize,
    text: String,
    score: i32,
}

/// `letters` are small ASCII letters, with any `'` or space between syllables. With `may_be_unfinished`, the last syllable may
/// be only begun.
pub(super) fn to_characters(
    head: &Head,
    cache: &mut BlockCache,
    letters: &str,
    may_be_unfinished: bool,
) -> Option<String> {
    let letters: Vec<u8> = letters.bytes().filter(u8::is_ascii_lowercase).collect();
    let list = head.appendix().get(cache, SYLLABLE_LIST_KEY).filter(|_| letters.len() <= MAX_LETTERS)?;
    // The syllables that may start at a place, each with the place where it ends.
    let syllables_at = |start: usize| {
        let rest = &letters[start..];
        let fits = move |syllable: &&[u8]| {
            rest.starts_with(syllable) || (may_be_unfinished && !rest.is_empty() && syllable.starts_with(rest))
        };
        list.plain()
            .split(|&byte| byte == b' ')
            .filter(fits)
            .map(move |syllable| (syllable, start + syllable.len().min(rest.len())))
    };

    let mut paths: Vec<Path> = Vec::new();
    // Known from the syllables alone, so that all pairs are fetched in one round trip.
    let mut is_syllable_start = vec![false; letters.len() + 1];
    is_syllable_start[0] = true;
    for start in 0..letters.len() {
        for (first, middle) in syllables_at(start).filter(|_| is_syllable_start[start]).collect::<Vec<_>>() {
            is_syllable_start[middle] = true;
            for (second, end) in syllables_at(middle) {
                let Some(entry) = head.appendix().get(cache, &pinyin_key(first, second)) else { continue };
                // A syllable that was typed in full is likelier than one that it starts.
                let missing = (second.len() - (end - middle)) as i32;
                for pair in entry.decode::<Vec<SpelledPair>>().unwrap_or_default() {
                    let gain = i32::from(pair.commonness) - PAIR_COST * missing.min(1);
                    extend(&mut paths, &pair, gain, [start, middle, end]);
                }
            }
        }
    }
    paths.into_iter().filter(|path| path.end == letters.len()).max_by_key(|path| path.score).map(|path| path.text)
}

/// Adds the best path that ends in `pair`, whose syllables lie between the three places.
fn extend(paths: &mut Vec<Path>, pair: &SpelledPair, gain: i32, [start, middle, end]: [usize; 3]) {
    // The pair starts the text, or follows a path as a new word, or has a path's last character as its first.
    let mut best = (start == 0).then(|| (gain, String::from(pair.first)));
    for path in paths.iter() {
        let is_overlap = (path.last_start, path.end) == (start, middle) && path.text.ends_with(pair.first);
        let score = path.score + gain - if is_overlap { PAIR_COST } else { 0 };
        if (is_overlap || path.end == start) && best.as_ref().is_none_or(|(most, _)| score > *most) {
            let mut text = path.text.clone();
            text.extend((!is_overlap).then_some(pair.first));
            best = Some((score, text));
        }
    }
    if let Some((score, mut text)) = best {
        text.push(pair.second);
        paths.push(Path { last_start: middle, end, text, score });
    }
}
