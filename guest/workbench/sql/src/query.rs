//! Runs one statement.

use crate::answer::{Answer, listed, typed};
use crate::scan::Scanned;
use crate::spill::Log;
use crate::{engine, temporary};
use rusqlite::{Connection, ErrorCode, Statement};
use satchel_io::{Error, Folder, Limits, QueryAnswer, QueryTable, Result};
use satchel_sqlite::{NOW_MS, note_failure, take_failure};
use satchel_tables::RowWriter;
use std::rc::Rc;

pub const TOO_MUCH_WORK: &str = "The query takes more work than allowed (maxQueryWork). \
    Does a recursion lack its end, or a join its condition?";
const READ_ONLY: &str = "Only a SELECT can be run. The tables cannot be changed.";
const MAX_STATEMENT_BYTES: usize = 64 << 10;
const MAX_EXPORT_REMARK_BYTES: usize = 4000;
/// A query may take this much work, and more for each row. So an endless one over little ends soon.
const BASE_WORK: u64 = 300_000_000;
const WORK_PER_ROW: u64 = 5_000;
/// The host hears from a query after so many of SQLite's instructions, each about a unit of work.
const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
/// How SQLite's messages start for a statement that tries more than to read the tables.
const REFUSALS: [&str; 7] = [
    "cannot modify",
    "not authorized",
    "access to ",
    "authorization denied",
    "no such view",
    "no such index",
    "no such trigger",
];

/// What a query needs of its host.
pub struct Environment {
    pub limits: Limits,
    /// Epoch milliseconds.
    pub now: u64,
    pub scratch: Box<dyn Folder>,
    /// An error stops the query.
    pub report: fn() -> Result<()>,
}

pub struct Query {
    statement: String,
    tables: Vec<Rc<Scanned>>,
    environment: Environment,
}

impl Query {
    pub fn new(
        statement: String,
        tables: Vec<QueryTable>,
        environment: Environment,
    ) -> Result<Self> {
        if statement.len() > MAX_STATEMENT_BYTES {
            return Err(Error::invalid_argument(format!(
                "The query has more than {MAX_STATEMENT_BYTES} bytes."
            )));
        }
        let tables = tables.into_iter().map(|it| Scanned::open(it).map(Rc::new));
        Ok(Self { statement, tables: tables.collect::<Result<_>>()?, environment })
    }

    pub fn max_work(&self) -> u64 {
        let rows = self.tables.iter().fold(0_u64, |sum, it| sum.saturating_add(it.table.rows));
        let earned = rows.saturating_mul(WORK_PER_ROW).saturating_add(BASE_WORK);
        earned.min(self.environment.limits.tables.max_query_work)
    }

    /// The first rows as a pipe table, how many there are, and what could make them wrong.
    pub fn answer(self) -> Result<QueryAnswer> {
        let max_bytes = self.environment.limits.messages.max_tool_answer_bytes;
        self.run(|statement, remarks| {
            let mut answer = Answer::new(&statement.column_names(), remarks, max_bytes);
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next()? {
                answer.add(row)?;
            }
            Ok(answer.finish())
        })
    }

    /// Hands all rows to the writer that `begin` makes for the columns' names.
    pub fn export<'a>(
        self,
        begin: impl FnOnce(&[&str]) -> Result<Box<dyn RowWriter + 'a>>,
    ) -> Result<QueryAnswer> {
        let stop = |error| {
            note_failure(error);
            rusqlite::Error::InvalidQuery
        };
        self.run(|statement, remarks| {
            let mut writer = begin(&statement.column_names()).map_err(stop)?;
            let columns = statement.column_count();
            let (mut rows, mut count) = (statement.raw_query(), 0_u64);
            while let Some(row) = rows.next()? {
                let values: Vec<_> = (0..columns)
                    .map(|at| row.get_ref(at).map(typed))
                    .collect::<rusqlite::Result<_>>()?;
                writer.row(&values).map_err(stop)?;
                count += 1;
            }
            writer.finish().map_err(stop)?;
            let remarks = listed(&remarks, MAX_EXPORT_REMARK_BYTES);
            Ok(format!(" It has {count} row{}.{remarks}", if count == 1 { "" } else { "s" }))
        })
    }

    /// `consume` gets the statement and the remarks on what it reads.
    fn run(
        self,
        consume: impl FnOnce(&mut Statement, Vec<String>) -> rusqlite::Result<String>,
    ) -> Result<QueryAnswer> {
        let max_work = self.max_work();
        let Self { statement, tables, environment } = self;
        let Environment { limits, now, scratch, report } = environment;
        temporary::LOG.set(Some(Log::new(scratch, limits.tables.max_query_scratch_bytes)));
        NOW_MS.set(now);
        let done = engine::connect().and_then(|connection| {
            for (number, table) in tables.iter().enumerate() {
                table.attach(&connection, number)?;
            }
            let reads = engine::lock(&connection);
            watch(&connection, max_work, report);
            let mut statement = connection.prepare(&statement)?;
            if !statement.readonly() || statement.column_count() == 0 || statement.is_explain() != 0
            {
                return Err(rusqlite::Error::InvalidQuery);
            }
            let reads = reads.lock().map(|it| it.clone()).unwrap_or_default();
            let remarks = tables.iter().flat_map(|it| {
                let remarks =
                    it.table.remarks(|column| reads.contains(&(it.name.clone(), column.into())));
                let lead =
                    if tables.len() > 1 { format!("In \"{}\": ", it.name) } else { String::new() };
                remarks.into_iter().map(move |remark| format!("{lead}{remark}"))
            });
            consume(&mut statement, remarks.collect())
        });
        temporary::LOG.take();
        match take_failure() {
            Some(failure) => Err(failure),
            None => done.map(QueryAnswer::Text).or_else(explain),
        }
    }
}

fn watch(connection: &Connection, max_work: u64, report: fn() -> Result<()>) {
    let mut work = 0;
    let must_stop = move || {
        work += STEPS_BETWEEN_REPORTS;
        let checked =
            if work > max_work { Err(Error::limit_exceeded(TOO_MUCH_WORK)) } else { report() };
        checked.map_err(note_failure).is_err()
    };
    connection.progress_handler(STEPS_BETWEEN_REPORTS as i32, Some(must_stop));
}

fn explain(error: rusqlite::Error) -> Result<QueryAnswer> {
    let message = match &error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    };
    if let Some(name) = message.strip_prefix("no such table: ") {
        return Ok(QueryAnswer::MissingTable(name.into()));
    }
    let is_forbidden = REFUSALS.iter().any(|start| message.starts_with(start));
    Err(match (&error, error.sqlite_error_code()) {
        (rusqlite::Error::MultipleStatement, _) => {
            Error::invalid_argument("Only one statement can be run at a time.")
        }
        (rusqlite::Error::InvalidQuery, _) => Error::invalid_argument(READ_ONLY),
        _ if is_forbidden => Error::invalid_argument(READ_ONLY),
        (_, Some(ErrorCode::OutOfMemory)) => {
            Error::limit_exceeded("The query needs more memory than allowed.")
        }
        _ => Error::invalid_argument(format!(
            "SQLite says: {}.",
            message.trim_end_matches(['.', '?'])
        )),
    })
}
