//! The records that hold an XLS workbook's formulas, and the names in them.

use super::records::Records;
use crate::container::Bytes;
use crate::sheet::Sheet;
use crate::sheet::formula::{Names, SharedTokens, Tokens, UNREAD};
use satchel_document::Position;
use satchel_draft::Draft;
use satchel_io::Result;

pub const FORMULA: u16 = 0x06;
pub const ARRAY: u16 = 0x221;
pub const SHARED: u16 = 0x4bc;

const SHEET_RANGES: u16 = 0x17;
const NAME: u16 = 0x18;
const NAME_IN_BOOK: u16 = 0x23;
const BOOK: u16 = 0x1ae;
const THIS_BOOK: u16 = 0x401;

/// Takes any record of the workbook's own part.
pub fn read_names(kind: u16, records: &Records, names: &mut Names) -> Result<()> {
    let data = &records.data;
    match kind {
        NAME => {
            let (length, flags) = (data.u8_at(3).into(), data.u8_at(14));
            let mut start = 15.min(data.len());
            names.defined.push(records.characters(&mut start, length, flags));
        }
        BOOK => names.books.push((data.u16_at(2) != THIS_BOOK).then(Vec::new)),
        NAME_IN_BOOK => {
            if let Some(Some(book)) = names.books.last_mut() {
                book.push(records.string(&mut 6, 1));
            }
        }
        SHEET_RANGES => {
            let ranges = data.tail(2).chunks_exact(6).take(data.u16_at(0).into());
            names.sheet_ranges =
                ranges.map(|it| [0, 2, 4].map(|at| it.u16_at(at).into())).collect();
        }
        _ => return Ok(()),
    }
    records.meter.count_entry(data.len())
}

/// A shared formula's record follows that of its first cell, which is `at`.
pub fn read(
    kind: u16,
    records: &Records,
    at: Position,
    (names, shared): (&Names, &mut SharedTokens),
    sheet: &mut Sheet,
    draft: &mut Draft,
) -> Result<()> {
    if draft.cells.is_none() {
        return Ok(());
    }
    if records.code_page.is_some() {
        return sheet.formula(draft, at, || UNREAD.into());
    }
    // Where the length of the tokens stands, which follow it.
    let start = match kind {
        FORMULA => 20,
        ARRAY => 12,
        _ => 8,
    };
    let bytes = records.data.slice(start + 2, records.data.u16_at(start).into());
    let tokens = Tokens { bytes, extra: &[], at };
    if kind != FORMULA {
        shared.add(&tokens, kind == ARRAY, records.meter)?;
    }
    sheet.formula(draft, at, || tokens.write(names, shared))
}
