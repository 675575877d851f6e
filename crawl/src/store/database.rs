//! Opens a store's database, and leaves alone one that this release does not know.

use anyhow::{Result, anyhow, bail};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::path::Path;
use url::Url;

const VERSION: i32 = 1;
const ADDITIONS: &str = include_str!("additions.sql");
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Find");

/// What tells whose database a file is. The default is that of an empty one.
#[derive(Default, PartialEq)]
struct Identity {
    application_id: i32,
    version: i32,
    /// How many tables and indexes it has.
    objects: i32,
}

pub struct Opened {
    pub db: Connection,
    /// Whether it is still empty.
    pub is_new: bool,
}

/// Fails for a database of another program or of a newer release, and then has not changed it.
pub fn connect(path: &Path, flags: OpenFlags) -> Result<Opened> {
    // An ordinary connection writes even to read: it makes the files of the write-ahead log, and checkpoints as it
    // closes.
    // So a connection that cannot write looks first.
    if let Some(identity) = peek(path) {
        is_new(path, identity)?;
    }
    let cannot_open = |error| anyhow!("cannot open {}: {}", path.display(), describe(&error));
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).map_err(cannot_open)?;
    match is_new(path, identity(&db).map_err(cannot_open)?) {
        Ok(is_new) => Ok(Opened { db, is_new }),
        Err(error) => db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map(|_| Err(error))?,
    }
}

/// The same for a reader, who may have no right to write in the store's folder.
pub fn connect_to_read(path: &Path) -> Result<Opened> {
    let is_writable = tempfile::tempfile_in(path.parent().unwrap_or(path)).is_ok();
    let has_log = path.with_extension("sqlite-wal").metadata().is_ok_and(|log| log.len() > 0);
    if is_writable || (has_log && path.with_extension("sqlite-shm").exists()) {
        return connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE);
    }
    // In a read-only folder SQLite cannot make the `-shm` file that indexes the write-ahead log. Without a log it needs
    // no index, and in exclusive locking mode it keeps one in memory.
    let db = open_read_only(path, if has_log { "vfs=unix-none" } else { "immutable=1" });
    let identity = db.and_then(|db| {
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Ok((identity(&db)?, db))
    });
    let (identity, db) = identity.map_err(|error| anyhow!("cannot open {}: {error}", path.display()))?;
    Ok(Opened { db, is_new: is_new(path, identity)? })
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
    let identity = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};");
    let first = if is_new { include_str!("schema.sql").to_owned() + &identity } else { String::new() };
    Ok(db.execute_batch(&format!("BEGIN; {first} {ADDITIONS} COMMIT"))?)
}

/// A reader leaves a store as it is, so it gets empty tables of its own for those that no crawl has added yet.
pub fn add_temporary_tables(db: &Connection) -> Result<()> {
    if !db.table_exists(None, "health")? {
        db.execute_batch(&ADDITIONS.replace("CREATE TABLE", "CREATE TEMP TABLE"))?;
    }
    Ok(())
}

/// The identity in the main file, without what waits in the write-ahead log.
fn peek(path: &Path) -> Option<Identity> {
    let db = open_read_only(path, "immutable=1").ok()?;
    let number = |name| db.pragma_query_value(None, name, |row| row.get(0)).ok();
    Some(Identity { application_id: number("application_id")?, version: number("user_version")?, objects: 0 })
}

fn identity(db: &Connection) -> rusqlite::Result<Identity> {
    let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    db.query_row(sql, [], |row| {
        Ok(Identity { application_id: row.get(0)?, version: row.get(1)?, objects: row.get(2)? })
    })
}

fn is_new(path: &Path, identity: Identity) -> Result<bool> {
    match identity {
        _ if identity == Identity::default() => Ok(true),
        Identity { application_id: APPLICATION_ID, version: VERSION, .. } => Ok(false),
        Identity { application_id: APPLICATION_ID, version, .. } if version > VERSION => {
            bail!("{} is from a newer Findling: its version is {version}, and this one reads {VERSION}", path.display())
        }
        _ => bail!("{} is not a Findling crawl store", path.display()),
    }
}
