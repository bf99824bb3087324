//! The cells of one XLS sheet.

use super::Workbook;
use super::formulas::{self, ARRAY, FORMULA, SHARED};
use super::objects::Objects;
use super::records::{BEGIN, END, Records};
use crate::container::{Bytes, utf16};
use crate::sheet::formula::SharedTokens;
use crate::sheet::{CellStyles, Look, Sheet, Value};
use satchel_document::Position;
use satchel_draft::Draft;
use satchel_io::Result;

const COLUMNS: u16 = 0x7d;
const PACKED_NUMBERS: u16 = 0xbd;
const RICH_LABEL: u16 = 0xd6;
const MERGED_CELLS: u16 = 0xe5;
const SHARED_LABEL: u16 = 0xfd;
const LINK: u16 = 0x1b8;
const NUMBER: u16 = 0x203;
const LABEL: u16 = 0x204;
pub const BOOL_OR_ERROR: u16 = 0x205;
const FORMULA_TEXT: u16 = 0x207;
const ROW: u16 = 0x208;
const PACKED_NUMBER: u16 = 0x27e;

const HIDDEN_ROW: u8 = 0x20;

/// The class id that comes before a link's URL.
const URL_CLASS: &[u8] = b"\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b";

pub(super) fn read(
    records: &mut Records,
    workbook: &Workbook,
    sheet: &mut Sheet,
    draft: &mut Draft,
    objects: &mut Objects,
) -> Result<()> {
    let (mut depth, mut formula) = (0u32, (Position::default(), &Look::PLAIN));
    let (mut shared, mut buffer) = (SharedTokens::default(), String::new());
    loop {
        let (kind, data) = (records.next()?, &records.data);
        let (at, look) = (position(data, 0, 2), workbook.styles.look(data.u16_at(4).into()));
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => return Ok(()),
            END => depth -= 1,
            // A chart inside the sheet has cells of its own.
            _ if depth > 1 => {}
            ROW if data.u8_at(12) & HIDDEN_ROW != 0 => {
                sheet.hide_rows(at.row..at.row + 1, records.meter)?
            }
            COLUMNS if data.u16_at(8) & 1 == 1 => {
                let (first, last) = (u32::from(data.u16_at(0)), u32::from(data.u16_at(2)));
                sheet.hide_columns(first..last + 1, records.meter)?;
            }
            FORMULA_TEXT => {
                sheet.cell(draft, formula.0, Value::Text(&records.string(&mut 0, 2)), formula.1)?
            }
            LABEL | RICH_LABEL => {
                let mut end = 6;
                let text = records.string(&mut end, 2);
                let text = match records.code_page {
                    // Before Excel 97, a run is a byte each for its start and its font.
                    Some(_) => {
                        let runs: Vec<u8> =
                            data.tail(end + 1).iter().flat_map(|it| [*it, 0]).collect();
                        workbook.with_runs(text, &runs)
                    }
                    None => workbook.with_runs(text, data.tail(end + 2)),
                };
                sheet.cell(draft, at, Value::Text(&text), look)?;
            }
            PACKED_NUMBER | PACKED_NUMBERS => {
                for (column, cell) in (at.column..).zip(data.tail(4).chunks_exact(6)) {
                    let (styles, style) = (&workbook.styles, cell.u16_at(0).into());
                    let value = styles.packed_number(cell.u32_at(2), style);
                    sheet.cell(draft, Position { column, ..at }, value, styles.look(style))?;
                }
            }
            SHARED_LABEL => {
                let text = workbook.strings.get(data.size_at(6), &mut buffer, draft.budget)?;
                sheet.cell(draft, at, Value::Text(text), look)?;
            }
            NUMBER | BOOL_OR_ERROR => {
                sheet.cell(draft, at, value(kind, data, &workbook.styles), look)?
            }
            FORMULA | ARRAY | SHARED => {
                if kind == FORMULA {
                    formula = (at, look);
                    sheet.cell(draft, at, value(kind, data, &workbook.styles), look)?;
                }
                formulas::read(
                    kind,
                    records,
                    formula.0,
                    (&workbook.names, &mut shared),
                    sheet,
                    draft,
                )?;
            }
            MERGED_CELLS => {
                for range in data.tail(2).chunks_exact(8) {
                    sheet.merge(position(range, 0, 4), position(range, 2, 6), records.meter)?;
                }
            }
            LINK => {
                if let Some(url) = url(data) {
                    sheet.link(position(data, 0, 4), &url, records.meter)?;
                }
            }
            _ if records.code_page.is_none() => objects.read(kind, records)?,
            _ => {}
        }
    }
}

pub fn position(data: &[u8], row_at: usize, column_at: usize) -> Position {
    Position { row: data.u16_at(row_at).into(), column: data.u16_at(column_at).into() }
}

pub fn value<'a>(kind: u16, data: &[u8], styles: &'a CellStyles) -> Value<'a> {
    match (kind, data.array(6)) {
        (BOOL_OR_ERROR, _) if data.u8_at(7) == 0 => Value::Bool(data.u8_at(6) != 0),
        (BOOL_OR_ERROR, _) => Value::error(data.u8_at(6)),
        // A formula's result that is no number ends in two bytes of 0xff, and starts with its kind.
        (FORMULA, [1, _, value, _, _, _, 0xff, 0xff]) => Value::Bool(value != 0),
        (FORMULA, [2, _, code, _, _, _, 0xff, 0xff]) => Value::error(code),
        // The text follows in a record of its own.
        (FORMULA, [.., 0xff, 0xff]) => Value::Text(""),
        _ => styles.number(data.f64_at(6), data.u16_at(4).into()),
    }
}

fn url(link: &[u8]) -> Option<String> {
    let at = link.windows(URL_CLASS.len()).position(|id| id == URL_CLASS)? + URL_CLASS.len();
    utf16(link.slice(at + 4, link.size_at(at))).split('\0').next().map(String::from)
}
