//! Finds the tokens of a text. Tokens overlap: `maxDelay` gives `max`, `Delay` and `maxDelay`.

use super::chars::{Class, class, is_kana, is_raised_digit};
use super::stop_words::is_stop_word;

/// Longer words, such as base64 data, take a position but are not tokens.
const MAX_TOKEN_BYTES: usize = 160;
const MAX_UNIT_LETTERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// `snake_case`, `camelCase` or `notepad++` as a whole.
    Identifier,
    /// One part of an identifier.
    Part,
    /// Words that may be typed as one: those joined by hyphens, apostrophes, dots or `::`, the groups of a long number,
    /// and a number with its unit or its name.
    Compound,
    /// A name with the sign in front of it: `@media`, `.NET` or `-rf`.
    Signed,
    /// An emoji or an operator. [`tokenize`] gives none: see [`super::for_each_symbol`].
    Symbol,
    /// One character of a script without spaces.
    Char,
    /// Two such characters in a row. Any run of them can be found through its pairs.
    Pair,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    /// The bytes of the text that it stands on.
    pub start: usize,
    pub end: usize,
    /// Counts words, identifiers and characters. The parts of an identifier share its position,
    /// so that `JavaScript` and `javascript` stand alike in a phrase.
    pub position: u32,
    /// The token covers `slots` slots from `slot` on. A slot is a word, a part or a character:
    /// the unit in which a query or a title is covered.
    pub slot: u32,
    pub slots: u32,
}

impl Token {
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        source.get(self.start..self.end).unwrap_or_default()
    }
}

/// Replaces `tokens` with those of `text`, in the order of their ends.
/// Returns how many positions and slots the text takes.
pub fn tokenize(text: &str, tokens: &mut Vec<Token>) -> (u32, u32) {
    tokens.clear();
    let mut scanner = Scanner { text, tokens, here: Cursor::default() };
    // Stray spaces inside a Chinese word are common, so only other characters end a run.
    let mut last_char = None;
    while let Some(c) = scanner.peek(0) {
        let start = scanner.here;
        match class(c) {
            Class::Unspaced => {
                scanner.here =
                    Cursor { at: start.at + c.len_utf8(), position: start.position + 1, slot: start.slot + 1 };
                if is_kana(c) {
                    scanner.here.at +=
                        scanner.peek(0).filter(|&mark| class(mark) == Class::Mark).map_or(0, char::len_utf8);
                }
                scanner.emit(Kind::Char, start);
                if let Some(first) = last_char.replace(start) {
                    scanner.emit(Kind::Pair, first);
                }
            }
            Class::Space | Class::Mark => scanner.here.at += c.len_utf8(),
            Class::Other => {
                last_char = None;
                scanner.here.at += c.len_utf8();
            }
            _ => {
                last_char = None;
                let sign = sign_length(&text.as_bytes()[..start.at]) * usize::from(!c.is_ascii_digit());
                if sign > 0 || !scanner.plain_words() {
                    scanner.here.at += usize::from(sign == 0 && is_version(scanner.rest()));
                    scanner.joined_words(sign);
                }
            }
        }
    }
    (scanner.here.position, scanner.here.slot)
}

/// How many bytes at the end of `before` are a sign that belongs to the name after it.
#[inline(always)]
fn sign_length(before: &[u8]) -> usize {
    let (rest, length) = match before {
        [rest @ .., b':', b':'] => (rest, 2),
        [rest @ .., b'@' | b'.' | b'#' | b'$' | b':' | b'%' | b'\\' | b'&' | b'!' | b'-'] => (rest, 1),
        _ => return 0,
    };
    // Anything but ASCII may be Chinese, which has no spaces, or a quotation mark. After a Russian letter it is punctuation.
    let follows_space =
        matches!(rest, [] | [.., b' ' | b'\n' | b'(' | b'[' | b'{' | b'"' | b'\''] | [.., 0xE2..=0xEF, _, _]);
    if follows_space { length } else { 0 }
}

/// `v1.2` is `1.2`.
fn is_version(text: &[u8]) -> bool {
    let [b'v' | b'V', number @ ..] = text else { return false };
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && matches!(number[digits..], [b'.', b'0'..=b'9', ..])
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    at: usize,
    position: u32,
    slot: u32,
}

struct Scanner<'a> {
    text: &'a str,
    tokens: &'a mut Vec<Token>,
    here: Cursor,
}

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Hyphen,
    Dot,
    /// The comma or the space in `1,000` and `1 000`.
    Thousands,
    /// The space in `750 ml`.
    Unit,
}

impl Scanner<'_> {
    /// The character that starts `ahead` bytes on.
    #[inline]
    fn peek(&self, ahead: usize) -> Option<char> {
        let at = self.here.at + ahead;
        match *self.text.as_bytes().get(at)? {
            byte @ ..0x80 => Some(byte.into()),
            _ => self.text.get(at..)?.chars().next(),
        }
    }

    fn class_at(&self, ahead: usize) -> Class {
        self.peek(ahead).map_or(Class::Other, class)
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.here.at..]
    }

    /// Adds the token that reaches from `from` to here.
    fn emit(&mut self, kind: Kind, from: Cursor) {
        let Cursor { at: start, position, slot } = from;
        if self.here.at - start <= MAX_TOKEN_BYTES {
            self.tokens.push(Token { kind, start, end: self.here.at, position, slot, slots: self.here.slot - slot });
        }
    }

    /// A short cut for most of a text: ASCII words that have a space after them, and no capital but the first.
    /// Returns whether there was one.
    fn plain_words(&mut self) -> bool {
        let (bytes, first) = (self.text.as_bytes(), self.here.at);
        loop {
            let Cursor { at: start, position, slot } = self.here;
            let mut end = start + usize::from(start < bytes.len() && bytes[start].wrapping_sub(b'A') < 26);
            while end < bytes.len() && bytes[end].wrapping_sub(b'a') < 26 {
                end += 1;
            }
            if end == start || end == bytes.len() || bytes[end] != b' ' || end - start > MAX_TOKEN_BYTES {
                return start > first;
            }
            self.tokens.push(Token { kind: Kind::Word, start, end, position, slot, slots: 1 });
            self.here = Cursor { at: end + 1, position: position + 1, slot: slot + 1 };
        }
    }

    /// Scans words as long as joints link them. Each run with one kind of joint is a compound. `sign` is how many bytes before
    /// the first word are its sign.
    fn joined_words(&mut self, sign: usize) {
        let signed = Cursor { at: self.here.at - sign, ..self.here };
        let mut run = None;
        loop {
            let (start, name) = (self.here, self.tokens.last().copied());
            self.word();
            let digits =
                Some(&self.text.as_bytes()[start.at..self.here.at]).filter(|word| word.iter().all(u8::is_ascii_digit));
            let next = self.joint(digits.map_or(0, <[u8]>::len), run.map(|(joint, _)| joint));
            if let Some((joint, from)) = run
                && next.is_none_or(|(next, _)| next != joint)
            {
                self.emit(Kind::Compound, from);
                run = None;
            }
            // `RFC 9110` and `Python 3` are also typed without their space.
            if let Some(name) = name.filter(|name| digits.is_some() && self.is_name_before(name, start.at)) {
                self.emit(Kind::Compound, Cursor { at: name.start, position: name.position, slot: name.slot });
            }
            if sign > 0 && self.here.slot > signed.slot && (start.slot == signed.slot || next.is_none()) {
                self.emit(Kind::Signed, signed);
            }
            let Some((joint, bytes)) = next else { return };
            run.get_or_insert((joint, start));
            self.here.at += bytes;
        }
    }

    /// Whether `token` is a word with a capital, and only a space lies between it and `at`.
    fn is_name_before(&self, token: &Token, at: usize) -> bool {
        let text = token.text(self.text).as_bytes();
        matches!(token.kind, Kind::Word | Kind::Identifier)
            && self.text.as_bytes().get(token.end..at) == Some(b" ")
            && text.iter().any(u8::is_ascii_uppercase)
            && text.iter().all(u8::is_ascii_alphabetic)
    }

    /// What links the word that ends here to the next, and its length. `digits` is the word's length if it is a number, and
    /// `before` is the joint before it.
    fn joint(&self, digits: usize, before: Option<Joint>) -> Option<(Joint, usize)> {
        let c = self.peek(0)?;
        let (joint, bytes) = match c {
            // With the half-space of Persian, which readers type as a space, as itself, or not at all.
            '-' | '‐' | '‑' | '\'' | '’' | 'ʼ' | '\u{200C}' => (Joint::Hyphen, c.len_utf8()),
            '.' => (Joint::Dot, 1),
            ':' if self.rest().starts_with(b"::") => (Joint::Dot, 2),
            ',' | ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}' if digits > 0 => {
                let after = &self.text[self.here.at + c.len_utf8()..];
                let word =
                    &after[..after.chars().take_while(|&c| class(c).is_word()).take(5).map(char::len_utf8).sum()];
                // India groups by twos, but for the last three digits.
                let is_group = word.bytes().all(|byte| byte.is_ascii_digit())
                    && (word.len() == 3 || (c == ',' && word.len() == 2 && after.as_bytes().get(2) == Some(&b',')));
                let is_unit = c != ','
                    && word.chars().count() <= MAX_UNIT_LETTERS
                    && !word.bytes().any(|byte| byte.is_ascii_digit());
                match before {
                    None | Some(Joint::Thousands) if is_group && digits <= 3 => (Joint::Thousands, c.len_utf8()),
                    _ if is_unit && !is_stop_word(word) => (Joint::Unit, c.len_utf8()),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.class_at(bytes).is_word().then_some((joint, bytes))
    }

    /// Scans a word or an identifier with its parts.
    fn word(&mut self) {
        let start = self.here;
        let first_token = self.tokens.len();
        while self.class_at(0).is_word() {
            match self.peek(0).filter(|&c| class(c) == Class::Underscore) {
                Some(underscore) => self.here.at += underscore.len_utf8(),
                None => self.part(),
            }
        }
        if self.here.slot == start.slot {
            return; // Only underscores.
        }
        let letters = self.here.at - start.at;
        let is_plain = self.tokens.get(first_token).is_some_and(|part| part.end - part.start == letters);
        let suffix = self.language_suffix();
        self.here.at += suffix;
        self.here.at += self.possessive();
        // C++ and C# are not C, but notepad++ is also notepad.
        if is_plain && (suffix == 0 || letters == 1) {
            self.tokens.pop();
            self.emit(Kind::Word, start);
        } else if letters > MAX_TOKEN_BYTES {
            self.tokens.truncate(first_token);
        } else {
            self.emit(Kind::Identifier, start);
        }
        self.here.position += 1;
    }

    /// Scans up to the next underscore or hump: `XML` and `Parser` in `XMLParser`.
    fn part(&mut self) {
        let start = self.here;
        let mut last = Class::Other;
        while let Some(c) = self.peek(0) {
            let current = class(c);
            match (last, current) {
                (Class::Lower, Class::Upper) => break,
                (Class::Upper | Class::Digit, Class::Upper) if self.starts_capitalised_word(c.len_utf8()) => break,
                (_, Class::Lower | Class::Upper | Class::Digit) => last = current,
                (_, Class::Mark) => {}
                // After a longer word it is a footnote, and after a number a power.
                (Class::Lower | Class::Upper, Class::Other)
                    if is_raised_digit(c) && self.text[start.at..self.here.at].chars().count() <= 2 =>
                {
                    last = Class::Digit
                }
                _ => break,
            }
            self.here.at += c.len_utf8();
            while self.here.at < self.text.len() && self.text.as_bytes()[self.here.at].wrapping_sub(b'a') < 26 {
                (self.here.at, last) = (self.here.at + 1, Class::Lower);
            }
        }
        self.here.slot += 1;
        self.emit(Kind::Part, start);
    }

    /// Two small letters must follow the capital: `URLs` and `IPv6` are single words.
    fn starts_capitalised_word(&self, capital: usize) -> bool {
        self.peek(capital)
            .is_some_and(|c| class(c) == Class::Lower && self.class_at(capital + c.len_utf8()) == Class::Lower)
    }

    fn language_suffix(&self) -> usize {
        match self.rest() {
            [b'+', b'+', ..] if matches!(self.class_at(2), Class::Digit) || !self.class_at(2).is_word() => 2,
            [b'#', ..] if !self.class_at(1).is_word() => 1,
            _ => 0,
        }
    }

    fn possessive(&self) -> usize {
        match self.peek(0) {
            Some(c @ ('\'' | '’')) if matches!(self.peek(c.len_utf8()), Some('s' | 'S')) => {
                if self.class_at(c.len_utf8() + 1).is_word() { 0 } else { c.len_utf8() + 1 }
            }
            _ => 0,
        }
    }
}
