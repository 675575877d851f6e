//! Entries of the lexicon that lead from what a reader may type to a term that stemming would not find.

use super::encode::Term;
use super::tables::Form;
use super::word_lists::{Relation, related};
use findling_core::text::variants::without_dots;
use findling_core::text::{Language, stem};
use rayon::prelude::*;
use std::borrow::Cow;

pub struct Alias<'a> {
    pub key: Cow<'a, str>,
    /// An index into the terms.
    pub term: usize,
}

/// `terms` and `forms` are sorted. An alias may come twice.
pub fn all<'a>(terms: &[Term], forms: &[Form<'a>]) -> Vec<Alias<'a>> {
    let has_term = |key: &str| terms.binary_search_by(|term| term.key.as_str().cmp(key)).is_ok();
    let has_form = |form: &str| forms.binary_search_by(|(known, _)| known.cmp(&form)).is_ok();
    let of_form = |&(form, term): &Form<'a>| {
        // So that a prefix reaches past the end of the stem. The key itself is found by any prefix of it.
        let own = (!terms[term].key.starts_with(form)).then_some(Cow::Borrowed(form));
        // `nodejs` finds Node.js by being parted, but not on a site that also has `nodejs`.
        let undotted = without_dots(form).filter(|word| word.starts_with(char::is_alphabetic) && has_form(word));
        // `leave` finds `left`, but only where it would find nothing else.
        let lemmas = related(form, Relation::PossibleLemma).into_iter().filter(|lemma| !has_term(lemma));
        own.into_iter().chain(undotted.into_iter().chain(lemmas).map(Cow::Owned)).map(move |key| Alias { key, term })
    };
    // `mice` finds `mouse`. So does `left` find `leave`, on a site that lacks `left`.
    let of_term = |(term, Term { key, .. }): (usize, &Term)| {
        let is_meant = |form: &String| {
            !related(form, Relation::Lemma).is_empty() || !has_term(&stem(form, form, Language::DEFAULT))
        };
        related(key, Relation::Form)
            .into_iter()
            .filter(is_meant)
            .map(move |form| Alias { key: form.into(), term })
            .collect::<Vec<_>>()
    };
    forms.par_iter().flat_map_iter(of_form).chain(terms.par_iter().enumerate().flat_map_iter(of_term)).collect()
}
