//! A temporary file that holds what one stage of a build leaves for the next, so that memory does
//! not grow with the site.

use anyhow::{Context, Result};
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::{Borrow, Cow};
use std::sync::atomic::{AtomicU64, Ordering};

/// Anything smaller is not worth a system call.
const MIN_SPOOLED_BYTES: usize = 128;

pub struct Spool {
    file: RandomAccessFile,
    end: AtomicU64,
}

#[derive(Clone)]
pub enum Stored {
    Small(Box<[u8]>),
    Spooled { offset: u64, length: u32 },
}

impl Stored {
    pub fn len(&self) -> usize {
        match self {
            Self::Small(bytes) => bytes.len(),
            Self::Spooled { length, .. } => *length as usize,
        }
    }
}

fn failure() -> String {
    format!("cannot use a temporary file in {}", std::env::temp_dir().display())
}

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self {
            file: tempfile::tempfile().and_then(RandomAccessFile::try_new).with_context(failure)?,
            end: AtomicU64::new(0),
        })
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Stored> {
        if bytes.len() < MIN_SPOOLED_BYTES { Ok(Stored::Small(bytes.into())) } else { self.append(bytes) }
    }

    /// Stores many pieces with one write.
    pub fn put_all(&self, pieces: &[impl Borrow<[u8]>]) -> Result<Vec<Stored>> {
        let mut offset = self.write(&pieces.concat())?;
        let stored = |length: usize| {
            offset += length as u64;
            Stored::Spooled { offset: offset - length as u64, length: length as u32 }
        };
        Ok(pieces.iter().map(|piece| piece.borrow().len()).map(stored).collect())
    }

    fn append(&self, bytes: &[u8]) -> Result<Stored> {
        Ok(Stored::Spooled { offset: self.write(bytes)?, length: bytes.len().try_into()? })
    }

    fn write(&self, bytes: &[u8]) -> Result<u64> {
        let offset = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        (&self.file).write_all_at(offset, bytes).with_context(failure)?;
        Ok(offset)
    }

    pub fn get<'a>(&self, stored: &'a Stored) -> Result<Cow<'a, [u8]>> {
        match *stored {
            Stored::Small(ref bytes) => Ok(Cow::Borrowed(bytes)),
            Stored::Spooled { offset, length } => {
                let mut bytes = vec![0; length as usize];
                self.file.read_exact_at(offset, &mut bytes).with_context(failure)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    pub fn save(&self, value: &impl Serialize) -> Result<Stored> {
        self.put(&postcard::to_allocvec(value)?)
    }

    pub fn load<T: DeserializeOwned>(&self, stored: &Stored) -> Result<T> {
        Ok(postcard::from_bytes(&self.get(stored)?)?)
    }
}
