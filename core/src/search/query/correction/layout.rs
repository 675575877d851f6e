//! Reads text that was typed with the keyboard in the wrong one of the English and Russian layouts.

use super::super::lookup::Lookup;
use super::super::plan::Plan;
use super::super::syntax::Query;
use super::{LETTER_KEYS, Replacement};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::text::{is_stop_word, platform};
use std::ops::Range;

/// The same keys in both layouts. With Shift, the punctuation keys give other signs.
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`{}:<>~/?";
const CYRILLIC: &str = "йцукенгшщзхъфывапролджэячсмитьбюёхъжбюё.,";
/// Nearly any two keys start some word, and many that are shorter than this are one by chance.
const MIN_LETTERS: usize = 3;

/// Whether Latin text may be a Russian word although the site has its pieces: `e;t` is уже, and not `e` and `t`.
pub(super) fn is_suspect(plan: &Plan, typed: &str, lookups: &[&Lookup]) -> bool {
    let has_letter_key = typed.trim_end_matches([',', '.', ':']).bytes().any(|byte| LETTER_KEYS.contains(&byte));
    let is_known_whole = |lookup: &&Lookup| lookup.is_known() && lookup.token.end - lookup.token.start == typed.len();
    plan.head.site.has_cyrillic && has_letter_key && !lookups.iter().any(is_known_whole)
}

/// Retypes the words in `suspects`. If that works for any, the reader had the wrong layout for the others too, so those are
/// retyped unless they are long words that the site has.
pub(super) fn correct(
    cache: &mut BlockCache,
    query: &Query,
    plan: &Plan,
    suspects: &[Range<usize>],
) -> Vec<Replacement> {
    let words: Vec<Range<usize>> = query.words_between_spaces();
    let mut replacements: Vec<Replacement> = Vec::new();
    let is_latin = |range: &Range<usize>| query.text[range.clone()].is_ascii();
    for range in suspects {
        replacements.extend(retype(plan.head, cache, query, range.clone()));
    }
    let Some(was_latin) = replacements.first().map(|first| is_latin(&first.range)) else { return replacements };
    for range in words.into_iter().filter(|range| is_latin(range) == was_latin && !suspects.contains(range)) {
        let is_meant = |lookup: &&Lookup| lookup.is_written() && lookup.form.chars().count() > MIN_LETTERS;
        if !plan.lookups_in(range.clone()).iter().any(is_meant) {
            replacements.extend(retype(plan.head, cache, query, range));
        }
    }
    replacements
}

/// What the same keys give in the other layout, if the site has all the words of that.
fn retype(head: &Head, cache: &mut BlockCache, query: &Query, range: Range<usize>) -> Option<Replacement> {
    let typed = platform::lowercase(query.text.get(range.clone())?);
    let (from, to) = if typed.is_ascii() { (LATIN, CYRILLIC) } else { (CYRILLIC, LATIN) };
    let retype = |c| from.chars().zip(to.chars()).find(|key| key.0 == c).map_or(c, |key| key.1);
    let text: String = typed.chars().map(retype).collect();
    let mut words = Lookup::tokens(head, &text, 0..text.len());
    words.retain(|word| word.is_positional);
    let is_long = words.iter().any(|word| word.form.chars().count() >= MIN_LETTERS);
    let may_be_unfinished = range.end == query.text.len() && (is_long || range.start > 0);
    for word in &mut words {
        word.is_prefix = may_be_unfinished && word.token.end == text.len();
        word.fetch(head, cache, 0);
    }
    // Short pieces with signs between them are no sign of a word.
    let is_plausible = is_long || matches!(&words[..], [word] if word.token.end - word.token.start == text.len());
    let is_known = |word: &Lookup| word.is_known() || (is_stop_word(&word.form) && range.len() < query.text.len());
    (text != typed && is_plausible && words.iter().all(is_known)).then_some(Replacement { range, text })
}
