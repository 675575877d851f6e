//! Lets the runs that write to one folder take turns.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// The system ends it with the process, however that ends.
pub struct Turn {
    _lock: Option<File>,
}

impl Turn {
    /// Makes the folder if need be. Windows and some network file systems cannot lock a folder, so
    /// there runs must not overlap.
    pub fn wait_for(folder: &Path) -> io::Result<Self> {
        loop {
            fs::create_dir_all(folder)?;
            let lock = match File::open(folder).and_then(|file| file.lock().map(|()| file)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.as_os_str().is_empty() => continue,
                locked => locked.ok(),
            };
            // A run that failed has removed the folder that it made, and with it what was locked.
            if lock.as_ref().is_none_or(|file| is_at(file, folder)) {
                return Ok(Self { _lock: lock });
            }
        }
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    let handles =
        file.try_clone().and_then(same_file::Handle::from_file).ok().zip(same_file::Handle::from_path(path).ok());
    handles.is_some_and(|(held, named)| held == named)
}
