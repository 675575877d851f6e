//! Corrects the words of a query that no page has. A real word is never corrected, nor is a number, a phrase or an exclusion.

mod homophone;
mod layout;
mod pinyin;
mod typo;

use super::lookup::Lookup;
use super::parted;
use super::plan::Plan;
use super::syntax::{Item, Query};
use crate::bundle::BlockCache;
use crate::bundle::late::Chinese;
use crate::text::{Kind, is_stop_word, platform};
use std::ops::Range;

/// The keys that are signs in the English layout and letters in the Russian one.
pub(super) const LETTER_KEYS: &[u8] = b"[];',.`{}:<>~";
/// A query with more unknown words than this is about something else, not mistyped.
const MAX_CORRECTIONS: usize = 4;

struct Replacement {
    /// The bytes of the query that it replaces.
    range: Range<usize>,
    text: String,
}

/// The corrected query, if there is something to correct.
pub(super) fn correct(cache: &mut BlockCache, query: &Query, plan: &Plan) -> Option<String> {
    apply(&query.text, replacements(cache, query, plan))
}

fn is_word(lookup: &Lookup) -> bool {
    matches!(lookup.token.kind, Kind::Word | Kind::Identifier) && !is_stop_word(&lookup.form)
}

/// An item of the query, and those of its words that are to be corrected.
struct Suspect<'a> {
    item: &'a Item,
    lookups: Vec<&'a Lookup>,
    unknown: Vec<&'a Lookup>,
}

/// Tries the kinds of mistake in turn, from the one that is hardest to make by chance.
fn replacements(cache: &mut BlockCache, query: &Query, plan: &Plan) -> Vec<Replacement> {
    let head = plan.head;
    let suspect = |item| {
        let lookups = plan.lookups_in(Item::range(item));
        let is_understood = |lookup: &Lookup| {
            let contains =
                |whole: &&Lookup| whole.token.start <= lookup.token.start && lookup.token.end <= whole.token.end;
            lookups.iter().any(|whole| contains(whole) && whole.is_known()) || plan.is_in_glossary(lookup)
        };
        let mut unknown = lookups.clone();
        // A real word between signs may be a part of a word in the other layout.
        let is_alone = lookups.len() == 1 && !layout::is_suspect(plan, query.text_of(item), &lookups);
        unknown.retain(|lookup| {
            is_word(lookup) && !is_understood(lookup) && !(is_alone && lookup.is_real_word(head, cache))
        });
        Suspect { item, lookups, unknown }
    };
    let mut suspects: Vec<Suspect> =
        query.groups.iter().flatten().filter(|item| !item.is_phrase).map(suspect).collect();

    let is_retyped =
        |it: &&Suspect| !it.unknown.is_empty() || layout::is_suspect(plan, query.text_of(it.item), &it.lookups);
    let ranges: Vec<_> = suspects.iter().filter(is_retyped).map(|it| it.item.range()).collect();
    let mut replacements = layout::correct(cache, query, plan, &ranges);
    suspects.retain(|it| replacements.iter().all(|done| done.range != it.item.range));
    if head.site.has_chinese {
        Chinese::with(cache, |cache| replacements.extend(in_chinese(cache, query, plan, &suspects)));
    }
    let is_open = |word: &Lookup| replacements.iter().all(|done| !done.range.contains(&word.token.start));
    let unknown = suspects.iter().flat_map(|it| it.unknown.iter().map(move |&word| (it, word)));
    let mut typos = Vec::new();
    for (suspect, word) in unknown.filter(|(_, word)| is_open(word)).take(MAX_CORRECTIONS) {
        // Both before either is needed, so that they share round trips.
        let (is_parted, own) = (parted::part(plan, cache, word).is_some(), typo_in(cache, query, plan, suspect, word));
        typos.extend(own.into_iter().filter(|_| !is_parted));
    }
    replacements.extend(typos);
    replacements
}

/// Wrong characters, and pinyin.
fn in_chinese(cache: &mut BlockCache, query: &Query, plan: &Plan, suspects: &[Suspect]) -> Vec<Replacement> {
    let head = plan.head;
    let mut replacements: Vec<_> =
        suspects.iter().filter_map(|it| homophone::correct(head, cache, plan, &it.lookups)).collect();
    let mut spell = |range: Range<usize>| {
        let letters = platform::lowercase(query.text.get(range.clone())?);
        let is_pinyin = letters.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b' ' | b'\''));
        let text = is_pinyin.then(|| pinyin::to_characters(head, cache, &letters, range.end == query.text.len()))??;
        Some(Replacement { range, text })
    };
    let unknown = || suspects.iter().filter(|it| !it.unknown.is_empty());
    // The spaces in `shu ju ku` part syllables, and not words.
    let whole = (suspects.len() > 1 && unknown().count() > 0).then(|| spell(0..query.text.trim_end().len())).flatten();
    match whole {
        Some(whole) => replacements.push(whole),
        None => {
            for suspect in unknown().take(MAX_CORRECTIONS) {
                let own = spell(suspect.item.range()).map(|whole| vec![whole]);
                let words = suspect.unknown.iter().take(MAX_CORRECTIONS).map(|word| word.token.start..word.token.end);
                replacements.extend(own.unwrap_or_else(|| words.filter_map(&mut spell).collect()));
            }
        }
    }
    replacements
}

/// Corrects a word as a whole, or else the unknown parts of an identifier.
fn typo_in(cache: &mut BlockCache, query: &Query, plan: &Plan, suspect: &Suspect, word: &Lookup) -> Vec<Replacement> {
    let is_unknown_part = |part: &&&Lookup| {
        part.token.kind == Kind::Part && part.token.position == word.token.position && !part.is_known()
    };
    let unknown_parts: Vec<_> = suspect.lookups.iter().filter(is_unknown_part).take(MAX_CORRECTIONS).collect();
    // In a long question, or in a name made of known words, an unknown word is often just that.
    let is_doubtful = plan.is_long() || word.token.kind == Kind::Identifier && unknown_parts.is_empty();
    let mut correct = |lookup: &Lookup| {
        let (is_real, text) =
            (lookup.is_real_word(plan.head, cache), typo::correct(plan.head, cache, lookup, is_doubtful));
        Some(Replacement { range: lookup.token.start..lookup.token.end, text: text.filter(|_| !is_real)? })
    };
    match correct(word) {
        Some(whole) => vec![whole],
        None => {
            unknown_parts.into_iter().filter_map(|part| correct(part)).map(|part| with_capital(query, part)).collect()
        }
    }
}

/// A part of an identifier keeps its capital, or it would melt into the part before it.
fn with_capital(query: &Query, mut part: Replacement) -> Replacement {
    if let Some(first) = part.text.get_mut(..1).filter(|_| query.text.as_bytes()[part.range.start].is_ascii_uppercase())
    {
        first.make_ascii_uppercase();
    }
    part
}

fn apply(text: &str, mut replacements: Vec<Replacement>) -> Option<String> {
    let mut corrected = String::new();
    let mut done = 0;
    while let Some(first) = (0..replacements.len()).min_by_key(|&index| replacements[index].range.start) {
        let Replacement { range, text: replacement } = replacements.swap_remove(first);
        if let Some(between) = text.get(done..range.start) {
            corrected.extend([between, &replacement]);
            done = range.end;
        }
    }
    (done > 0).then(|| corrected + text.get(done..).unwrap_or_default())
}
