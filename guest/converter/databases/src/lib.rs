//! Parquet and SQLite files. The Markdown has each table's columns and first rows, and SQL all
//! rows.

pub mod parquet;
pub mod sqlite;
mod table;
