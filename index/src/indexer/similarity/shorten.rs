//! Fits text into a width.

use findling_core::text::is_han;

/// A Chinese character is as wide as two letters.
pub fn width(text: &str) -> usize {
    text.chars().map(char_width).sum()
}

fn char_width(c: char) -> usize {
    1 + usize::from(is_han(c))
}

/// As much of `text` as fits in `most`, cut at a space if one is near, and then an ellipsis.
pub fn start_of(text: &str, most: usize) -> String {
    let mut used = 0;
    let overflows = |c| {
        used += char_width(c);
        used > most
    };
    let Some(end) = text.find(overflows) else { return text.into() };
    let end = text[..end].rfind(' ').filter(|&space| space > end * 2 / 3).unwrap_or(end);
    format!("{}…", &text[..end])
}
