//! Apache's regular expressions, wildcards and tests of the URL.

use super::Condition;
use fancy_regex::Regex;
use std::sync::LazyLock;

static URL_TEST: LazyLock<regex::Regex> = LazyLock::new(|| {
    let test = r#"(?<sign>[=!])~\s*m?[/#|!](?<regex>.*)[/#|!](?<case>i?)|(?<operator>==|!=|-strc?match|-fnmatch)\s*['"](?<text>.*)['"]"#;
    regex::Regex::new(&format!(r"^%\{{REQUEST_URI\}}\s*(?:{test})$")).expect("the pattern is valid")
});

/// Each way to make one gives `None` for an expression that cannot be read.
#[derive(Clone)]
pub struct Pattern {
    regex: Regex,
    is_negated: bool,
}

impl Pattern {
    pub fn regex(text: &str) -> Option<Self> {
        Some(Self { regex: Regex::new(text).ok()?, is_negated: false })
    }

    /// As in mod_rewrite, where a leading `!` negates.
    pub fn negatable(text: &str, ignores_case: bool) -> Option<Self> {
        let flags = if ignores_case { "(?i)" } else { "" };
        Some(Self {
            is_negated: text.starts_with('!'),
            ..Self::regex(&[flags, text.trim_start_matches('!')].concat())?
        })
    }

    pub fn wildcard(text: &str) -> Option<Self> {
        let escaped = regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".").replace(r"\[!", "[^");
        Self::regex(&format!("^{}$", escaped.replace(r"\[", "[").replace(r"\]", "]").replace(r"\-", "-")))
    }

    /// `texts` are spellings of one thing.
    pub fn matches(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        texts.into_iter().any(|text| self.regex.is_match(text.as_ref()).unwrap_or(false)) != self.is_negated
    }
}

/// Reads the expression of an `<If>` or an `expr=`, if it only tests the URL.
pub fn url_expression(expression: &str) -> Option<Condition> {
    let test = |test: &str| {
        let test = URL_TEST.captures(test.trim())?;
        let pattern = match test.name("text") {
            Some(text) => Pattern { is_negated: &test["operator"] == "!=", ..Pattern::wildcard(text.as_str())? },
            None => Pattern::negatable(
                &[test["sign"].trim_start_matches('='), &test["regex"]].concat(),
                &test["case"] == "i",
            )?,
        };
        Some(Condition::Url(pattern))
    };
    let all = |tests: &str| tests.split(" && ").map(test).collect::<Option<_>>();
    expression.split(" || ").map(all).collect::<Option<_>>().map(Condition::AnyOf)
}
