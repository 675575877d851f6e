//! Words that hide inside other words. The builder indexes them as further terms, and the engine looks for the same ones.

use super::language::{Language, stem};

/// In front of a form, among those of a term, when the term is only a variant of it: `RFC9110` among the forms of `9110`.
/// So the form is marked in excerpts, but no prefix leads through it to the term.
pub const VARIANT_MARK: char = '\u{1}';
/// In front of a term that is a long word's stem, written backwards. See [`reversed_key`].
pub const REVERSED_MARK: char = '\u{7F}';
/// A shorter word is no compound, and a shorter stem is the end of too many words.
pub const MIN_COMPOUND_LETTERS: usize = 7;
pub const MIN_HEAD_LETTERS: usize = 3;

/// Hebrew and Arabic write "and", "the", "in", "to" and the like as letters in front of a word. This gives the word without
/// one, two or three such letters. Which of those is right, if any, only a dictionary could tell.
pub fn without_prefixes(form: &str) -> impl Iterator<Item = &str> {
    const MIN_REST: usize = 3;
    let mut rest = form;
    (0..3).map_while(move |_| {
        rest = rest
            .strip_prefix("ال")
            .or_else(|| rest.strip_prefix(|c| "והבכלמשوفبكل".chars().any(|prefix| prefix == c)))?;
        Some(rest).filter(|rest| rest.chars().count() >= MIN_REST)
    })
}

/// `aspnet` for `asp.net`, and `1000` for `1.000`. Other numbers mean something else without their dots.
pub fn without_dots(form: &str) -> Option<String> {
    let mut parts = form.as_bytes().split(|&byte| byte == b'.').skip(1);
    let is_meant = form.as_bytes().contains(&b'.')
        && parts.all(|part| part.first().is_some_and(|first| !first.is_ascii_digit()) || part.len() == 3);
    is_meant.then(|| form.chars().filter(|&c| c != '.').collect())
}

/// The term under which a compound is found by its last part, the *head*. Its stem is written backwards, so that all words that
/// end in `bremse` start alike and are one range of the lexicon. That needs no dictionary of the language.
pub fn reversed_key(stem: &str) -> String {
    [REVERSED_MARK].into_iter().chain(stem.chars().rev()).collect()
}

/// What the stem of a compound ends in, if the compound ends in this word. Stemmers take more off a long word than off a short
/// one, so the word is stemmed behind some syllables that stand for any first part.
pub fn stem_as_head(token: &str, form: &str, language: Language) -> Option<String> {
    const FIRST_PART: &str = "tatatat";
    let long = stem(&[FIRST_PART, token].concat(), &[FIRST_PART, form].concat(), language);
    let is_long_enough = |stem: &String| stem.chars().count() >= MIN_HEAD_LETTERS;
    let head = long.strip_prefix(FIRST_PART).map(String::from).filter(is_long_enough);
    head.or_else(|| Some(stem(token, form, language)).filter(is_long_enough))
}
