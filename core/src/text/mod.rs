//! Text analysis. A page, a query and an excerpt all go through the same three steps:
//! [`tokenize`] finds the tokens, [`Analyzer::fold`] gives each its *form*, and [`stem`] gives
//! the *term* under which it is indexed.

mod chars;
mod fold;
pub mod hangul;
mod language;
#[cfg_attr(target_arch = "wasm32", path = "platform_wasm.rs")]
pub mod platform;
mod stop_words;
mod symbols;
mod tokens;
pub mod variants;

pub use chars::{Class, class, is_han};
pub use fold::{Analyzer, spelling, without_accents};
pub use language::{Language, SIMPLIFIED_CHINESE, chinese_variant, primary_subtag, stem};
pub use stop_words::is_stop_word;
pub use symbols::for_each_symbol;
pub use tokens::{Kind, Token, tokenize};
