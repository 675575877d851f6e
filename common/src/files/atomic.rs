//! Replaces a file in one step, by writing another and renaming it.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use tempfile::TempPath;

/// Who may read a new file. It has an effect on Unix only.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    /// Whoever the umask allows.
    Default,
    OwnerOnly,
}

/// Has `write` fill the file `temporary`, and then renames that to `path`. So `path` holds at any moment either all of
/// its old content or all of the new. After an error, `temporary` is gone and `path` is as it was. That holds if the
/// process is killed. To survive a power cut too, `write` must call `sync_all`.
///
/// The caller names the temporary file so that the next run replaces one that a killed run has left, where random names
/// would pile up. It must therefore keep other writers away, as a [`FolderLock`](super::FolderLock) does.
pub fn replace_atomically<T, E: From<io::Error>>(
    path: &Path,
    temporary: &Path,
    readers: Readers,
    write: impl FnOnce(&File) -> Result<T, E>,
) -> Result<T, E> {
    // A leftover is not reused, as it may have looser permissions or be a link to another file.
    let file = match create_new(temporary, readers) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            fs::remove_file(temporary).and_then(|()| create_new(temporary, readers))
        }
        created => created,
    }?;
    let temporary = TempPath::try_from_path(temporary)?;
    let written = write(&file);
    drop(file);
    let written = written?;
    temporary.persist(path).map_err(io::Error::from)?;
    Ok(written)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn create_new(path: &Path, readers: Readers) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if readers == Readers::OwnerOnly { 0o600 } else { 0o666 });
    options.write(true).create_new(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn a_file_is_replaced_whole_or_not_at_all_and_no_other_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let (path, temporary) = (folder.path().join("file"), folder.path().join(".unfinished"));
        let replace = |text: &str, outcome: io::Result<()>| {
            replace_atomically(&path, &temporary, Readers::Default, |mut file| {
                file.write_all(text.as_bytes()).and(outcome)
            })
        };
        fs::write(&temporary, "left by a run that was killed").unwrap();
        replace("first", Ok(())).unwrap();
        replace("second", Err(io::ErrorKind::StorageFull.into())).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        assert!(!temporary.exists());
    }
}
