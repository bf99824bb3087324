//! The journal in SQLite.

use super::{Change, DueLog, Journal, Log, LogId};
use crate::{Code, Error, Result};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use std::path::Path;

const FORMAT_VERSION: u32 = 1;

/// Without `fullfsync`, macOS leaves a commit in the disk's cache.
const SETTINGS: &str = "
    PRAGMA page_size = 1024;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA checkpoint_fullfsync = ON;
    PRAGMA secure_delete = ON;
";

/// SQLite leaves stray copies of rows that it moves between pages, even with `secure_delete`, but
/// it never moves a row's overflow. The padding fills the 230 bytes that a row keeps in a page of
/// 1,024, so an event exists once, and is gone when it is deleted.
const SCHEMA: &str = "
    BEGIN;
    CREATE TABLE logs (
        session TEXT NOT NULL, name TEXT NOT NULL,
        version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
        PRIMARY KEY (session, name)
    ) WITHOUT ROWID;
    CREATE INDEX logs_by_tag ON logs (session, tag, name);
    CREATE INDEX logs_by_due ON logs (due_at) WHERE due_at IS NOT NULL;
    CREATE TABLE events (
        session TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, place INTEGER NOT NULL,
        padding BLOB NOT NULL DEFAULT (zeroblob(230)), event TEXT NOT NULL,
        PRIMARY KEY (session, name, version, place)
    ) WITHOUT ROWID;
    PRAGMA user_version = 1;
    COMMIT;
";

/// A journal in a SQLite database of its own. Replaced events are overwritten on disk.
pub struct SqliteJournal(Mutex<Option<Connection>>);

impl SqliteJournal {
    /// Opens the database, or makes it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Mutex::new(Some(prepare(Connection::open(path))?))))
    }

    /// A journal that is gone with the process. Its database is made at the first use, so a mere
    /// conversion does not pay for one.
    pub fn in_memory() -> Result<Self> {
        Ok(Self(Mutex::new(None)))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut slot = self.0.lock();
        let db = match &mut *slot {
            Some(db) => db,
            None => slot.insert(prepare(Connection::open_in_memory())?),
        };
        work(db).map_err(failed)
    }
}

fn prepare(opened: rusqlite::Result<Connection>) -> Result<Connection> {
    let db = opened.map_err(failed)?;
    db.execute_batch(SETTINGS).map_err(failed)?;
    match db.query_row("PRAGMA user_version", [], |row| row.get(0)).map_err(failed)? {
        0 => db.execute_batch(SCHEMA).map_err(failed)?,
        FORMAT_VERSION => {}
        newer => {
            let message = format!("The journal has format {newer}; it needs a newer Satchel.");
            return Err(Error::new(Code::Unsupported, message));
        }
    }
    Ok(db)
}

fn failed(error: rusqlite::Error) -> Error {
    let is_full = error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull);
    Error::of_store(format!("The journal failed: {error}."), is_full)
}

fn version_of(db: &Connection, id: &LogId) -> rusqlite::Result<u64> {
    let mut query = db.prepare_cached("SELECT version FROM logs WHERE session = ? AND name = ?")?;
    Ok(query.query_row([&id.session_id, &id.name], |row| row.get(0)).optional()?.unwrap_or(0))
}

fn apply(db: &Connection, id: &LogId, version: u64, change: &Change) -> rusqlite::Result<()> {
    let LogId { session_id, name } = id;
    if change.replace {
        db.prepare_cached("DELETE FROM events WHERE session = ? AND name = ?")?
            .execute([session_id, name])?;
        if change.events.is_empty() {
            db.prepare_cached("DELETE FROM logs WHERE session = ? AND name = ?")?
                .execute([session_id, name])?;
            return Ok(());
        }
    }
    let due_at = change.due_at.map(|at| at.min(i64::MAX as u64));
    db.prepare_cached("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?)")?
        .execute(params![session_id, name, version, change.tag, due_at])?;
    let mut insert = db.prepare_cached(
        "INSERT INTO events (session, name, version, place, event) VALUES (?, ?, ?, ?, ?)",
    )?;
    for (place, event) in change.events.iter().enumerate() {
        insert.execute(params![session_id, name, version, place, event])?;
    }
    Ok(())
}

impl Journal for SqliteJournal {
    fn read(&self, id: &LogId) -> Result<Log> {
        self.with(|db| {
            let mut query = db.prepare_cached(
                "SELECT event FROM events WHERE session = ? AND name = ? ORDER BY version, place",
            )?;
            let events = query.query_map([&id.session_id, &id.name], |row| row.get(0))?;
            Ok(Log { events: events.collect::<Result<_, _>>()?, version: version_of(db, id)? })
        })
    }

    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool> {
        self.with(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if version_of(&transaction, id)? != version {
                return Ok(false);
            }
            apply(&transaction, id, version + 1, change)?;
            transaction.commit()?;
            if change.replace && version > 0 {
                // The write-ahead log still holds the replaced events.
                db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
            }
            Ok(true)
        })
    }

    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>> {
        let sql = match tag {
            Some(_) => {
                "SELECT name FROM logs INDEXED BY logs_by_tag
                 WHERE session = ?1 AND tag = ?2 AND name > ?3 ORDER BY name LIMIT ?4"
            }
            None => "SELECT name FROM logs WHERE session = ?1 AND name > ?3 ORDER BY name LIMIT ?4",
        };
        self.with(|db| {
            let mut query = db.prepare_cached(sql)?;
            query.query_map(params![session_id, tag, after, limit], |row| row.get(0))?.collect()
        })
    }

    fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
        self.with(|db| {
            let mut query = db.prepare_cached(
                "SELECT session, name, due_at FROM logs WHERE due_at IS NOT NULL
                 ORDER BY due_at, session, name LIMIT ?",
            )?;
            let rows = query.query_map([limit], |row| {
                let id = LogId { session_id: row.get(0)?, name: row.get(1)? };
                Ok(DueLog { id, due_at: row.get(2)? })
            });
            rows?.collect()
        })
    }
}
