//! The limit on the size of a page, from any source.

use std::io::{self, Read};

pub const MAX_PAGE_BYTES: u64 = 50_000_000;

pub fn too_large() -> String {
    format!("larger than the limit of {} MB", MAX_PAGE_BYTES / 1_000_000)
}

/// Stops at the limit, so `input` may be endless.
pub fn read_within_limit(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_PAGE_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_PAGE_BYTES {
        Err(io::Error::new(io::ErrorKind::FileTooLarge, too_large()))
    } else {
        Ok(bytes)
    }
}
