//! Finds the entries of the lexicon that are filed under the stems of several words: glossary terms, and pins.

use super::lookup::Lookup;
use super::syntax::Query;
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};
use crate::text::Kind;

/// The tokens by whose stems such an entry is filed.
pub fn is_glossary_unit(kind: Kind) -> bool {
    matches!(kind, Kind::Word | Kind::Identifier | Kind::Char)
}

/// The entries of this `kind` whose words `units` start with, each after the count of its words. There is one for each count.
pub(super) fn at_start(head: &Head, cache: &mut BlockCache, kind: u8, units: &[&Lookup]) -> Vec<(usize, Entry)> {
    let mut found: Vec<(usize, Entry)> = Vec::new();
    for stem in units.iter().take(1).flat_map(|first| &first.stems) {
        // The stems have spaces between them, and `!` sorts just after a space.
        let key = keys::key(kind, stem.as_bytes());
        for entry in head.lexicon().table().between(cache, &key, &[&key[..], b"!"].concat()) {
            let stems: Vec<&[u8]> = entry.key()[1..].split(|&byte| byte == b' ').collect();
            let is_match = stems.len() <= units.len()
                && units.iter().zip(&stems).all(|(unit, stem)| unit.stems.iter().any(|own| own.as_bytes() == *stem));
            if is_match && found.iter().all(|(length, _)| *length != stems.len()) {
                found.push((stems.len(), entry));
            }
        }
    }
    found
}

/// The pages that the owner has pinned to the query as a whole. Operators ask for something else than its words, so a query
/// with any has no pins. `site:` only narrows them.
pub(super) fn pinned_pages(head: &Head, cache: &mut BlockCache, query: &Query) -> Vec<u32> {
    let mut tokens = Vec::new();
    for group in &query.groups {
        match &group[..] {
            [item] if !item.is_strict() && query.excluded.is_empty() => {
                tokens.extend(Lookup::tokens(head, &query.text, item.range()))
            }
            _ => return Vec::new(),
        }
    }
    let units: Vec<&Lookup> = tokens.iter().filter(|lookup| is_glossary_unit(lookup.token.kind)).collect();
    let whole = at_start(head, cache, keys::PIN, &units).into_iter().find(|(length, _)| *length == units.len());
    let column = whole.as_ref().map_or(&[][..], |(_, entry)| entry.plain());
    column.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
}
