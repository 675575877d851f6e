//! What one build leaves for the next. `docs/incremental.md` describes it.
//!
//! A value is filed under a hash of all that it was made from, the program included, so it is never
//! out of date: it is found or it is not.

mod database;

use anyhow::{Context, Result, ensure};
use database::Database;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed, xxh3_128};

/// The default keeps nothing, and costs nothing.
#[derive(Default)]
pub struct BuildCache {
    database: Option<Mutex<Database>>,
    /// A hash of the running program. Its version number would not tell two commits apart.
    program: u128,
}

/// One half finds a value, and the other seeds its checksum.
#[derive(Clone, Copy)]
pub struct Key {
    slot: i64,
    seed: u64,
}

impl BuildCache {
    /// Opens or starts the cache in `folder` for a build into `out`, which must exist.
    pub fn open(folder: &Path, out: &Path) -> Result<Self> {
        let cannot_use = || format!("cannot use {} as a cache", folder.display());
        let absolute = std::path::absolute(folder).with_context(cannot_use)?;
        let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
        ensure!(!existing.starts_with(out.canonicalize()?), "{}: it would be published with the bundle", cannot_use());
        let program = std::env::current_exe().and_then(std::fs::read).with_context(cannot_use)?;
        let database = Database::open(folder).with_context(cannot_use)?;
        Ok(Self { database: Some(Mutex::new(database)), program: xxh3_128(&program) })
    }

    fn database(&self) -> Option<MutexGuard<'_, Database>> {
        self.database.as_ref().map(|database| database.lock().expect("no thread panicked"))
    }

    /// The key of a kind of value that is made from what `inputs` gives, if there is a cache.
    pub(crate) fn key<T: Hash>(&self, kind: &str, inputs: impl FnOnce() -> T) -> Option<Key> {
        self.database.as_ref()?;
        let mut hasher = Xxh3Default::new();
        (self.program, kind, inputs()).hash(&mut hasher);
        let hash = hasher.digest128();
        Some(Key { slot: hash as i64, seed: (hash >> 64) as u64 })
    }

    pub(crate) fn get(&self, key: Key) -> Option<Vec<u8>> {
        let (checksum, value) = self.database()?.get(key.slot)?;
        (checksum == key.checksum(&value)).then_some(value)
    }

    pub(crate) fn put(&self, key: Key, value: &[u8]) {
        let checksum = key.checksum(value);
        if let Some(mut database) = self.database() {
            database.put(key.slot, checksum, value);
        }
    }

    /// The value that an earlier build made from the same `inputs`, or else the one that `make` gives.
    pub(crate) fn remember(
        &self,
        kind: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let Some(key) = self.key(kind, || inputs) else { return make() };
        self.get(key).map_or_else(|| make().inspect(|value| self.put(key, value)), Ok)
    }

    /// Keeps what this build has used, and nothing else. Without this call, the cache stays as it was.
    pub fn commit(self) -> Result<()> {
        self.database.map_or(Ok(()), |database| database.into_inner().expect("no thread panicked").commit())
    }
}

impl Key {
    fn checksum(self, value: &[u8]) -> i64 {
        xxh3_64_with_seed(value, self.seed).cast_signed()
    }
}
