//! Writing one file without harm: never half of it, and never over someone else's.

use anyhow::{Result, ensure};
use findling_common::files::{Readers, replace_atomically};
use findling_document::GENERATOR;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// A file is written under this name and then renamed.
pub const UNFINISHED_NAME: &str = ".findling-unfinished";

/// What tells Findling's pages from others.
pub fn page_mark() -> String {
    format!(r#"<meta name="generator" content="{GENERATOR}""#)
}

/// Fails if there is such a file, and it does not hold `mark`. A power cut leaves empty files, which hold nothing to lose.
pub fn ensure_free_or_ours(path: &Path, mark: &str) -> Result<()> {
    let is_ours =
        || fs::read(path).is_ok_and(|bytes| bytes.is_empty() || String::from_utf8_lossy(&bytes).contains(mark));
    ensure!(
        path.symlink_metadata().is_err() || is_ours(),
        "{} was not written by Findling: move it away or write elsewhere",
        path.display()
    );
    Ok(())
}

/// A file that is already right stays as it is, so that a sync tool need not upload it again.
/// Returns whether it was written.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    replace_through(&path.with_file_name(UNFINISHED_NAME), path, bytes)
}

/// The same, by way of the file `unfinished`.
pub fn replace_through(unfinished: &Path, path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(false);
    }
    let written = replace_atomically(path, unfinished, Readers::Default, |mut file| file.write_all(bytes));
    written
        .map(|()| true)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
}
