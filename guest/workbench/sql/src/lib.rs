//! Read-only SQL over files of cells, on SQLite.
//!
//! No table is imported. Each is a virtual table that streams its file, so that a query costs one
//! pass, and memory only for what it sorts or joins. What does not fit spills to a scratch folder.

mod answer;
mod engine;
mod functions;
mod query;
mod scan;
mod spill;
mod temporary;

pub use query::{Environment, Query, TOO_MUCH_WORK};
