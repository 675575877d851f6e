//! Widens a query's tokens in the ways that only some languages need. It is a late module, so other readers never load it.

use super::lookup::{Kinship, Lookup};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::late::OtherScripts;
use crate::bundle::lexicon::Term;
use crate::text::variants::{reversed_key, stem_as_head, without_prefixes};
use crate::text::{Kind, hangul};

/// Shorter words start too many others.
const MIN_FIRST_PART_LETTERS: usize = 4;

/// `is_last` says that the token ends the query, so that it may be unfinished.
pub(super) fn widen(head: &Head, cache: &mut BlockCache, lookup: &mut Lookup, text: &str, is_last: bool) {
    let last = lookup.form.chars().next_back().unwrap_or_default();
    let is_word = lookup.token.kind == Kind::Word;
    if is_last && hangul::is_hangul(last) && lookup.is_positional {
        OtherScripts::with(cache, |cache| finish_syllable(head, cache, lookup, last));
    } else if is_word && matches!(last, '\u{5D0}'..='\u{6FF}') {
        OtherScripts::with(cache, |cache| drop_prefixes(head, cache, lookup));
    } else if is_word && last.is_ascii_lowercase() && head.site.has_compounds {
        OtherScripts::with(cache, |_| find_in_compounds(head, lookup, text));
    }
}

/// Adds the terms that a Korean token may still become.
fn finish_syllable(head: &Head, cache: &mut BlockCache, lookup: &mut Lookup, last: char) {
    let start = &lookup.form[..lookup.form.len() - last.len_utf8()];
    let key = |c: char| [start, c.encode_utf8(&mut [0; 4])].concat();
    let ranges = hangul::completions(last).into_iter().chain(hangul::without_final(last).map(|open| open..=open));
    let mut terms = Vec::new();
    for range in ranges {
        let entries =
            head.lexicon().table().between(cache, key(*range.start()).as_bytes(), key(*range.end()).as_bytes());
        // Between two single syllables lie the pairs that start with them.
        let as_long = entries.into_iter().filter(|entry| entry.key().len() == lookup.form.len());
        terms.extend(as_long.filter_map(Term::read));
    }
    lookup.add_variants(terms);
}

fn drop_prefixes(head: &Head, cache: &mut BlockCache, lookup: &mut Lookup) {
    let mut terms = Vec::new();
    for word in without_prefixes(&lookup.form) {
        for stem in head.analyzer.stems(word, word) {
            terms.extend(head.lexicon().term(cache, stem.as_bytes()));
        }
    }
    lookup.add_variants(terms);
}

/// `Bremse` also finds `Fahrradbremse` and `Bremsbelag`.
fn find_in_compounds(head: &Head, lookup: &mut Lookup, text: &str) {
    let languages = &head.site.stemmers;
    for &language in languages.iter().filter(|language| language.has_compounds()) {
        if let Some(stem) = stem_as_head(lookup.token.text(text), &lookup.form, language) {
            lookup.add_relatives(reversed_key(&stem), Kinship::LastPart(stem));
        }
    }
    // The lexicon does not say in which language a term is, and in others a word's start is seldom a word.
    if let Some(stem) = lookup.stems.first().filter(|stem| stem.len() >= MIN_FIRST_PART_LETTERS)
        && languages.iter().all(|language| language.has_compounds())
    {
        lookup.add_relatives(stem.clone(), Kinship::FirstPart);
    }
}
