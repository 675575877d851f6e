//! Reads text that was typed with the keyboard in the wrong one of the English and Russian layouts.

use super::super::lookup::Lookup;
use super::super::syntax::Query;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::text::platform;
use std::ops::Range;

/// The same keys in both layouts. With Shift, the punctuation keys give other signs.
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`{}:<>~";
const CYRILLIC: &str = "йцукенгшщзхъфывапролджэячсмитьбюёхъжбюё";
/// Nearly any two keys start some word.
const MIN_LETTERS: usize = 3;

/// What the same keys give in the other layout, if the site has all the words of that.
pub(super) fn correct(head: &Head, cache: &mut BlockCache, query: &Query, range: Range<usize>) -> Option<String> {
    let typed = platform::lowercase(query.text.get(range.clone())?);
    let (from, to) = if typed.is_ascii() { (LATIN, CYRILLIC) } else { (CYRILLIC, LATIN) };
    let retype = |c| from.chars().zip(to.chars()).find(|key| key.0 == c).map_or(c, |key| key.1);
    let retyped: String = typed.chars().map(retype).collect();
    let mut words = Lookup::tokens(head, &retyped, 0..retyped.len());
    words.retain(|word| word.is_positional);
    for word in &mut words {
        word.is_prefix = range.end == query.text.len() && word.token.end == retyped.len();
        word.fetch(head, cache, 0);
    }
    let has_long_word = words.iter().any(|word| word.form.chars().count() >= MIN_LETTERS);
    (retyped != typed && has_long_word && words.iter().all(Lookup::is_known)).then_some(retyped)
}
