//! Turns a token into its form: the spelling that is left when what readers do not type is gone.

use super::chars::fold_char;
use super::language::{Language, stem};

/// What text analysis needs to know about one site.
#[derive(Clone, Default)]
pub struct Analyzer {
    /// The languages of the pages.
    pub languages: Vec<Language>,
    /// Traditional characters, in order, each with its Simplified one.
    pub simplified: Vec<(char, char)>,
}

impl Analyzer {
    /// Replaces `form` with the form of `token`.
    pub fn fold(&self, token: &str, form: &mut String) {
        form.clear();
        let mut chars = token.chars();
        while let Some(c) = chars.next() {
            let rest = chars.as_str().as_bytes();
            match c {
                // `e-mail` is `email`, but `1-2` is not `12`.
                '-' | '‐' | '‑' => {
                    if form.as_bytes().last().is_some_and(u8::is_ascii_digit)
                        && rest.first().is_some_and(u8::is_ascii_digit)
                    {
                        form.push('-');
                    }
                }
                '\'' | '’' if matches!(rest, b"s" | b"S") => return,
                '\'' | '’' => {}
                ':' if rest.first() == Some(&b':') => {}
                ':' => form.push('.'),
                _ if c.is_whitespace() => {}
                _ if c.is_ascii() => form.push(c.to_ascii_lowercase()),
                _ => fold_char(self.simplify(c), form),
            }
        }
    }

    pub fn simplify(&self, c: char) -> char {
        if c < '\u{3400}' {
            return c;
        }
        self.simplified.binary_search_by_key(&c, |pair| pair.0).map_or(c, |at| self.simplified[at].1)
    }

    /// The terms that a token of a query may stand for: its language is not known.
    pub fn stems(&self, token: &str, form: &str) -> Vec<String> {
        let mut stems = Vec::new();
        for &language in &self.languages {
            let stem = stem(token, form, language);
            if !stems.contains(&stem) {
                stems.push(stem);
            }
        }
        stems
    }
}
