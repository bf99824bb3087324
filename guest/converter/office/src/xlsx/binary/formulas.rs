//! The records that hold an XLSB workbook's formulas, and the names in them.

use crate::container::{Bytes, Cursor};
use crate::meter::Meter;
use crate::sheet::formula::{Names, Tokens};
use satchel_document::Position;
use satchel_io::Result;

pub const TEXT: u32 = 8;
pub const REAL: u32 = 9;
pub const BOOL: u32 = 10;
pub const ERROR: u32 = 11;
pub const ARRAY: u32 = 426;
pub const SHARED: u32 = 427;

const NAME: u32 = 39;
const OTHER_BOOK: u32 = 355;
const THIS_BOOK: u32 = 357;
const THIS_SHEET: u32 = 358;
const SHEET_RANGES: u32 = 362;
const ADD_IN: u32 = 667;

/// Takes any record of the workbook's own part.
pub fn read_names(kind: u32, data: &[u8], names: &mut Names, meter: &Meter) -> Result<()> {
    match kind {
        NAME => names.defined.push(Cursor(data.tail(13)).utf16(data.size_at(9))),
        THIS_BOOK | THIS_SHEET => names.books.push(None),
        OTHER_BOOK | ADD_IN => names.books.push(Some(Vec::new())),
        SHEET_RANGES => {
            let ranges = data.tail(4).chunks_exact(12);
            names.sheet_ranges = ranges.map(|it| [0, 4, 8].map(|at| it.size_at(at))).collect();
        }
        _ => return Ok(()),
    }
    meter.count_entry(data.len())
}

/// Those in the record of a cell with a formula, or of a formula that starts in the cell `at`.
pub fn tokens(kind: u32, data: &[u8], at: Position) -> Tokens<'_> {
    const CELL_BYTES: usize = 8 + 2;
    let rest = match kind {
        TEXT => data.tail(CELL_BYTES + 4).tail(data.size_at(8).saturating_mul(2)),
        REAL => data.tail(CELL_BYTES + 8),
        ARRAY => data.tail(17),
        SHARED => data.tail(16),
        _ => data.tail(CELL_BYTES + 1),
    };
    let length = rest.size_at(0);
    Tokens { bytes: rest.slice(4, length), extra: rest.tail(4).tail(length), at }
}
