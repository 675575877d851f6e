//! Finds two words that were typed as one: `stackoverflow` for "Stack Overflow", or `httpresponse` for `getHTTPResponse`.
//!
//! Only a word that no page has is parted, and only into words that some page has side by side. The query is not rewritten.
//! The word gets a clause like those of the glossary, with the two words as its equivalent.

use super::lookup::Lookup;
use super::phrase::Phrase;
use super::plan::{Clause, Plan};
use crate::bundle::BlockCache;
use crate::text::{Kind, is_stop_word};
use std::ops::RangeInclusive;

/// In bytes. Each place in a word costs a lookup.
const WORD_LENGTHS: RangeInclusive<usize> = 3..=48;
/// A query with more unknown words than this is about something else.
const MAX_WORDS: usize = 4;

/// A clause for each word of the plan that can be parted.
pub(super) fn clauses(cache: &mut BlockCache, plan: &Plan) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for (clause, lookup) in plan
        .clauses
        .iter()
        .filter_map(|clause| Some((clause, clause.token()?)))
        .filter(|(_, lookup)| is_candidate(lookup))
        .take(MAX_WORDS)
    {
        let phrase = part(plan, cache, lookup);
        clauses.extend(phrase.map(|phrase| Clause::equivalents(clause.slots.clone(), vec![phrase])));
    }
    clauses
}

fn is_candidate(lookup: &Lookup) -> bool {
    lookup.is_typed
        && matches!(lookup.token.kind, Kind::Word | Kind::Identifier)
        && !lookup.is_known()
        && WORD_LENGTHS.contains(&lookup.form.len())
}

/// Of the ways to part the word, the one that most pages have.
pub(super) fn part(plan: &Plan, cache: &mut BlockCache, lookup: &Lookup) -> Option<Phrase> {
    let head = plan.head;
    let form = Some(lookup.form.as_str()).filter(|_| is_candidate(lookup))?;
    let is_real = lookup.is_real_word(head, cache);
    let mut best: Option<(usize, Phrase)> = None;
    for at in 1..form.len() {
        let Some((first, second)) = form.split_at_checked(at) else { continue };
        // A number is never cut. A stray letter is a typo, and so is `selecton`, though pages have "select on".
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let is_piece = |text: &str| is_number(text) || (text.chars().count() > 1 && (is_real || !is_stop_word(text)));
        if is_number(&form[form.floor_char_boundary(at - 1)..form.ceil_char_boundary(at + 1)])
            || !is_piece(first)
            || !is_piece(second)
        {
            continue;
        }
        // The starts of a word lie together in the lexicon, so trying those first spares most requests.
        let mut is_written = |text: &str| {
            Lookup::tokens(head, text, 0..text.len()).pop().is_some_and(|mut word| {
                word.fetch(head, cache, 0);
                word.is_written()
            })
        };
        if !is_written(first) {
            continue;
        }
        let text = [first, " ", second].concat();
        let mut phrase = Phrase::look_up(head, cache, &text, 0..text.len(), false, false)?;
        // `carpet` is no way to write `car_pet`.
        phrase.may_be_in_identifier = !is_real && second.len() > 2 && first.len() > 2;
        let pages = plan.pages_with(cache, &phrase);
        if pages > best.as_ref().map_or(0, |(most, _)| *most) {
            best = Some((pages, phrase));
        }
    }
    best.map(|(_, phrase)| phrase)
}
