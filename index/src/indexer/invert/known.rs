//! From a token as written to its term and form, so that each is folded and stemmed once.

use foldhash::HashMap;

type TermAndForm = (u32, u8);

/// Every token of a site is looked up here. Nearly all fit in the table itself, which spares a
/// cache miss and a call to compare them.
#[derive(Default)]
pub struct KnownTokens {
    short: HashMap<(u64, u64, u8), TermAndForm>,
    long: HashMap<Box<str>, TermAndForm>,
}

/// The start and the end of a token of up to 16 bytes, which together are all of it, and its length.
#[inline]
fn packed(token: &str) -> Option<(u64, u64, u8)> {
    let bytes = token.as_bytes();
    let (start, end) = match bytes.len() {
        8..=16 => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
        4..8 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::from_le_bytes(*bytes.last_chunk()?).into()),
        1..4 => (u16::from_le_bytes([bytes[0], bytes[bytes.len() / 2]]).into(), bytes[bytes.len() - 1].into()),
        _ => return None,
    };
    Some((start, end, bytes.len() as u8))
}

impl KnownTokens {
    #[inline]
    pub fn get(&self, token: &str) -> Option<TermAndForm> {
        packed(token).map_or_else(|| self.long.get(token), |key| self.short.get(&key)).copied()
    }

    pub fn insert(&mut self, token: &str, found: TermAndForm) {
        match packed(token) {
            Some(key) => self.short.insert(key, found),
            None => self.long.insert(token.into(), found),
        };
    }
}
