//! Mends the words of a query that no page has. A word that any page has is never touched, nor is
//! a number, a phrase or an exclusion.

mod homophone;
mod layout;
mod typo;

use super::lookup::Lookup;
use super::plan::Plan;
use super::syntax::{Item, Query};
use crate::bundle::BlockCache;
use crate::bundle::late::Advanced;
use crate::text::{Kind, is_stop_word};
use std::ops::Range;

/// A query with more unknown words than this is about something else, not mistyped.
const MAX_CORRECTIONS: usize = 4;

struct Replacement {
    /// The bytes of the query that it replaces.
    range: Range<usize>,
    text: String,
}

/// The corrected query, if there is something to correct.
pub fn correct(cache: &mut BlockCache, query: &Query, plan: &Plan) -> Option<String> {
    let has_suspect = |item: &Item| {
        let lookups = plan.lookups_in(item.range.clone());
        lookups
            .iter()
            .any(|lookup| (is_word(lookup) && !lookup.is_known()) || homophone::is_suspect(plan, &lookups, lookup))
    };
    if query.groups.iter().flatten().any(has_suspect) {
        Advanced::with(cache, |cache| mend_all(cache, query, plan))?
    } else {
        None
    }
}

fn is_word(lookup: &Lookup) -> bool {
    matches!(lookup.token.kind, Kind::Word | Kind::Identifier) && !is_stop_word(&lookup.form)
}

fn mend_all(cache: &mut BlockCache, query: &Query, plan: &Plan) -> Option<String> {
    let head = plan.head;
    let mut edits: Vec<Replacement> = Vec::new();
    let mut tries = 0;
    for item in query.groups.iter().flatten().filter(|item| !item.is_phrase) {
        let lookups = plan.lookups_in(item.range.clone());
        let is_understood = |lookup: &Lookup| {
            let contains =
                |whole: &&Lookup| whole.token.start <= lookup.token.start && lookup.token.end <= whole.token.end;
            lookups.iter().any(|whole| contains(whole) && whole.is_known()) || plan.is_in_glossary(lookup)
        };
        let unknown: Vec<&Lookup> =
            lookups.iter().copied().filter(|lookup| is_word(lookup) && !is_understood(lookup)).collect();
        edits.extend(homophone::correct(head, cache, plan, &lookups));
        if unknown.is_empty() {
            continue;
        }
        if let Some(retyped) = layout::correct(head, cache, query, item.range.clone()) {
            edits.push(Replacement { range: item.range.clone(), text: retyped });
            continue;
        }
        for word in unknown {
            tries += 1;
            if tries > MAX_CORRECTIONS {
                break;
            }
            let is_unknown_part = |part: &&&Lookup| {
                part.token.kind == Kind::Part && part.token.position == word.token.position && !part.is_known()
            };
            let unknown_parts: Vec<_> = lookups.iter().filter(is_unknown_part).take(MAX_CORRECTIONS).collect();
            // In a long question, or in a name made of known words, an unknown word is often just that.
            let is_doubtful = plan.is_long() || word.token.kind == Kind::Identifier && unknown_parts.is_empty();
            let mut mend = |lookup: &Lookup| {
                let text = typo::correct(head, cache, lookup, is_doubtful)?;
                Some(Replacement { range: lookup.token.start..lookup.token.end, text })
            };
            match mend(word) {
                Some(edit) => edits.push(edit),
                None => edits.extend(
                    unknown_parts.into_iter().filter_map(|part| mend(part)).map(|edit| with_capital(query, edit)),
                ),
            }
        }
    }
    apply(&query.text, edits)
}

/// A part of an identifier keeps its capital, or it would melt into the part before it.
fn with_capital(query: &Query, mut edit: Replacement) -> Replacement {
    if let Some(first) = edit.text.get_mut(..1).filter(|_| query.text.as_bytes()[edit.range.start].is_ascii_uppercase())
    {
        first.make_ascii_uppercase();
    }
    edit
}

fn apply(text: &str, mut edits: Vec<Replacement>) -> Option<String> {
    let mut corrected = String::new();
    let mut done = 0;
    while let Some(first) = (0..edits.len()).min_by_key(|&index| edits[index].range.start) {
        let Replacement { range, text: replacement } = edits.swap_remove(first);
        if let Some(between) = text.get(done..range.start) {
            corrected.extend([between, &replacement]);
            done = range.end;
        }
    }
    (done > 0).then(|| corrected + text.get(done..).unwrap_or_default())
}
