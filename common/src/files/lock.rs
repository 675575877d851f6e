//! An exclusive lock on a folder, so that two runs never write to it at once.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// It is released when dropped. The system also releases it when the process ends, even by being killed.
pub struct FolderLock {
    _file: Option<File>,
}

impl FolderLock {
    /// Waits until no other run holds the lock, and makes the folder if need be. Windows and some network file systems
    /// cannot lock a folder, so there this returns at once, and runs must not overlap.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        loop {
            fs::create_dir_all(folder)?;
            let lock = match File::open(folder).and_then(|file| file.lock().map(|()| file)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.as_os_str().is_empty() => continue,
                locked => locked.ok(),
            };
            // While this run waited, one that failed may have removed the folder. Then the lock guards nothing.
            if lock.as_ref().is_none_or(|file| is_at(file, folder)) {
                return Ok(Self { _file: lock });
            }
        }
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    let handles =
        file.try_clone().and_then(same_file::Handle::from_file).ok().zip(same_file::Handle::from_path(path).ok());
    handles.is_some_and(|(held, named)| held == named)
}
