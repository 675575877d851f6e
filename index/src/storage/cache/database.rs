//! The cache's file. A build is one SQLite transaction: two builds take turns, and one that is
//! killed leaves no trace.

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

/// A dot-file is not indexed, served or watched, should it lie in a site's folder.
const FILE_NAME: &str = ".findling-cache.sqlite";
const APPLICATION_ID: [u8; 4] = *b"FinC";
/// Where SQLite's header has the application's id.
const APPLICATION_ID_OFFSET: usize = 68;

pub struct Database {
    path: PathBuf,
    /// After a first fault nothing is found or kept, and the build goes on without.
    connection: rusqlite::Result<Connection>,
    /// By slot, what earlier builds left: its row, and whether this build has asked for it.
    earlier: HashMap<i64, (i64, bool)>,
}

/// Makes the file under another name, so that no build meets half of it.
fn create(folder: &Path, path: &Path) -> Result<()> {
    let file = tempfile::NamedTempFile::new_in(folder)?;
    Connection::open(file.path())?.execute_batch(&format!(
        "PRAGMA synchronous = OFF; PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA application_id = {};
         CREATE TABLE entries (slot INTEGER NOT NULL UNIQUE, checksum INTEGER, value BLOB);",
        i32::from_be_bytes(APPLICATION_ID)
    ))?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error.into()),
        _ => Ok(()),
    }
}

/// Reads the header itself, as SQLite tells nothing of a file that is cut short.
fn is_empty_or_ours(path: &Path) -> Result<bool> {
    let mut header = Vec::new();
    File::open(path)?.take((APPLICATION_ID_OFFSET + APPLICATION_ID.len()) as u64).read_to_end(&mut header)?;
    Ok(header.is_empty() || header.get(APPLICATION_ID_OFFSET..) == Some(&APPLICATION_ID))
}

fn begin(connection: Connection) -> rusqlite::Result<Connection> {
    connection.execute_batch(&format!(
        "PRAGMA busy_timeout = {}; PRAGMA cache_size = -8000; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE;",
        i32::MAX
    ))?;
    Ok(connection)
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        // SQLite would take a relative path that starts with `file:` for a URI.
        let folder = folder.canonicalize()?;
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            create(&folder, &path)?;
        }
        ensure!(is_empty_or_ours(&path)?, "its {FILE_NAME} is damaged or was not written by Findling: delete it");
        let mut database = Self { connection: begin(Connection::open(&path)?), path, earlier: HashMap::default() };
        let earlier = database.run(|connection| {
            let mut select = connection.prepare("SELECT slot, rowid FROM entries")?;
            select.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, false))))?.collect()
        });
        Ok(Self { earlier: earlier.unwrap_or_default(), ..database })
    }

    fn run<T>(&mut self, step: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        step(self.connection.as_ref().ok()?).map_err(|fault| self.connection = Err(fault)).ok()
    }

    /// A value with its checksum.
    pub fn get(&mut self, slot: i64) -> Option<(i64, Vec<u8>)> {
        let (row, is_used) = self.earlier.get_mut(&slot)?;
        *is_used = true;
        let row = *row;
        self.run(|connection| {
            let mut select = connection.prepare_cached("SELECT checksum, value FROM entries WHERE rowid = ?")?;
            select.query_row([row], |row| row.try_into()).optional()
        })?
    }

    pub fn put(&mut self, slot: i64, checksum: i64, value: &[u8]) {
        self.earlier.remove(&slot);
        self.run(|connection| {
            connection.prepare_cached("REPLACE INTO entries VALUES (?, ?, ?)")?.execute(params![slot, checksum, value])
        });
    }

    /// A file that has shown a fault is removed, so that the next build starts a sound one.
    pub fn commit(mut self) -> Result<()> {
        let earlier = std::mem::take(&mut self.earlier);
        self.run(|connection| {
            let mut delete = connection.prepare("DELETE FROM entries WHERE slot = ?")?;
            for (slot, _) in earlier.into_iter().filter(|(_, (_, is_used))| !is_used) {
                delete.execute([slot])?;
            }
            connection.execute_batch("COMMIT")
        });
        let Err(fault) = self.connection else { return Ok(()) };
        fs::remove_file(&self.path).with_context(|| format!("the cache failed ({fault}) and cannot be emptied"))?;
        Err(anyhow!("the cache failed ({fault}) and starts afresh with the next build"))
    }
}
