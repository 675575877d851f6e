//! Hands seeds to a crawl that is running, through small files beside its database.
//! So the database has only ever one writer.

use crate::scope::seed::Seed;
use crate::store::Store;
use anyhow::{Context, Result, anyhow};
use findling_common::files::{FolderLock, Readers, replace_atomically};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const ENDING: &str = "findling-seeds";
const UNFINISHED_NAME: &str = ".findling-seeds-unfinished";

pub fn busy(folder: &Path) -> anyhow::Error {
    anyhow!("another crawl is running on {}", folder.display())
}

/// Returns true when the running crawl has stored the seeds, and false if it ended first.
pub fn hand_over(folder: &Path, seeds: &[Seed]) -> Result<bool> {
    let known = Store::open(folder).and_then(|store| store.seeds()).unwrap_or_default();
    if seeds.iter().all(|seed| known.iter().any(|other| other.given == seed.url)) {
        return Err(busy(folder));
    }
    let write = || {
        let _lock = FolderLock::acquire(folder)?;
        let (path, json) = (folder.join(format!("{}.{ENDING}", uuid::Uuid::new_v4())), serde_json::to_vec(seeds)?);
        replace_atomically(&path, &folder.join(UNFINISHED_NAME), Readers::Default, |mut file| file.write_all(&json))?;
        anyhow::Ok(path)
    };
    let path = write().with_context(|| format!("cannot write to {}", folder.display()))?;
    while path.exists() {
        if Store::lock(folder)?.is_some() {
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(true)
}

/// Each file that waits, with its seeds. The caller removes it once they are safely stored.
pub fn read(folder: &Path) -> Result<Vec<(PathBuf, Vec<Seed>)>> {
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let waiting = paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING));
    let read = |path: &Path| anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    waiting
        .map(|path| Ok((path.clone(), read(&path).with_context(|| format!("cannot read {}", path.display()))?)))
        .collect()
}
