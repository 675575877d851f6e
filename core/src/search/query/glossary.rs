//! Finds the glossary's terms in a query, and looks up their equivalents.

use super::lookup::Lookup;
use super::phrase::Phrase;
use super::plan::Clause;
use super::stem_keys::{self, is_glossary_unit};
use super::syntax::{Item, Query};
use crate::bundle::head::Head;
use crate::bundle::{BlockCache, keys};

/// A clause for each run of the query's words that is a term of the glossary.
pub(super) fn clauses(head: &Head, cache: &mut BlockCache, clauses: &[Clause]) -> Vec<Clause> {
    let units = clauses.iter().filter(|clause| is_glossary_unit(clause.kind));
    let (units, lookups): (Vec<&Clause>, Vec<&Lookup>) =
        units.filter_map(|clause| Some((clause, clause.token()?))).unzip();
    let mut found = Vec::new();
    for start in 0..units.len() {
        for (length, equivalents) in terms_at_start(head, cache, &lookups[start..]) {
            found.push(Clause::equivalents(units[start].slots.start..units[start + length - 1].slots.end, equivalents));
        }
    }
    found
}

/// The equivalents of one side of an `OR`, if the whole side is a term of the glossary. Quotes ask for the very words.
pub(super) fn equivalents_of(head: &Head, cache: &mut BlockCache, query: &Query, item: &Item) -> Vec<Phrase> {
    let tokens = Lookup::tokens(head, &query.text, item.range());
    let units: Vec<&Lookup> =
        tokens.iter().filter(|lookup| is_glossary_unit(lookup.token.kind) && !item.is_strict()).collect();
    let whole = terms_at_start(head, cache, &units).into_iter().find(|(length, _)| *length == units.len());
    whole.map(|(_, equivalents)| equivalents).unwrap_or_default()
}

/// The terms that `units` start with, each as the count of its units and its equivalents.
fn terms_at_start(head: &Head, cache: &mut BlockCache, units: &[&Lookup]) -> Vec<(usize, Vec<Phrase>)> {
    let mut found = Vec::new();
    for (length, entry) in stem_keys::at_start(head, cache, keys::GLOSSARY, units) {
        let lines = entry.plain().split(|&byte| byte == b'\n').filter_map(|line| str::from_utf8(line).ok());
        let phrases = lines.filter_map(|text| Phrase::look_up(head, cache, text, 0..text.len(), false, false));
        found.push((length, phrases.collect()));
    }
    found
}
