//! Exports `sql`.

use crate::Workbench;
use crate::wit::exports::satchel::files::sql::{Answer, Guest, Table};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{report_panics, upload_source::Source, workspace::Folder};
use satchel_fuel::with_fuel;
use satchel_io::{self as io, Options, QueryAnswer, QueryTable, property};
use satchel_sql::{Query, TOO_MUCH_WORK};

impl Guest for Workbench {
    fn query(
        statement: String,
        tables: Vec<Table>,
        files: Vec<Source>,
        options: Properties,
        scratch: &Folder,
    ) -> Result<Answer, Error> {
        let query = prepare(statement, tables, files, &options, scratch)?;
        Ok(to_wit(with_fuel(query.max_work(), TOO_MUCH_WORK, || query.answer())?))
    }
}

pub fn to_wit(answer: QueryAnswer) -> Answer {
    match answer {
        QueryAnswer::Text(text) => Answer { text, missing_table: None },
        QueryAnswer::MissingTable(name) => {
            Answer { text: String::new(), missing_table: Some(name) }
        }
    }
}

pub fn prepare(
    statement: String,
    tables: Vec<Table>,
    files: Vec<Source>,
    options: &Properties,
    scratch: &Folder,
) -> io::Result<Query> {
    report_panics();
    let table = |(Table { name, index }, file)| QueryTable { name, index, file: Box::new(file) };
    let environment = satchel_sql::Environment {
        limits: Options::from_properties(options)?.limits,
        now: property(options, "now")?.unwrap_or(0),
        scratch: io::Folder::folder(scratch, "")?,
        report: || crate::report("querying"),
    };
    Query::new(statement, tables.into_iter().zip(files).map(table).collect(), environment)
}
