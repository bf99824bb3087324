//! A connection that can only read, within limits.

use crate::{functions, spill::BLOCK_BYTES, temporary};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, OpenFlags, Result, config::DbConfig, limits::Limit};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

/// What one sort holds before it spills.
const SORT_KIB: u32 = 8 << 10;
/// Of one value, or of one row that is sorted.
const MAX_VALUE_BYTES: i32 = 2 << 20;
/// Deeper expressions would overflow the stack.
const MAX_DEPTH: i32 = 200;

/// The tables and columns that a statement reads.
pub type Reads = Arc<Mutex<HashSet<(String, String)>>>;

pub fn connect() -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
    let connection = satchel_sqlite::connect(c":memory:", flags, temporary::open)?;
    connection.execute_batch(&format!(
        "PRAGMA page_size = {BLOCK_BYTES}; PRAGMA temp_store = FILE; PRAGMA cache_size = -{SORT_KIB}"
    ))?;
    // Or else a misspelt "column" would be a text, and the answer wrong.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    connection.set_limit(Limit::SQLITE_LIMIT_EXPR_DEPTH, MAX_DEPTH)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    functions::add(&connection)?;
    Ok(connection)
}

/// From now on, nothing but reading can be prepared.
pub fn lock(connection: &Connection) -> Reads {
    let reads = Reads::default();
    let noted = Arc::clone(&reads);
    connection.authorizer(Some(move |context: AuthContext| match context.action {
        // The schema would list only the tables that the query names.
        AuthAction::Read { table_name, .. }
            if table_name.starts_with("sqlite_") && table_name.ends_with("master") =>
        {
            Authorization::Deny
        }
        AuthAction::Read { table_name, column_name } => {
            if let Ok(mut reads) = noted.lock() {
                reads.insert((table_name.into(), column_name.into()));
            }
            Authorization::Allow
        }
        AuthAction::Select | AuthAction::Function { .. } | AuthAction::Recursive => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }));
    reads
}
