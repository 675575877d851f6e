//! Finds the words of a query that have a row in the table of related terms.

use super::super::lookup::Lookup;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::related::{self, MAX_CHINESE_CHARS, Row};
use crate::text::{Kind, is_stop_word};
use std::ops::Range;

/// A word's cost is about the binary logarithm of one over its probability. By Zipf's law that is this much more than the
/// logarithm of its rank.
const COST_OF_A_WORD: u32 = 4;
const COST_OF_UNKNOWN_CHARACTER: u32 = 28;

pub(super) struct Word {
    /// The bytes of the query that it stands on.
    pub range: Range<usize>,
    pub form: String,
    pub row: Option<Row>,
}

/// The words in a part of `text`, without stop words, numbers and names from code.
pub(super) fn find(head: &Head, cache: &mut BlockCache, text: &str, range: Range<usize>) -> Vec<Word> {
    let (mut words, mut run) = (Vec::new(), Vec::new());
    let lookups = Lookup::tokens(head, text, range);
    for lookup in &lookups {
        let range = lookup.token.start..lookup.token.end;
        if lookup.token.kind != Kind::Pair
            && run.last().is_some_and(|last: &&Lookup| last.token.end != range.start || lookup.token.kind != Kind::Char)
        {
            words.extend(segment(head, cache, &std::mem::take(&mut run)));
        }
        match lookup.token.kind {
            Kind::Char => run.push(lookup),
            Kind::Word if related::script_bit(&lookup.form) != 0 && lookup.form.chars().nth(1).is_some() => {
                let row = related::row(head, cache, &related::key(&lookup.form));
                words.push(Word { range, form: lookup.form.clone(), row });
            }
            _ => {}
        }
    }
    words.extend(segment(head, cache, &run));
    words.retain(|word| !is_stop_word(&word.form));
    words
}

/// Cuts a run of characters into its likeliest words, by the Viterbi algorithm.
fn segment(head: &Head, cache: &mut BlockCache, run: &[&Lookup]) -> Vec<Word> {
    // For each start, from the last: the cost of the best cuts from there on, and the length and text of their first word.
    let mut best: Vec<(u32, usize, Option<Word>)> = vec![(0, 0, None)];
    for start in (0..run.len()).rev() {
        let (mut form, mut chosen) = (String::new(), (u32::MAX, 1, None));
        for (length, last) in (1..=MAX_CHINESE_CHARS).zip(&run[start..]) {
            form.push_str(&last.form);
            // A stop character has no clause, so its bucket has not come with the others.
            let row = (length > 1 || !is_stop_word(&form)).then(|| related::row(head, cache, &form)).flatten();
            let own_cost = match &row {
                Some(row) => COST_OF_A_WORD + row.log_rank,
                None if is_stop_word(&form) => 2 * COST_OF_A_WORD,
                None if length == 1 => COST_OF_UNKNOWN_CHARACTER,
                None => continue,
            };
            let cost = own_cost + best[best.len() - length].0;
            if cost <= chosen.0 {
                let range = run[start].token.start..last.token.end;
                chosen = (cost, length, Some(Word { range, form: form.clone(), row }));
            }
        }
        best.push(chosen);
    }
    let (mut words, mut left) = (Vec::new(), run.len());
    while left > 0 {
        words.extend(best[left].2.take());
        left -= best[left].1;
    }
    words
}
