//! Mends a wrong Chinese character. It is typed by its sound, so the usual mistake is to pick a homophone.

use super::super::lookup::Lookup;
use super::super::plan::Plan;
use super::Replacement;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{self, CHARS_PER_ENTRY, Partner};
use crate::bundle::{BlockCache, keys};
use crate::text::Kind;

fn find<'a>(lookups: &[&'a Lookup], kind: Kind, slot: u32) -> Option<&'a Lookup> {
    lookups.iter().copied().find(|lookup| lookup.token.kind == kind && lookup.token.slot == slot)
}

/// The pairs that a character makes with the one before and the one after. `lookups` are those of one item.
fn pairs<'a>(lookups: &[&'a Lookup], char: &Lookup) -> [Option<&'a Lookup>; 2] {
    [find(lookups, Kind::Pair, char.token.slot.wrapping_sub(1)), find(lookups, Kind::Pair, char.token.slot)]
}

/// Whether no page has it beside either of its neighbours. One that is often a word by itself needs none.
fn is_suspect(plan: &Plan, lookups: &[&Lookup], lookup: &Lookup) -> bool {
    lookup.token.kind == Kind::Char
        && !(lookup.is_positional || lookup.is_common_word() || plan.is_long())
        && !pairs(lookups, lookup).iter().flatten().any(|pair| pair.is_known())
}

fn char_of(lookup: &Lookup) -> Option<char> {
    lookup.form.chars().next()
}

/// Replaces a suspect character when one of the same sound makes a word with a neighbour.
pub(super) fn correct(head: &Head, cache: &mut BlockCache, plan: &Plan, lookups: &[&Lookup]) -> Option<Replacement> {
    let mut best: Option<(u8, Replacement)> = None;
    for suspect in lookups.iter().filter(|lookup| is_suspect(plan, lookups, lookup) && !plan.is_in_glossary(lookup)) {
        let (slot, c, pairs) = (suspect.token.slot, char_of(suspect)?, pairs(lookups, suspect));
        let syllables = head.appendix().get(cache, &vocabulary::syllables_key(c));
        let syllable = syllables.map_or(0, |entry| keys::read_column(entry.plain(), c as u32 % CHARS_PER_ENTRY));
        for (pair, neighbour, comes_first) in [(pairs[0], slot.wrapping_sub(1), false), (pairs[1], slot + 1, true)] {
            let neighbour = pair.and(find(lookups, Kind::Char, neighbour)).and_then(char_of);
            let Some(entry) =
                neighbour.and_then(|neighbour| head.appendix().get(cache, &vocabulary::partners_key(neighbour)))
            else {
                continue;
            };
            for found in entry.decode::<Vec<Partner<&str>>>().unwrap_or_default() {
                let fits = (found.syllable, found.comes_first) == (syllable, comes_first)
                    && !found.rivals.chars().any(|rival| rival == c);
                if fits && best.as_ref().is_none_or(|(commonness, _)| found.commonness > *commonness) {
                    best = Some((
                        found.commonness,
                        Replacement { range: suspect.token.start..suspect.token.end, text: found.partner.into() },
                    ));
                }
            }
        }
    }
    best.map(|(_, edit)| edit)
}
