//! Apache's regular expressions and wildcards.

use regex::Regex;
use std::sync::LazyLock;

/// Apache's expressions can look ahead and behind, and the `regex` crate's cannot.
static LOOK_AROUND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\(\?<?[!=](?:[^()]|\([^()]*\))*\)").expect("the pattern is valid"));

#[derive(Clone)]
pub struct Pattern {
    /// One that cannot be read matches everything, so that it keeps no less private than in Apache.
    regex: Option<Regex>,
    is_negated: bool,
}

impl Pattern {
    /// Without its look-arounds it matches more, and never less.
    pub fn regex(text: &str) -> Self {
        Self { regex: Regex::new(&LOOK_AROUND.replace_all(text, "")).ok(), is_negated: false }
    }

    /// As in mod_rewrite, where a leading `!` negates.
    pub fn negatable(text: &str, ignores_case: bool) -> Self {
        let flags = if ignores_case { "(?i)" } else { "" };
        Self { is_negated: text.starts_with('!'), ..Self::regex(&[flags, text.trim_start_matches('!')].concat()) }
    }

    pub fn wildcard(text: &str) -> Self {
        let escaped = regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".").replace(r"\[!", "[^");
        Self::regex(&format!("^{}$", escaped.replace(r"\[", "[").replace(r"\]", "]").replace(r"\-", "-")))
    }

    /// `texts` are spellings of one thing.
    pub fn matches(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        let Some(regex) = &self.regex else { return true };
        texts.into_iter().any(|text| regex.is_match(text.as_ref())) != self.is_negated
    }
}
