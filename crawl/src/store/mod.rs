//! The crawl store: one SQLite database in a folder. `docs/store.md` describes it.
//!
//! A page, its links and its leaving the frontier are written in one transaction, so a crawl that is
//! killed at any moment loses nothing but its last few requests.

mod database;
mod families;
mod findings;
mod pages;
mod plan;
mod queue;
mod visits;

pub use findings::{Finding, Health, PendingFinding};
pub use pages::{Body, StoredPage};
pub use queue::{FrontierPlace, KnownUrl, Queue};
pub use visits::{DocumentVersion, Outcome, Visit};

use anyhow::{Context, Result, ensure};
use database::{Opened, connect};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row};
use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};

const DATABASE: &str = "crawl.sqlite";
const LOCK: &str = "crawl.lock";
/// The rows of one origin, as a range of an index. `0` is the character after `/`.
const ON_ORIGIN: &str = "url >= ?1 || '/' AND url < ?1 || '0'";

pub struct Store {
    db: Connection,
    /// A temporary store has none.
    pub(crate) folder: Option<PathBuf>,
    _lock: Option<File>,
}

pub fn is_store(folder: &Path) -> bool {
    folder.join(DATABASE).is_file()
}

impl Store {
    /// Opens a store for reading. It stays as it is now, also while a crawl goes on.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(is_store(folder), "{} is not a crawl store: it has no {DATABASE}", folder.display());
        let Opened { db, is_new } = database::connect_to_read(&folder.join(DATABASE))?;
        ensure!(!is_new, "{} holds no crawl yet", folder.display());
        database::add_temporary_tables(&db)?;
        db.execute_batch("PRAGMA query_only = 1; BEGIN")?;
        Ok(Self { db, folder: Some(folder.into()), _lock: None })
    }

    /// Opens or makes a store for a crawl. Returns `None` while another crawl has it.
    pub(crate) fn lock(folder: &Path) -> Result<Option<Self>> {
        let cannot_write = || format!("cannot write to {}", folder.display());
        if is_store(folder) {
            connect(&folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        } else {
            make_folder(folder).with_context(cannot_write)?;
        }
        let lock = File::create(folder.join(LOCK)).with_context(cannot_write)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked.with_context(cannot_write)?,
        }
        let Opened { db, is_new } =
            connect(&folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        let store = Self { db, folder: Some(folder.into()), _lock: Some(lock) };
        store.prepare(is_new).with_context(cannot_write)?;
        Ok(Some(store))
    }

    /// SQLite keeps a database without a name in a file that no other process can see.
    pub(crate) fn temporary() -> Result<Self> {
        let store = Self { db: Connection::open("")?, folder: None, _lock: None };
        store.prepare(true)?;
        Ok(store)
    }

    fn prepare(&self, is_new: bool) -> Result<()> {
        self.db.set_prepared_statement_cache_capacity(64);
        self.db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000;
             PRAGMA wal_autocheckpoint = 4000",
        )?;
        database::create_tables(&self.db, is_new)
    }

    pub(crate) fn begin(&self) -> Result<()> {
        Ok(self.db.execute_batch("BEGIN IMMEDIATE")?)
    }

    pub(crate) fn commit(&self) -> Result<()> {
        Ok(self.db.execute_batch("COMMIT")?)
    }

    pub(crate) fn bytes(&self) -> Result<u64> {
        let sql = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.number(sql)
    }

    /// Names the store in an error of the database, such as a full disk.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match (error.downcast_ref().map(database::describe), &self.folder) {
            (Some(cause), Some(folder)) => anyhow::anyhow!("cannot use the store {}: {cause}", folder.display()),
            (Some(cause), None) => anyhow::anyhow!("cannot use the temporary store: {cause}"),
            (None, _) => error,
        }
    }

    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(parameters)?)
    }

    fn number(&self, sql: &str) -> Result<u64> {
        Ok(self.one(sql, [], |row| row.get(0))?.unwrap_or_default())
    }

    fn one<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(parameters, read).optional()?)
    }

    fn all<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
    }
}

/// A store may hold pages from behind a login, so a new folder is its owner's alone.
fn make_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    // A site's folder with a store in it would no longer be read as a site.
    let mut entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let has_pages = entries.any(|entry| entry.path().extension().is_some_and(|ending| ending == "html"));
    ensure!(!has_pages, "it holds web pages, and a store needs a folder of its own");
    Ok(())
}
