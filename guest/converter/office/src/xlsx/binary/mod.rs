//! The binary parts of an XLSB workbook: its sheets, styles, strings, cells and comments.

mod formulas;
mod looks;
mod records;

use super::{SheetEntry, Workbook};
use crate::container::{Bytes, Cursor, Package};
use crate::flow::Flow;
use crate::ooxml::Relationships;
use crate::sheet::formula::SharedTokens;
use crate::sheet::{self, CellStyles, Epoch, Font, Recoloured, Sheet, Value};
use formulas::{ARRAY, SHARED};
use looks::{fill, font};
use records::{Records, range, string};
use satchel_document::Position;
use satchel_draft::Draft;
use satchel_io::Result;

const ROW: u32 = 0;
const CELL_BLANK: u32 = 1;
const CELL_PACKED: u32 = 2;
const CELL_ERROR: u32 = 3;
const CELL_BOOL: u32 = 4;
const CELL_REAL: u32 = 5;
const CELL_TEXT: u32 = 6;
const CELL_SHARED: u32 = 7;
/// The cells from blank to shared again, without a column: each follows the one before.
const SHORT_CELLS: std::ops::RangeInclusive<u32> = 12..=18;
const SHARED_STRING: u32 = 19;
const FONT: u32 = 43;
const FORMAT: u32 = 44;
const FILL: u32 = 45;
const STYLE: u32 = 47;
const RICH_VALUE: u32 = 50;
const COLUMNS: u32 = 60;
const CELL_RICH_TEXT: u32 = 62;
const WORKBOOK_PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const MERGED_CELL: u32 = 176;
const CONDITIONAL_FORMAT: u32 = 461;
const NEWER_CONDITIONAL_FORMAT: u32 = 1046;
const LINK: u32 = 494;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;
const COMMENT_AUTHOR: u32 = 632;
const BEGIN_COMMENT: u32 = 635;
const COMMENT_TEXT: u32 = 637;

const HIDDEN_ROW: u8 = 0x10;

fn rich_string(fields: &mut Cursor, styles: &CellStyles) -> String {
    let (has_runs, text) = (fields.u8() & 1 == 1, string(fields));
    let count = if has_runs { fields.u32() as usize } else { 0 };
    let runs = fields.0.chunks_exact(4).take(count);
    Font::with_runs(text, runs.map(|run| (run.u16_at(0).into(), styles.font(run.u16_at(2).into()))))
}

pub(super) fn recoloured(package: &Package, path: &str) -> Result<Recoloured> {
    let mut records = Records::open(package, path)?;
    while let Some((kind, _)) = records.next()? {
        if matches!(kind, CONDITIONAL_FORMAT | NEWER_CONDITIONAL_FORMAT) {
            return Ok(Recoloured::everywhere());
        }
    }
    Ok(Recoloured::default())
}

/// Reads the list of sheets, the styles or the shared strings.
pub(super) fn read_tables(package: &Package, path: &str, workbook: &mut Workbook) -> Result<()> {
    let (mut records, meter, mut is_in_styles) =
        (Records::open(package, path)?, &package.meter, false);
    while let Some((kind, mut fields)) = records.next()? {
        match kind {
            SHARED_STRING => workbook.strings.push(&rich_string(&mut fields, &workbook.styles))?,
            FONT => workbook.styles.add_font(font(fields.0, &workbook.colours), meter)?,
            FILL => workbook.styles.add_fill(fill(fields.0, &workbook.colours), meter)?,
            WORKBOOK_PROPERTIES => workbook.styles.epoch = Epoch::new(fields.u32() & 1 == 1),
            SHEET => {
                let is_hidden = fields.take(8).u32_at(0) != 0;
                let (relationship_id, name) = (string(&mut fields), string(&mut fields));
                meter.count_entry(name.len() + relationship_id.len())?;
                workbook.names.sheets.push(name.clone());
                workbook.sheets.push(SheetEntry { name, relationship_id, is_hidden });
            }
            FORMAT => {
                let id = fields.u16().into();
                workbook.styles.define_format(id, &string(&mut fields), meter)?;
            }
            BEGIN_CELL_STYLES | END_CELL_STYLES => is_in_styles = kind == BEGIN_CELL_STYLES,
            STYLE if is_in_styles => {
                let (styles, index) = (&mut workbook.styles, |at| usize::from(fields.0.u16_at(at)));
                styles.add_style(
                    index(2) as u32,
                    styles.font(index(4)),
                    styles.fill(index(6)),
                    meter,
                )?;
            }
            _ => formulas::read_names(kind, fields.0, &mut workbook.names, meter)?,
        }
    }
    Ok(())
}

pub(super) fn read_cells(
    path: &str,
    links: &Relationships,
    workbook: &Workbook,
    sheet: &mut Sheet,
    flow: &mut Flow,
) -> Result<()> {
    let (package, mut rich_text, mut shared) = (links.package, None, SharedTokens::default());
    let (mut records, mut at) = (Records::open(package, path)?, Position::default());
    while let Some((kind, mut fields)) = records.next()? {
        match kind {
            ROW => {
                at = Position { row: fields.0.u32_at(0), column: u32::MAX };
                if fields.0.u8_at(11) & HIDDEN_ROW != 0 {
                    sheet.hide_rows(at.row..at.row.saturating_add(1), &package.meter)?;
                }
            }
            COLUMNS if fields.0.u16_at(16) & 1 == 1 => {
                sheet.hide_columns(fields.u32()..fields.u32().saturating_add(1), &package.meter)?;
            }
            RICH_VALUE => {
                rich_text = workbook.rich_values.text(fields.0.size_at(0), links, flow)?
            }
            ARRAY | SHARED if flow.draft.cells.is_some() => {
                let tokens = formulas::tokens(kind, fields.0, at);
                shared.add(&tokens, kind == ARRAY, &package.meter)?;
                sheet.formula(flow.draft, at, || tokens.write(&workbook.names, &shared))?;
            }
            CELL_BLANK..=formulas::ERROR | CELL_RICH_TEXT => {
                let record = fields.0;
                at.column = fields.u32();
                if (formulas::TEXT..=formulas::ERROR).contains(&kind) {
                    let write =
                        || formulas::tokens(kind, record, at).write(&workbook.names, &shared);
                    sheet.formula(flow.draft, at, write)?;
                }
                match rich_text.take() {
                    Some(text) => sheet.text_cell(flow.draft, at, text)?,
                    None => cell(kind, fields, at, workbook, sheet, flow.draft)?,
                }
            }
            _ if SHORT_CELLS.contains(&kind) => {
                at.column = at.column.wrapping_add(1);
                let kind = kind - SHORT_CELLS.start() + CELL_BLANK;
                cell(kind, fields, at, workbook, sheet, flow.draft)?;
            }
            LINK => {
                let (at, id) = (range(&mut fields).0, string(&mut fields));
                links.url(&id).map_or(Ok(()), |url| sheet.link(at, url, &package.meter))?;
            }
            MERGED_CELL => {
                let (first, last) = range(&mut fields);
                sheet.merge(first, last, &package.meter)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn cell(
    kind: u32,
    mut fields: Cursor,
    at: Position,
    workbook: &Workbook,
    sheet: &mut Sheet,
    draft: &mut Draft,
) -> Result<()> {
    let (style, mut buffer) = ((fields.u32() & 0xff_ffff) as usize, String::new());
    let value = match kind {
        CELL_PACKED => workbook.styles.packed_number(fields.u32(), style),
        CELL_REAL | formulas::REAL => workbook.styles.number(fields.0.f64_at(0), style),
        CELL_ERROR | formulas::ERROR => Value::error(fields.u8()),
        CELL_BOOL | formulas::BOOL => Value::Bool(fields.u8() != 0),
        CELL_SHARED => {
            Value::Text(workbook.strings.get(fields.u32() as usize, &mut buffer, draft.budget)?)
        }
        CELL_TEXT | formulas::TEXT => Value::Text(&string(&mut fields)),
        CELL_RICH_TEXT => Value::Text(&rich_string(&mut fields, &workbook.styles)),
        _ => return Ok(()),
    };
    sheet.cell(draft, at, value, workbook.styles.look(style))
}

pub(super) fn write_comments(package: &Package, path: &str, flow: &mut Flow) -> Result<()> {
    let (mut records, mut authors) = (Records::open(package, path)?, Vec::new());
    let (mut author, mut at) = (0, Position::default());
    while let Some((kind, mut fields)) = records.next()? {
        match kind {
            COMMENT_AUTHOR => {
                package.meter.count_entry(fields.0.len())?;
                authors.push(string(&mut fields));
            }
            BEGIN_COMMENT => (author, at) = (fields.u32() as usize, range(&mut fields).0),
            COMMENT_TEXT => {
                let author = authors.get(author).map_or("", String::as_str);
                let body = rich_string(&mut fields, &CellStyles::default());
                sheet::comment(flow, at, author, &body)?;
            }
            _ => {}
        }
    }
    Ok(())
}
