//! The Unicode tables and extra stemmers of the native build. `platform_wasm.rs` gets the same
//! from the browser.

use frostem::Stemmer;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

pub fn compose(text: &str) -> String {
    if is_nfc(text) { text.into() } else { text.nfc().collect() }
}

pub(super) fn compose_compatible(text: &str) -> String {
    text.nfkc().collect()
}

pub(super) fn decompose_compatible(text: &str) -> String {
    text.nfkd().collect()
}

pub(crate) fn lowercase(text: &str) -> String {
    text.to_lowercase()
}

pub(super) fn is_mark(c: char) -> bool {
    unicode_normalization::char::is_combining_mark(c)
}

pub(super) fn is_decimal_digit(c: char) -> bool {
    c.general_category() == GeneralCategory::DecimalNumber
}

pub(super) fn is_alphanumeric(c: char) -> bool {
    c.is_alphanumeric()
}

pub(super) fn stem(language: &str, word: &str) -> Option<String> {
    Some(Stemmer::try_from_name(language).ok()?.stem(word).into_owned())
}
