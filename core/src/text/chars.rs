//! What one character is, and what it folds to.

use super::platform;
use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Punctuation and symbols.
    Other,
    Space,
    /// A small letter, or one that has no case.
    Lower,
    Upper,
    Digit,
    Underscore,
    /// A combining mark, which belongs to the character before it.
    Mark,
    /// Chinese, Japanese, Korean, Thai and their neighbours, where spaces do not show the words.
    Unspaced,
}

impl Class {
    pub(super) fn is_word(self) -> bool {
        matches!(self, Self::Lower | Self::Upper | Self::Digit | Self::Underscore)
    }
}

#[inline]
pub fn class(c: char) -> Class {
    match c {
        'a'..='z' => Class::Lower,
        ' ' | '\t'..='\r' => Class::Space,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        '_' => Class::Underscore,
        '\0'..='\x7f' => Class::Other,
        'а'..='я' => Class::Lower,
        '一'..='鿿' => Class::Unspaced,
        _ => remembered_class(c),
    }
}

/// Asking the platform is slow, above all in the browser, so it is asked once for each character.
fn remembered_class(c: char) -> Class {
    use Class::*;
    static KNOWN: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; 1 << 16];
    let Some(slot) = KNOWN.get(c as usize) else { return look_up_class(c) };
    if slot.load(Relaxed) == 0 {
        slot.store(look_up_class(c) as u8 + 1, Relaxed);
    }
    [Other, Space, Lower, Upper, Digit, Underscore, Mark, Unspaced][(slot.load(Relaxed) as usize - 1) % 8]
}

fn look_up_class(c: char) -> Class {
    let mut buffer = [0; 4];
    let text = &*c.encode_utf8(&mut buffer);
    match c as u32 {
        _ if c.is_whitespace() => Class::Space,
        // Superscripts and fractions are footnotes or powers, not a part of the word before them.
        0xB2 | 0xB3 | 0xB9 | 0xBC..=0xBE | 0x2070..=0x209F => Class::Other,
        0xFF10..=0xFF19 => Class::Digit,
        0xFF3F => Class::Underscore,
        _ if is_unspaced_script(c) && (platform::is_alphanumeric(c) || platform::is_mark(c)) => Class::Unspaced,
        _ if platform::is_mark(c) => Class::Mark,
        _ if !platform::is_alphanumeric(c) => Class::Other,
        _ if platform::lowercase(text) == text => Class::Lower,
        _ => Class::Upper,
    }
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..)
}

fn is_unspaced_script(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF // Thai, Lao
        | 0x1000..=0x109F // Myanmar
        | 0x1100..=0x11FF | 0xAC00..=0xD7FF // Hangul
        | 0x1780..=0x17FF // Khmer
        | 0x3005..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF // kana and Han
        | 0xFF66..=0xFFDC // half-width kana
    )
}

/// Appends `c` without its case, accents and width.
#[inline]
pub(super) fn fold_char(c: char, out: &mut String) {
    static KNOWN: [AtomicU16; 1 << 16] = [const { AtomicU16::new(0) }; 1 << 16];
    let slot = KNOWN.get(c as usize);
    if let Some(known) = slot.and_then(|slot| char::from_u32(slot.load(Relaxed).into())).filter(|&known| known != '\0')
    {
        return out.push(known);
    }
    let folded = look_up_fold(c);
    let mut chars = folded.chars();
    if let (Some(slot), Some(only), None) = (slot, chars.next(), chars.next()) {
        slot.store(u16::try_from(only as u32).unwrap_or(0), Relaxed);
    }
    out.push_str(&folded);
}

fn look_up_fold(c: char) -> String {
    let mut buffer = [0; 4];
    let text = &*c.encode_utf8(&mut buffer);
    match c {
        '一'..='鿿' => return text.into(),
        // Decomposing would merge й with и, and が with か.
        'й' | 'Й' => return "й".into(),
        _ if is_unspaced_script(c) => return platform::compose_compatible(text),
        _ => {}
    }
    let mut folded = String::new();
    for c in platform::lowercase(&platform::decompose_compatible(text)).chars() {
        match c {
            // Accents, stress marks, Hebrew and Arabic vowel points, and variation selectors.
            '\u{300}'..='\u{36F}'
            | '\u{591}'..='\u{5C7}'
            | '\u{64B}'..='\u{65F}'
            | '\u{670}'
            | '\u{FE00}'..='\u{FE0F}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}
