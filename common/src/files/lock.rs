//! An exclusive lock on a folder, so that two runs never write to it at once.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// It is released when dropped. The system also releases it when the process ends, even by being killed.
pub struct FolderLock {
    _file: Option<File>,
}

impl FolderLock {
    /// Waits until no other run holds the lock, and makes the folder if need be. Some network file systems cannot lock a
    /// folder, so there this returns at once, and runs must not overlap.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        loop {
            fs::create_dir_all(folder)?;
            match system::lock(folder) {
                // While this run waited, one that failed has removed the folder.
                Err(error) if error.kind() == io::ErrorKind::NotFound && folder != Path::new(".") => {}
                locked => return Ok(Self { _file: locked.ok() }),
            }
        }
    }

    /// None if another run holds the lock, or if that cannot be told.
    pub fn try_acquire(folder: &Path) -> Option<Self> {
        system::try_lock(folder).ok().map(|file| Self { _file: Some(file) })
    }
}

#[cfg(unix)]
mod system {
    use super::*;
    use same_file::Handle;

    pub fn lock(folder: &Path) -> io::Result<File> {
        let file = File::open(folder)?;
        file.lock()?;
        let is_still_there = Handle::from_file(file.try_clone()?)? == Handle::from_path(folder)?;
        if is_still_there { Ok(file) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    pub fn try_lock(folder: &Path) -> io::Result<File> {
        let file = File::open(folder)?;
        file.try_lock()?;
        Ok(file)
    }
}

/// Windows locks only files. So a file stands for the folder, which only one process can have open, and which goes when it
/// is closed. It lies in the user's temporary folder, as a file in a bundle's folder would be uploaded.
#[cfg(windows)]
mod system {
    use super::*;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;
    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

    const PAUSE: Duration = Duration::from_millis(20);

    pub fn lock(folder: &Path) -> io::Result<File> {
        loop {
            match try_lock(folder) {
                Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => std::thread::sleep(PAUSE),
                locked => return locked.and_then(|file| folder.metadata().map(|_| file)),
            }
        }
    }

    pub fn try_lock(folder: &Path) -> io::Result<File> {
        let hash = xxhash_rust::xxh3::xxh3_64(folder.canonicalize()?.to_string_lossy().to_lowercase().as_bytes());
        let path = std::env::temp_dir().join(format!("findling-{hash:x}.lock"));
        let mut options = File::options();
        options.write(true).create(true).truncate(false).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        // Not NotFound, which would mean that `folder` is gone.
        options.open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::ErrorKind::Unsupported.into(),
            _ => error,
        })
    }
}
