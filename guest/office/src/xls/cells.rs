//! The cells, notes and text boxes of one XLS sheet.

use super::Workbook;
use super::records::{BEGIN, END, Records};
use crate::container::Bytes;
use crate::flow::{Flow, Role};
use crate::sheet::{self, Position, Sheet, Value};
use satchel_io::Result;
use satchel_markdown::Draft;
use std::collections::BTreeMap;

const FORMULA: u16 = 0x06;
const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const PACKED_NUMBERS: u16 = 0xbd;
const RICH_LABEL: u16 = 0xd6;
const MERGED_CELLS: u16 = 0xe5;
const SHARED_LABEL: u16 = 0xfd;
const OBJECT_TEXT: u16 = 0x1b6;
const NUMBER: u16 = 0x203;
const LABEL: u16 = 0x204;
const BOOL_OR_ERROR: u16 = 0x205;
const FORMULA_TEXT: u16 = 0x207;
const PACKED_NUMBER: u16 = 0x27e;

/// The text of a sheet's objects by their ids, and the notes that some of them belong to.
#[derive(Default)]
pub struct Notes {
    object: u16,
    texts: BTreeMap<u16, String>,
    notes: Vec<(Position, String, u16)>,
}

pub(super) fn read(
    records: &mut Records,
    workbook: &Workbook,
    sheet: &mut Sheet,
    draft: &mut Draft,
    notes: &mut Notes,
) -> Result<()> {
    let (mut depth, mut formula) = (0u32, Position::default());
    loop {
        let (kind, data) = (records.next()?, &records.data);
        let at = position(data, 0, 2);
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => return Ok(()),
            END => depth -= 1,
            // A chart inside the sheet has cells of its own.
            _ if depth > 1 => {}
            FORMULA_TEXT => sheet.cell(draft, formula, Value::Text(&records.string(&mut 0, 2)))?,
            LABEL | RICH_LABEL => sheet.cell(draft, at, Value::Text(&records.string(&mut 6, 2)))?,
            PACKED_NUMBER | PACKED_NUMBERS => {
                for (column, cell) in (at.column..).zip(data.tail(4).chunks_exact(6)) {
                    let value =
                        workbook.styles.packed_number(cell.u32_at(2), cell.u16_at(0).into());
                    sheet.cell(draft, Position { column, ..at }, value)?;
                }
            }
            NUMBER | FORMULA | SHARED_LABEL | BOOL_OR_ERROR => {
                formula = at;
                sheet.cell(draft, at, value(kind, data, workbook)?)?;
            }
            MERGED_CELLS => {
                for range in data.tail(2).chunks_exact(8) {
                    sheet.merge(position(range, 0, 4), position(range, 2, 6), records.meter)?;
                }
            }
            OBJECT | OBJECT_TEXT | NOTE if records.code_page.is_none() => {
                notes.read(kind, records)?
            }
            _ => {}
        }
    }
}

fn position(data: &[u8], row_at: usize, column_at: usize) -> Position {
    Position { row: data.u16_at(row_at).into(), column: data.u16_at(column_at).into() }
}

fn value<'a>(kind: u16, data: &[u8], workbook: &'a Workbook) -> Result<Value<'a>> {
    Ok(match (kind, data.array(6)) {
        (SHARED_LABEL, _) => Value::Text(workbook.strings.get(data.size_at(6))?),
        (BOOL_OR_ERROR, _) if data.u8_at(7) == 0 => Value::Bool(data.u8_at(6) != 0),
        (BOOL_OR_ERROR, _) => Value::error(data.u8_at(6)),
        (FORMULA, [1, _, value, _, _, _, 0xff, 0xff]) => Value::Bool(value != 0),
        (FORMULA, [2, _, code, _, _, _, 0xff, 0xff]) => Value::error(code),
        // The text follows in a record of its own.
        (FORMULA, [.., 0xff, 0xff]) => Value::Text(""),
        _ => workbook.styles.number(data.f64_at(6), data.u16_at(4).into()),
    })
}

impl Notes {
    fn read(&mut self, kind: u16, records: &Records) -> Result<()> {
        let data = &records.data;
        match (kind, records.joints.first()) {
            (OBJECT, _) => self.object = data.u16_at(6),
            (OBJECT_TEXT, Some(&start)) => {
                let count = data.u16_at(10).into();
                let text = records.characters(&mut (start + 1), count, data.u8_at(start));
                self.texts.insert(self.object, text);
            }
            (NOTE, _) => {
                self.notes.push((position(data, 0, 2), records.string(&mut 8, 2), data.u16_at(6)));
            }
            _ => {}
        }
        records.meter.index(data.len())
    }

    pub fn write(mut self, flow: &mut Flow) -> Result<()> {
        for (at, author, object) in self.notes {
            sheet::comment(flow, at, &author, &self.texts.remove(&object).unwrap_or_default())?;
        }
        self.texts.values().try_for_each(|text| flow.paragraph(Role::Body, &text.as_str().into()))
    }
}
