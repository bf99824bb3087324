//! A connection that can only read, within limits.

use crate::{functions, spill::BLOCK_BYTES, vfs};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, OpenFlags, Result, config::DbConfig, ffi, limits::Limit};
use std::collections::HashSet;
use std::sync::{Arc, Mutex, Once};

/// What one sort holds before it spills.
const SORT_KIB: u32 = 8 << 10;
/// Past the first, SQLite's caches give way to one another. Past the second, a query fails.
const SOFT_HEAP_BYTES: i64 = 20 << 20;
const HARD_HEAP_BYTES: i64 = 36 << 20;
/// Of one value, or of one row that is sorted.
const MAX_VALUE_BYTES: i32 = 2 << 20;
/// Deeper expressions would overflow the stack.
const MAX_DEPTH: i32 = 200;

/// The tables and columns that a statement reads.
pub type Reads = Arc<Mutex<HashSet<(String, String)>>>;

pub fn connect() -> Result<Connection> {
    static SETUP: Once = Once::new();
    SETUP.call_once(|| {
        // SAFETY: these take only numbers, and a name.
        unsafe {
            if ffi::sqlite3_vfs_find(vfs::NAME.as_ptr()).is_null() {
                vfs::register();
            }
            // The limits are the process's, which natively runs many queries at once.
            if cfg!(target_arch = "wasm32") {
                ffi::sqlite3_hard_heap_limit64(HARD_HEAP_BYTES);
                ffi::sqlite3_soft_heap_limit64(SOFT_HEAP_BYTES);
            }
        }
    });
    // Natively, SQLite may be built for threads. In wasm it is not, which rusqlite's own call refuses.
    let flags = (OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE).bits();
    let mut handle = std::ptr::null_mut();
    // SAFETY: the connection owns the handle, which SQLite gives even if it fails.
    let connection = unsafe {
        ffi::sqlite3_open_v2(c":memory:".as_ptr(), &mut handle, flags, vfs::NAME.as_ptr());
        Connection::from_handle_owned(handle)?
    };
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
            noted
                .lock()
                .into_iter()
                .for_each(|mut it| _ = it.insert((table_name.into(), column_name.into())));
            Authorization::Allow
        }
        AuthAction::Select | AuthAction::Function { .. } | AuthAction::Recursive => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }));
    reads
}
