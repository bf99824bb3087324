//! The types of `wit/sql.wit`.

use crate::Source;

pub struct QueryTable {
    /// What the query calls it.
    pub name: String,
    /// Its place among the tables of its file.
    pub index: u32,
    /// A file of cells.
    pub file: Box<dyn Source>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueryAnswer {
    Text(String),
    /// The query names a table that it was not given, and has not run.
    MissingTable(String),
}
