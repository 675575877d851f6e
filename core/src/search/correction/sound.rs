//! Mends a wrong Chinese character. It is typed by its sound, so the slip is to pick a homophone.

use super::super::lookup::Lookup;
use super::super::plan::Plan;
use super::Edit;
use crate::bundle::head::Head;
use crate::bundle::vocabulary::{self, CHARS_PER_ENTRY, Partner};
use crate::bundle::{Cache, keys};
use crate::text::Kind;

/// A character is suspect when no page has it beside either of its neighbours. It is replaced
/// when one of the same sound makes a word with a neighbour. `lookups` are those of one item.
pub(super) fn correct(head: &Head, cache: &mut Cache, plan: &Plan, lookups: &[&Lookup]) -> Option<Edit> {
    let find =
        |kind: Kind, slot: u32| lookups.iter().find(|lookup| lookup.token.kind == kind && lookup.token.slot == slot);
    let char_of = |lookup: &Lookup| lookup.form.chars().next();
    let mut best: Option<(u8, Edit)> = None;
    for suspect in lookups.iter().filter(|lookup| lookup.token.kind == Kind::Char && !lookup.is_step && !plan.is_long())
    {
        let (slot, c) = (suspect.token.slot, char_of(suspect)?);
        let pairs = [find(Kind::Pair, slot.wrapping_sub(1)), find(Kind::Pair, slot)];
        // One that is often a word by itself needs no neighbour.
        if pairs.iter().flatten().any(|pair| pair.is_known())
            || suspect.is_common_word()
            || plan.is_in_glossary(suspect)
        {
            continue;
        }
        let syllables = head.appendix.get(cache, &vocabulary::syllables_key(c));
        let syllable = syllables.map_or(0, |entry| keys::read_column(entry.plain(), c as u32 % CHARS_PER_ENTRY));
        for (pair, neighbour, comes_first) in [(pairs[0], slot.wrapping_sub(1), false), (pairs[1], slot + 1, true)] {
            let neighbour = pair.and(find(Kind::Char, neighbour)).and_then(|lookup| char_of(lookup));
            let Some(entry) =
                neighbour.and_then(|neighbour| head.appendix.get(cache, &vocabulary::partners_key(neighbour)))
            else {
                continue;
            };
            for found in entry.decode::<Vec<Partner<&str>>>().unwrap_or_default() {
                let fits = (found.syllable, found.comes_first) == (syllable, comes_first)
                    && !found.rivals.chars().any(|rival| rival == c);
                if fits && best.as_ref().is_none_or(|(commonness, _)| found.commonness > *commonness) {
                    best = Some((found.commonness, (suspect.token.start..suspect.token.end, found.partner.into())));
                }
            }
        }
    }
    best.map(|(_, edit)| edit)
}
