//! One Snowball stemmer as a wasm module of its own, so that a site's readers download only those
//! of its languages. Words pass one character at a time, which needs no glue code: `push` each,
//! call `stem`, and `shift` until 0.

// Exporting a name counts as unsafe.
#![allow(unsafe_code)]

use frostem::{Algorithm, Stemmer};
use std::cell::RefCell;

thread_local! {
    static WORD: RefCell<String> = const { RefCell::new(String::new()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn push(code: u32) {
    WORD.with_borrow_mut(|word| word.extend(char::from_u32(code)));
}

/// Leaves the stem backwards, for `shift` to take from the end.
#[unsafe(no_mangle)]
pub extern "C" fn stem() {
    if let Some(&algorithm) = Algorithm::all().first() {
        WORD.with_borrow_mut(|word| *word = Stemmer::new(algorithm).stem(word).chars().rev().collect());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shift() -> u32 {
    WORD.with_borrow_mut(|word| word.pop().map_or(0, u32::from))
}
