//! From a token as written to its term and form, so that each is folded and stemmed once.

use foldhash::HashMap;

/// A term's index in the inverter, and the index of one of its forms.
#[derive(Clone, Copy)]
pub struct TermForm {
    pub term: u32,
    pub form: u8,
    /// Whether the token is filed under further terms.
    pub has_variants: bool,
}

/// A token of up to 16 bytes. Its start and its end, which may overlap, are together all of it.
#[derive(PartialEq, Eq, Hash)]
struct ShortToken {
    start: u64,
    end: u64,
    length: u8,
}

/// Every token of a site is looked up here. Nearly all fit in the table itself, which spares a
/// cache miss and a call to compare them.
#[derive(Default)]
pub struct KnownTokens {
    short: HashMap<ShortToken, TermForm>,
    long: HashMap<Box<str>, TermForm>,
}

#[inline]
fn packed(token: &str) -> Option<ShortToken> {
    let bytes = token.as_bytes();
    let (start, end) = match bytes.len() {
        8..=16 => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
        4..8 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::from_le_bytes(*bytes.last_chunk()?).into()),
        1..4 => (u16::from_le_bytes([bytes[0], bytes[bytes.len() / 2]]).into(), bytes[bytes.len() - 1].into()),
        _ => return None,
    };
    Some(ShortToken { start, end, length: bytes.len() as u8 })
}

impl KnownTokens {
    #[inline]
    pub fn get(&self, token: &str) -> Option<TermForm> {
        packed(token).map_or_else(|| self.long.get(token), |key| self.short.get(&key)).copied()
    }

    pub fn insert(&mut self, token: &str, found: TermForm) {
        match packed(token) {
            Some(key) => self.short.insert(key, found),
            None => self.long.insert(token.into(), found),
        };
    }
}
