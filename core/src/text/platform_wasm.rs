//! What `platform.rs` does, through the browser: the tables would double the engine's size.

use js_sys::{Function, JsString, RegExp, wasm_bindgen::JsValue};
use std::cell::OnceCell;

thread_local! {
    /// `(language, word) => stem`, backed by the stemmers that the site's languages need.
    pub static STEMMERS: OnceCell<Function> = const { OnceCell::new() };
}

fn to_rust(text: JsString) -> String {
    text.as_string().unwrap_or_default()
}

fn normalize(text: &str, form: &str) -> String {
    to_rust(JsString::from(text).normalize(form))
}

fn matches(pattern: &str, c: char) -> bool {
    RegExp::new(pattern, "u").test(c.encode_utf8(&mut [0; 4]))
}

pub fn compose(text: &str) -> String {
    normalize(text, "NFC")
}

pub(super) fn compose_compatible(text: &str) -> String {
    normalize(text, "NFKC")
}

pub(super) fn decompose_compatible(text: &str) -> String {
    normalize(text, "NFKD")
}

pub(crate) fn lowercase(text: &str) -> String {
    to_rust(JsString::from(text).to_lower_case())
}

pub(super) fn is_mark(c: char) -> bool {
    matches(r"\p{M}", c)
}

pub(super) fn is_decimal_digit(c: char) -> bool {
    matches(r"\p{Nd}", c)
}

pub(super) fn is_alphanumeric(c: char) -> bool {
    matches(r"[\p{Alphabetic}\p{N}]", c)
}

pub(super) fn stem(language: &str, word: &str) -> Option<String> {
    STEMMERS.with(|stemmers| stemmers.get()?.call2(&JsValue::NULL, &language.into(), &word.into()).ok()?.as_string())
}
