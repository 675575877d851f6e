//! Opens a store's database, and leaves alone one that this release does not know.

use anyhow::{Result, anyhow, bail};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::path::Path;
use url::Url;

const VERSION: i32 = 1;
const ADDITIONS: &str = include_str!("additions.sql");
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Find");

/// The application, its version and the number of tables and indexes.
type Marks = (i32, i32, i32);

/// Also tells whether the database is still empty.
pub fn connect(path: &Path, flags: OpenFlags) -> Result<(Connection, bool)> {
    // An ordinary connection writes even to read: it makes the log's files, and empties them as it closes.
    if let Some(marks) = peek(path) {
        is_new(path, marks)?;
    }
    let cannot_open = |error| anyhow!("cannot open {}: {}", path.display(), describe(&error));
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).map_err(cannot_open)?;
    match is_new(path, marks(&db).map_err(cannot_open)?) {
        Ok(is_new) => Ok((db, is_new)),
        Err(error) => db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map(|_| Err(error))?,
    }
}

/// The same for a reader, who may have no right to write in the store's folder.
pub fn connect_to_read(path: &Path) -> Result<(Connection, bool)> {
    let is_writable = tempfile::tempfile_in(path.parent().unwrap_or(path)).is_ok();
    let has_log = path.with_extension("sqlite-wal").metadata().is_ok_and(|log| log.len() > 0);
    if is_writable || (has_log && path.with_extension("sqlite-shm").exists()) {
        return connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE);
    }
    // SQLite could not make its index of the log. Without a log it needs none, and with one it keeps the index in memory.
    let db = open_read_only(path, if has_log { "vfs=unix-none" } else { "immutable=1" });
    let marks = db.and_then(|db| {
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Ok((marks(&db)?, db))
    });
    let (marks, db) = marks.map_err(|error| anyhow!("cannot open {}: {error}", path.display()))?;
    Ok((db, is_new(path, marks)?))
}

fn open_read_only(path: &Path, parameter: &str) -> Result<Connection> {
    let url = Url::from_file_path(path.canonicalize()?).map_err(|()| anyhow!("its path is no URL"))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("{url}?{parameter}"), flags)?)
}

/// SQLite tells a full disk as such only when it is the database that cannot grow.
pub fn describe(error: &rusqlite::Error) -> String {
    let is_io = error.sqlite_error_code() == Some(ErrorCode::SystemIoFailure);
    format!("{error}{}", if is_io { " (is the disk full?)" } else { "" })
}

pub fn create_tables(db: &Connection, is_new: bool) -> Result<()> {
    let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};");
    let first = if is_new { include_str!("schema.sql").to_owned() + &marks } else { String::new() };
    Ok(db.execute_batch(&format!("BEGIN; {first} {ADDITIONS} COMMIT"))?)
}

/// A reader leaves a store as it is, so it gets empty tables of its own for those that no crawl has added yet.
pub fn stand_in_for_added_tables(db: &Connection) -> Result<()> {
    if !db.table_exists(None, "health")? {
        db.execute_batch(&ADDITIONS.replace("CREATE TABLE", "CREATE TEMP TABLE"))?;
    }
    Ok(())
}

/// The marks in the main file, without what waits in the log.
fn peek(path: &Path) -> Option<Marks> {
    let db = open_read_only(path, "immutable=1").ok()?;
    let number = |name| db.pragma_query_value(None, name, |row| row.get(0)).ok();
    Some((number("application_id")?, number("user_version")?, 0))
}

fn marks(db: &Connection) -> rusqlite::Result<Marks> {
    let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    db.query_row(sql, [], |row| row.try_into())
}

fn is_new(path: &Path, marks: Marks) -> Result<bool> {
    match marks {
        (0, 0, 0) => Ok(true),
        (APPLICATION_ID, VERSION, _) => Ok(false),
        (APPLICATION_ID, version, _) if version > VERSION => {
            bail!("{} is from a newer Findling: its version is {version}, and this one reads {VERSION}", path.display())
        }
        _ => bail!("{} is not a Findling crawl store", path.display()),
    }
}
