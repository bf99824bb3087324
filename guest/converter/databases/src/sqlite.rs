//! SQLite databases, read by SQLite itself. No view, trigger or virtual table of theirs is run.

use crate::table::{Column, Datum, Table};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig, limits::Limit};
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source, piece_too_long};
use satchel_lent::{Reader, lend};
use std::io::Read;

/// Lists the tables and views. The shadow tables that back a virtual table are left out, except for
/// the one that holds its content.
const TABLES: &str = "SELECT s.type, s.name, s.sql, s.rootpage FROM sqlite_schema s
    WHERE s.type IN ('table', 'view') AND s.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
    AND NOT EXISTS (SELECT 1 FROM sqlite_schema v WHERE v.type = 'table' AND v.rootpage = 0
        AND s.name LIKE v.name || '\\_%' ESCAPE '\\' AND s.name != v.name || '_content')";
const COLUMNS: &str = "SELECT c.name, concat_ws(', ', nullif(c.type, ''), iif(c.pk, 'primary key', NULL),
        (SELECT 'refers to ' || \"table\" || ifnull('.' || \"to\", '') FROM pragma_foreign_key_list(?1) WHERE \"from\" = c.name))
    FROM pragma_table_xinfo(?1) c";

/// The lent source, as the one file that SQLite opens.
struct Database;

impl satchel_sqlite::File for Database {
    fn size(&self) -> u64 {
        satchel_lent::size()
    }

    fn read(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let known = self.size().saturating_sub(offset).min(out.len() as u64);
        let (known, rest) = out.split_at_mut(known as usize);
        rest.fill(0);
        Ok(Reader(offset).read_exact(known)?)
    }

    fn write(&mut self, _: u64, _: &[u8]) -> Result<()> {
        Err(Error::corrupt("The database is damaged."))
    }

    fn truncate(&mut self, _: u64) {}
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    lend(source, draft.budget, || {
        let connection = connect(draft.options.limits.formats.max_piece_bytes).map_err(explain)?;
        let listed = list(&connection, TABLES, [], |row| {
            Ok((row.get::<_, String>(1)?, row.get::<_, String>(2)?, row.get::<_, Option<i64>>(3)?))
        })?;
        for (name, definition, root_page) in &listed {
            if root_page.is_some_and(|page| page > 0) {
                write_table(&connection, name, draft)?;
            } else {
                draft.block(&Block::heading(2, name.as_str()))?;
                draft.block(&Block::code("sql", definition))?;
            }
        }
        if listed.is_empty() { draft.notice("The database holds no tables.") } else { Ok(()) }
    })
}

fn connect(max_value_bytes: u64) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection =
        satchel_sqlite::connect(c"file:upload?immutable=1", flags, || Box::new(Database))?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection
        .set_limit(Limit::SQLITE_LIMIT_LENGTH, max_value_bytes.try_into().unwrap_or(i32::MAX))?;
    connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

fn write_table(connection: &Connection, name: &str, draft: &mut Draft) -> Result<()> {
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let columns = list(connection, COLUMNS, [name], |row| {
        Ok(Column { name: row.get(0)?, about: row.get(1)? })
    })?;
    let from = format!("FROM {} NOT INDEXED", quoted(name));
    let total: i64 = connection
        .query_row(&format!("SELECT count(*) {from}"), [], |row| row.get(0))
        .map_err(explain)?;
    // The length of a blob is known without reading it.
    let value = |column: &Column| {
        format!(
            "iif(typeof({0}) = 'blob', '(' || length({0}) || ' bytes)', {0})",
            quoted(&column.name)
        )
    };
    let values: Vec<String> = columns.iter().map(value).collect();
    let mut statement =
        connection.prepare(&format!("SELECT {} {from}", values.join(", "))).map_err(explain)?;
    let mut rows = statement.raw_query();
    let mut table = Table::begin(draft, Some(name), &columns, total as u64)?;
    while table.wants_more()
        && let Some(row) = rows.next().map_err(explain)?
    {
        table.add((0..columns.len()).map(|at| match row.get_ref(at) {
            Ok(ValueRef::Integer(number)) => Datum::Whole(number.into()),
            Ok(ValueRef::Real(number)) => Datum::Real(number),
            Ok(ValueRef::Text(text)) => Datum::Text(String::from_utf8_lossy(text)),
            _ => Datum::Null,
        }))?;
    }
    table.end()
}

fn list<T>(
    connection: &Connection,
    statement: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    connection
        .prepare(statement)
        .and_then(|mut it| it.query_map(parameters, read)?.collect())
        .map_err(explain)
}

fn explain(error: rusqlite::Error) -> Error {
    satchel_sqlite::take_failure().unwrap_or_else(|| match error.sqlite_error_code() {
        Some(ErrorCode::TooBig | ErrorCode::OutOfMemory) => piece_too_long("A value"),
        _ => Error::corrupt(format!("The database is cut off or damaged: {error}.")),
    })
}
