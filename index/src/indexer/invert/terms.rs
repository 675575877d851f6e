//! The terms that a token is filed under: its own, and those of the words that hide in it.

use crate::indexer::word_lists::{Relation, related};
use findling_core::text::variants::{MIN_COMPOUND_LETTERS, VARIANT_MARK, reversed_key, without_dots, without_prefixes};
use findling_core::text::{Analyzer, Language, spelling, stem};

/// Folding can lengthen a token past what a key may be.
const MAX_FORM_BYTES: usize = 200;

/// A term, and the form under which it lists the token.
pub struct Filing {
    pub key: String,
    pub form: String,
}

/// The token's own term comes first. There is none if folding leaves nothing of the token.
pub fn filings(analyzer: &Analyzer, token: &str, language: Language) -> Vec<Filing> {
    let mut form = String::new();
    analyzer.fold(token, &mut form);
    if form.is_empty() || form.len() > MAX_FORM_BYTES {
        return Vec::new();
    }
    let lemma = (language == Language::DEFAULT).then(|| related(&form, Relation::Lemma).pop()).flatten();
    let key = lemma.unwrap_or_else(|| stem(token, &form, language));

    let number = without_dots(&form).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let words = without_prefixes(&form).chain(name_and_number(&form).into_iter().flatten()).chain(number.as_deref());
    let variant = |word| Filing { key: stem(word, word, language), form: format!("{VARIANT_MARK}{form}") };
    let mut variants: Vec<Filing> = words.map(variant).filter(|variant| variant.key != key).collect();
    if language.has_compounds()
        && form.len() >= MIN_COMPOUND_LETTERS
        && form.bytes().all(|byte| byte.is_ascii_lowercase())
    {
        variants.push(Filing { key: reversed_key(&key), form: reversed_key(&key) });
    }
    variants.insert(0, Filing { form: spelling(token, &form).unwrap_or(form), key });
    variants
}

/// The two halves of `rfc9110` or `750ml`. A half of one character is left out, as it would find too much.
fn name_and_number(form: &str) -> Option<Vec<&str>> {
    let starts_with_digit = form.starts_with(|c: char| c.is_ascii_digit());
    let (first, second) = form.split_at(form.find(|c: char| c.is_ascii_digit() != starts_with_digit)?);
    let (number, name) = if starts_with_digit { (first, second) } else { (second, first) };
    let is_pair = number.bytes().all(|byte| byte.is_ascii_digit()) && name.chars().all(char::is_alphabetic);
    is_pair.then(|| [first, second].into_iter().filter(|half| half.chars().count() > 1).collect())
}
