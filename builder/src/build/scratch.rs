//! A temporary folder that the next run clears away if this one is killed.

use anyhow::{Context, Result};
use findling_common::files::FolderLock;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const PREFIX: &str = ".findling-scratch-";

pub struct Scratch {
    _folder: TempDir,
    /// Shows that it is in use. The build locks the folder inside it.
    _lock: FolderLock,
    bundle: PathBuf,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        let cannot_make = || format!("cannot make a temporary folder in {}", parent.display());
        for entry in fs::read_dir(&parent).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && let Some(_abandoned) = FolderLock::try_acquire(&entry.path())
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir().with_context(cannot_make)?;
        let lock = FolderLock::acquire(folder.path()).with_context(cannot_make)?;
        Ok(Self { bundle: folder.path().join("findling"), _folder: folder, _lock: lock })
    }

    /// Where to write a bundle.
    pub fn path(&self) -> &Path {
        &self.bundle
    }
}
