//! A page's plain text, with white space collapsed as a browser does it.

use findling_core::text::{Class, class, platform};

/// Builds text one paragraph after another.
#[derive(Default)]
pub struct TextBuffer {
    pub text: String,
    paragraph_start: usize,
    gap: Gap,
}

/// The white space since the last text. Of several kinds in a row, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    Space,
    /// A line end in the source, which is no space between two Chinese characters.
    LineEnd,
    /// A space that an element such as `<br>` makes. It counts in every script.
    FromElement,
}

impl TextBuffer {
    pub fn push(&mut self, text: &str) {
        if text.is_ascii() { self.push_composed(text) } else { self.push_composed(&platform::compose(text)) }
    }

    fn push_composed(&mut self, mut text: &str) {
        while !text.is_empty() {
            let (plain, rest) = text.split_at(plain_length(text));
            self.push_plain(plain);
            let mut chars = rest.chars();
            match chars.next() {
                Some('\n') => self.widen_gap(Gap::LineEnd),
                Some(c) if c.is_whitespace() || c.is_control() => self.widen_gap(Gap::Space),
                // Soft hyphens and zero-width marks are not seen, and do not part a word.
                None | Some('\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}') => {}
                Some(c) => self.push_plain(c.encode_utf8(&mut [0; 4])),
            }
            text = chars.as_str();
        }
    }

    fn push_plain(&mut self, plain: &str) {
        let Some(first) = plain.chars().next() else { return };
        let gap = std::mem::take(&mut self.gap);
        if let Some(last) = self.text[self.paragraph_start..].chars().next_back().filter(|_| gap != Gap::None) {
            let is_wide = |c: char| {
                (class(c) == Class::Unspaced || matches!(c, '、'..='】' | '！'..='？')) && !('가'..='힣').contains(&c)
            };
            if !(gap == Gap::LineEnd && is_wide(last) && is_wide(first)) {
                self.text.push(' ');
            }
        }
        self.text.push_str(plain);
    }

    fn widen_gap(&mut self, gap: Gap) {
        if gap > self.gap {
            self.gap = gap;
        }
    }

    /// The paragraph so far, if the next text would touch it.
    pub fn touching(&self) -> &str {
        if self.gap == Gap::None { &self.text[self.paragraph_start..] } else { "" }
    }

    /// Adds words that stand apart from one another and from what is around them.
    pub fn push_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        for word in words {
            self.separate_words();
            self.push(word);
        }
        self.separate_words();
    }

    pub fn separate_words(&mut self) {
        self.gap = Gap::FromElement;
    }

    /// Ends the paragraph and returns where it lies, unless it is empty.
    pub fn end_paragraph(&mut self) -> Option<std::ops::Range<u32>> {
        let start = std::mem::replace(&mut self.paragraph_start, self.text.len());
        (start < self.text.len()).then_some(start as u32..self.text.len() as u32)
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length.max(self.paragraph_start));
    }
}

/// How much of the start of `text` can be copied as it is: up to the first byte that may begin
/// white space or an invisible character. Single spaces between words pass.
fn plain_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_plain = |byte: u8| !matches!(byte, 0..=b' ' | 0x7F | 0xC2 | 0xE1 | 0xE2 | 0xE3 | 0xEF);
    let mut at = 0;
    while at < bytes.len()
        && (is_plain(bytes[at])
            || (bytes[at] == b' ' && at > 0 && bytes.get(at + 1).is_some_and(|&next| is_plain(next))))
    {
        at += 1;
    }
    at
}

/// Titles, headings and field values are cut to this many bytes.
pub const MAX_LINE_BYTES: usize = 500;

/// Joins `pieces` into one tidy line.
pub fn line<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    let mut buffer = TextBuffer::default();
    for piece in pieces {
        // Room for any indentation, but not for the whole of a page.
        buffer.push(&piece[..piece.floor_char_boundary(32 * MAX_LINE_BYTES)]);
        if buffer.text.len() > MAX_LINE_BYTES {
            break;
        }
    }
    buffer.text.truncate(buffer.text.floor_char_boundary(MAX_LINE_BYTES));
    buffer.text
}

/// No word of over 160 bytes is indexed. Keys and hashes are common, so only one far past that gets a warning.
pub fn has_endless_word(text: &str) -> bool {
    const BYTES: usize = 100_000;
    text.len() > BYTES
        && text.split(|c: char| !c.is_alphanumeric() || class(c) == Class::Unspaced).any(|word| word.len() > BYTES)
}
