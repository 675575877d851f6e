//! Finds the glossary's terms in a query, and gives each a clause for its equivalents.

use super::lookup::Lookup;
use super::phrase::Phrase;
use super::plan::{Clause, Subject};
use crate::bundle::head::Head;
use crate::bundle::{BlockCache, keys};
use crate::text::Kind;

/// The tokens by whose stems a glossary term is filed.
pub fn is_glossary_unit(kind: Kind) -> bool {
    matches!(kind, Kind::Word | Kind::Identifier | Kind::Char)
}

pub(super) fn clauses(head: &Head, cache: &mut BlockCache, clauses: &[Clause]) -> Vec<Clause> {
    let units: Vec<(&Clause, &Lookup)> = clauses
        .iter()
        .filter(|clause| is_glossary_unit(clause.kind))
        .filter_map(|clause| Some((clause, clause.token()?)))
        .collect();
    let mut found: Vec<Clause> = Vec::new();
    for (start, (first, lookup)) in units.iter().enumerate() {
        for stem in &lookup.stems {
            let key = keys::key(keys::GLOSSARY, stem.as_bytes());
            for entry in head.lexicon().table().between(cache, &key, &[&key[..], b"!"].concat()) {
                let stems: Vec<&[u8]> = entry.key()[1..].split(|&byte| byte == b' ').collect();
                let Some(run) = units.get(start..start + stems.len()) else { continue };
                let slots = first.slots.start..run[run.len() - 1].0.slots.end;
                let is_term =
                    run.iter().zip(stems).all(|((_, unit), stem)| unit.stems.iter().any(|own| own.as_bytes() == stem));
                if !is_term || found.iter().any(|clause| clause.slots == slots) {
                    continue;
                }
                let equivalents =
                    entry.plain().split(|&byte| byte == b'\n').filter_map(|line| str::from_utf8(line).ok());
                let phrases = equivalents
                    .filter_map(|text| Phrase::look_up(head, cache, text, 0..text.len(), false, false))
                    .collect();
                found.push(Clause {
                    kind: Kind::Compound,
                    slots,
                    position: None,
                    is_stop_word: false,
                    subject: Subject::Equivalents(phrases),
                });
            }
        }
    }
    found
}
