//! Turns a token into its form: the spelling that is left when what readers do not type is gone.

use super::chars::{class, fold_char};
use super::language::{Language, stem};
use super::platform;

/// With this many digits, hyphens only group them.
const MIN_CODE_DIGITS: usize = 7;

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
        // Signs in front of a name, and those that are an operator, stay as they are.
        let name = token.trim_start_matches(|c| !class(c).is_word() && c.is_ascii());
        form.push_str(&token[..token.len() - name.len()]);
        let mut chars = name.chars();
        while let Some(c) = chars.next() {
            let rest = chars.as_str().as_bytes();
            match c {
                // `e-mail` is `email`, and an ISBN or a phone number is its digits. But `1-2` is not `12`.
                '-' | '‐' | '‑' => {
                    if form.as_bytes().last().is_some_and(u8::is_ascii_digit)
                        && rest.first().is_some_and(u8::is_ascii_digit)
                        && name.bytes().filter(u8::is_ascii_digit).count() < MIN_CODE_DIGITS
                    {
                        form.push('-');
                    }
                }
                '\'' | '’' if matches!(rest, b"s" | b"S") => return,
                '\'' | '’' | 'ʼ' | ',' => {}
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

/// The token in small letters with its accents, if that differs from its `form` by nothing else. The lexicon keeps this in
/// place of the form, so that accents which a reader does type can choose between `schon` and `schön`.
pub fn spelling(token: &str, form: &str) -> Option<String> {
    // Latin and Greek. Russians mostly leave the dots off ё, and in other scripts marks are as optional.
    let has_accent =
        token.chars().any(|c| matches!(c, '\u{C0}'..='\u{24F}' | '\u{370}'..='\u{3FF}' | '\u{1E00}'..='\u{1FFF}'));
    has_accent
        .then(|| platform::lowercase(token))
        .filter(|spelling| spelling != form && without_accents(spelling) == form)
}

/// Turns a [`spelling`] back into its form. A form stays as it is.
pub fn without_accents(spelling: &str) -> String {
    let mut form = String::new();
    spelling.chars().for_each(|c| if c.is_ascii() { form.push(c) } else { fold_char(c, &mut form) });
    form
}
