use super::Imports;
use crate::wit::satchel::files::sql;
use satchel_bindings::{host_folder, into_host_source, upload_source::Source};
use satchel_host::Workbench;
use satchel_io::{Folder, QueryAnswer, QueryTable, Result};

impl Workbench for Imports {
    fn query(
        &self,
        statement: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
    ) -> Result<QueryAnswer> {
        let (tables, files) = lower(tables)?;
        Ok(lift(sql::query(statement, &tables, files, options, host_folder(scratch)?)?))
    }
}

fn lower(tables: Vec<QueryTable>) -> Result<(Vec<sql::Table>, Vec<Source>)> {
    let lower = |QueryTable { name, index, file }| {
        Ok((sql::Table { name, index }, into_host_source(file)?))
    };
    tables.into_iter().map(lower).collect()
}

fn lift(sql::Answer { text, missing_table }: sql::Answer) -> QueryAnswer {
    missing_table.map_or(QueryAnswer::Text(text), QueryAnswer::MissingTable)
}
