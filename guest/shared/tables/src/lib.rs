//! A file's tables as values, for SQL, cell ranges and comparing.
//!
//! ```text
//! row, row, …   each with its number, its cells' stored values and their formulas
//! catalog       JSON: the sheets, the tables, and the type that each column was found to have
//! footer        where the catalog starts, and the format's mark
//! ```
//!
//! Such a file is made on demand and lies where the agent can write. So nothing in it is trusted,
//! and its format can change freely with its mark.

mod catalog;
mod date;
mod export;
pub mod formula;
mod header;
mod number;
mod open_table;
mod profile;
mod reader;
mod record;
mod remarks;
mod totals;
mod value;
mod writer;

pub use catalog::{Catalog, Column, Field, Kind, Merge, Sample, Sheet, Table};
pub use export::{RowWriter, would_run};
pub use number::Figure;
pub use reader::{Rows, damaged_copy};
pub use record::{Cell, CellCursor, Row, Standing};
pub use value::{Typed, Value};
pub use writer::CellWriter;

/// Ends the file. The digit is the format's version.
const MARK: [u8; 8] = *b"satchce1";
const FOOTER_BYTES: usize = 16;
