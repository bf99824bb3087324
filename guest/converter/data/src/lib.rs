//! Files that are tables and nothing else.

pub mod csv;
pub mod records;
