//! Finds the words of a query that no page has, so that the reader can be told that they were left out.

use super::lookup::Lookup;
use super::plan::Plan;
use crate::text::Kind;
use std::ops::Range;

/// The words as they stand in `text`, each once. A word is not missing if something that stands for it is known, such as
/// the compound that it is a part of, or an equivalent from the glossary.
pub(super) fn words(text: &str, plan: &Plan) -> Vec<String> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    // Whether the last range is a Chinese character that pages do have, though not beside these neighbours.
    let mut is_lone_character = false;
    for clause in plan.clauses.iter().filter(|clause| !clause.is_stop_word && !clause.is_equivalent()) {
        let is_word = |lookup: &&Lookup| {
            lookup.is_typed && matches!(lookup.token.kind, Kind::Word | Kind::Identifier | Kind::Char | Kind::Symbol)
        };
        let is_missing =
            |lookup: &&Lookup| if clause.token().is_some() { !plan.is_matched(clause) } else { !lookup.is_known() };
        for lookup in clause.lookups().into_iter().filter(is_word).filter(is_missing) {
            match ranges.last_mut() {
                Some(run) if lookup.token.kind == Kind::Char && run.end == lookup.token.start => {
                    (run.end, is_lone_character) = (lookup.token.end, false);
                }
                _ => {
                    ranges.truncate(ranges.len() - usize::from(is_lone_character));
                    ranges.push(lookup.token.start..lookup.token.end);
                    is_lone_character = lookup.token.kind == Kind::Char && lookup.is_known();
                }
            }
        }
    }
    ranges.truncate(ranges.len() - usize::from(is_lone_character));
    let mut words: Vec<String> = Vec::new();
    for word in ranges.into_iter().filter_map(|range| text.get(range)) {
        if !words.iter().any(|earlier| earlier == word) {
            words.push(word.into());
        }
    }
    words
}
