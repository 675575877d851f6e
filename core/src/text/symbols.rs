//! Finds what readers search for that is no word: emoji and other symbols, and the operators of programming languages.
//!
//! These are not among the [tokens](super::tokenize) of a text, and take no position, so they part no phrase and make no title
//! longer. A query looks for one only where it stands between spaces.

use super::chars::class;
use std::ops::Range;

/// A longer run of signs is a rule or a drawing.
const MAX_OPERATOR_BYTES: usize = 4;

#[inline(always)]
fn is_operator_sign(byte: u8) -> bool {
    matches!(byte, b'!' | b'#'..=b'&' | b'*' | b'+' | b'-'..=b'/' | b':' | b'<'..=b'@' | b'\\' | b'^' | b'|' | b'~')
}

/// The Unicode blocks of currency signs, arrows, mathematics and pictographs, without box drawing and skin tones.
fn is_symbol(c: char) -> bool {
    matches!(c as u32,
        0xA2..=0xA5 | 0xA7 | 0xB1 | 0xD7 | 0xF7 | 0x20A0..=0x20C0 | 0x2190..=0x23FF | 0x25A0..=0x2775 | 0x2794..=0x27FF
        | 0x2900..=0x2BFF | 0x1F000..=0x1F3FA | 0x1F400..=0x1FAFF)
}

/// Two of these make a country's flag.
fn is_regional_indicator(c: char) -> bool {
    matches!(c as u32, 0x1F1E6..=0x1F1FF)
}

/// Gives `visit` the bytes of each symbol and operator, in order.
pub fn for_each_symbol(text: &str, visit: &mut dyn FnMut(Range<usize>)) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let start = at;
        at += 1;
        if is_operator_sign(bytes[start]) {
            while at < bytes.len() && is_operator_sign(bytes[at]) {
                at += 1;
            }
            let ends_word = || text[at..].chars().next().is_none_or(|next| !class(next).is_word());
            // A sentence may end with an operator: "Write => or ??."
            if at - start > 2 && bytes[at - 1] == b'.' && bytes[at - 2] != b'.' && ends_word() {
                at -= 1;
            }
            // One sign that touches a word is punctuation, or a part of a name.
            let stands_alone = || {
                (start == 0 || bytes[start - 1] == b' ')
                    && text[at..].chars().next().is_none_or(|next| !class(next).is_word())
            };
            if matches!(at - start, 2..=MAX_OPERATOR_BYTES) || (at - start == 1 && stands_alone()) {
                visit(start..at);
            }
        } else if matches!(bytes[start], 0xC2 | 0xC3 | 0xE2 | 0xF0) {
            let mut chars = text[start..].chars();
            if let Some(symbol) = chars.next().filter(|&c| is_symbol(c)) {
                let is_flag = is_regional_indicator(symbol) && chars.next().is_some_and(is_regional_indicator);
                at = start + symbol.len_utf8() * if is_flag { 2 } else { 1 };
                visit(start..at);
            }
        }
    }
}
