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
    /// A combining mark or an invisible joiner, which belongs to the character before it.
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
        // Lowered digits are a part of their word, as in CO₂.
        0x2080..=0x2089 => Class::Digit,
        // Raised ones and fractions are mostly footnotes or powers. The modifier letter is an apostrophe.
        0xB2 | 0xB3 | 0xB9 | 0xBC..=0xBE | 0x2070..=0x209F | 0x2BC => Class::Other,
        // The soft hyphen, the joiners, and the marks that voice a kana.
        0xAD | 0x200D | 0x2060 | 0x3099 | 0x309A | 0xFF9E | 0xFF9F => Class::Mark,
        _ if platform::is_decimal_digit(c) => Class::Digit,
        0xFF3F => Class::Underscore,
        _ if is_unspaced_script(c) && (platform::is_alphanumeric(c) || platform::is_mark(c)) => Class::Unspaced,
        _ if platform::is_mark(c) => Class::Mark,
        _ if !platform::is_alphanumeric(c) => Class::Other,
        _ if platform::lowercase(text) == text => Class::Lower,
        _ => Class::Upper,
    }
}

pub(super) fn is_raised_digit(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

pub(super) fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}')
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
    // Hindi writes a nasal before a consonant as a half letter or as a dot: हिन्दी is हिंदी.
    if c == '\u{94D}' && out.ends_with(['ङ', 'ञ', 'ण', 'न', 'म']) {
        out.pop();
        return out.push('\u{902}');
    }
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
        // Decomposing would merge й with и.
        'й' | 'Й' => return "й".into(),
        // Unicode keeps each script's digits in rows of ten, from zero on.
        _ if platform::is_decimal_digit(c) => {
            let before =
                (0..c as u32).rev().take_while(|&code| char::from_u32(code).is_some_and(platform::is_decimal_digit));
            return char::from(b'0' + (before.count() % 10) as u8).into();
        }
        // Kana are decomposed, as half-width ones have their voicing mark apart.
        _ if is_unspaced_script(c) && !is_kana(c) => return platform::compose_compatible(text),
        _ => {}
    }
    let mut folded = String::new();
    for c in platform::lowercase(&platform::decompose_compatible(text)).chars() {
        match c {
            // Accents, stress marks, Hebrew and Arabic vowel points, the tatweel, the nukta, joiners and variation selectors.
            '\u{300}'..='\u{36F}'
            | '\u{591}'..='\u{5C7}'
            | '\u{64B}'..='\u{65F}'
            | '\u{670}'
            | '\u{640}'
            | '\u{93C}'
            | '\u{AD}'
            | '\u{200C}'
            | '\u{200D}'
            | '\u{2060}'
            | '\u{FE00}'..='\u{FE0F}'
            | '\u{E0100}'..='\u{E01EF}' => {}
            // Hiragana is found by katakana, which is in the same order.
            '\u{3041}'..='\u{3096}' => folded.extend(char::from_u32(c as u32 + 0x60)),
            // Hindi's two signs for a nasal vowel, and the letters that Persian and Arabic keyboards type differently.
            '\u{901}' => folded.push('\u{902}'),
            'ی' | 'ى' => folded.push('ي'),
            'ک' => folded.push('ك'),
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
