//! The block: the unit that is fetched, checked and cached.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};
use serde::{Deserialize, Serialize};

/// Tells files apart, and is known before a file is complete: a hash of its first block.
pub type Tag = [u8; 2];

/// The start of the hash of a data file's content, and then its [`Tag`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileName(pub [u8; 6]);

impl FileName {
    pub fn tag(&self) -> Tag {
        [self.0[4], self.0[5]]
    }

    /// The file's path within the bundle.
    pub fn path(&self) -> String {
        let mut path = String::from("data/");
        for byte in self.0 {
            path.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[digit as usize])));
        }
        path + ".bin"
    }

    pub fn from_path(path: &str) -> Option<Self> {
        let hex = path.strip_prefix("data/")?.strip_suffix(".bin").filter(|hex| hex.len() == 12)?;
        let [_, _, name @ ..] = u64::from_str_radix(hex, 16).ok()?.to_be_bytes();
        Some(Self(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub file: FileName,
    pub offset: u32,
    pub length: u32,
}

/// Bytes that deflate well, and bits that are already as short as they get.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Block<'a> {
    plain_length: u32,
    deflated: &'a [u8],
    pub bits: &'a [u8],
    padding: &'a [u8],
}

/// A block's length is a multiple of this, which takes four bits off its entry in the head.
pub const ALIGNMENT: u32 = 16;

/// Covers the key that the block is filed under, so that a sound block in the wrong place fails too.
fn checksum(key: &[u8], body: &[u8]) -> [u8; 4] {
    let mut sum = adler2::Adler32::new();
    sum.write_slice(key);
    sum.write_slice(body);
    sum.checksum().to_le_bytes()
}

impl<'a> Block<'a> {
    /// Encodes a block that is filed under `key`. `dictionary` is text that `plain` may refer back to.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn seal(key: &[u8], plain: &[u8], dictionary: &[u8], bits: &[u8]) -> Vec<u8> {
        let deflated = &if plain.is_empty() { Vec::new() } else { deflate(plain, dictionary) };
        let mut bytes = encode(&Block { plain_length: plain.len() as u32, deflated, bits, padding: &[] });
        // The last byte so far is the padding's length.
        let padding = (bytes.len() + 4).wrapping_neg() % ALIGNMENT as usize;
        bytes.splice(bytes.len() - 1.., std::iter::once(padding as u8).chain(vec![0; padding]));
        bytes.extend(checksum(key, &bytes));
        bytes
    }

    /// Files a sealed block under another key.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn reseal(key: &[u8], block: &mut [u8]) {
        let (body, sum) = block.split_last_chunk_mut().expect("a block ends in its checksum");
        *sum = checksum(key, body);
    }

    pub fn open(key: &[u8], bytes: &'a [u8]) -> Option<Self> {
        let (body, sum) = bytes.split_last_chunk()?;
        if cfg!(fuzzing) || *sum == checksum(key, body) { decode(body) } else { None }
    }

    /// The bytes that were deflated against `dictionary`.
    pub fn plain(&self, dictionary: &[u8]) -> Option<Vec<u8>> {
        const MAX_DEFLATE_RATIO: usize = 1032;
        let length = self.plain_length as usize;
        if length == 0 || length / MAX_DEFLATE_RATIO > self.deflated.len() {
            return (length == 0).then(Vec::new);
        }
        let mut out = dictionary.to_vec();
        out.resize(dictionary.len() + length, 0);
        let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) =
            decompress(&mut DecompressorOxide::new(), self.deflated, &mut out, dictionary.len(), flags);
        (status == TINFLStatus::Done && written == length).then(|| out.split_off(dictionary.len()))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn deflate(plain: &[u8], dictionary: &[u8]) -> Vec<u8> {
    use std::cell::RefCell;
    use zlib_rs::{Deflate, DeflateFlush};
    thread_local! {
        // Setting one up costs more than deflating a small block.
        static DEFLATE: RefCell<Deflate> = RefCell::new(Deflate::new(if cfg!(fuzzing) { 0 } else { 5 }, false, 15));
    }
    DEFLATE.with_borrow_mut(|deflate| {
        deflate.reset();
        if !dictionary.is_empty() {
            deflate.set_dictionary(dictionary).expect("a stream that was just reset takes a dictionary");
        }
        let mut out = vec![0; zlib_rs::compress_bound(plain.len())];
        deflate.compress(plain, &mut out, DeflateFlush::Finish).expect("the buffer holds the worst case");
        out.truncate(deflate.total_out() as usize);
        out
    })
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).expect("bundle types serialise without fail")
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
