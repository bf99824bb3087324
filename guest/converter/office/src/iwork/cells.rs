//! Tables and the data of charts. Rows lie in tiles, and cells refer to lists of strings and formats.

use super::Reader;
use super::message::Message;
use crate::container::{Bytes, Cursor};
use crate::flow::Table;
use crate::sheet::{Epoch, Look, NumberFormat, Sheet, Value};
use satchel_document::{Block, Position, Text, flatten};
use satchel_io::Result;
use std::collections::HashMap;

const DAY_SECONDS: f64 = 86_400.0;
/// 2001-01-01, from which iWork counts, as a workbook counts it.
const FIRST_DAY: f64 = 36_892.0;
const TILE_ROWS: u64 = 256;
const NO_CELL: u16 = u16::MAX;

/// A cell as it is stored.
#[derive(Default)]
struct Stored {
    kind: u8,
    number: f64,
    string: u32,
    story: u32,
    format: Option<u32>,
}

impl Stored {
    /// Flags say which fields follow.
    fn read(bytes: &[u8]) -> Self {
        let (version, mut fields) = (bytes.u8_at(0), Cursor(bytes.tail(12)));
        let flags = bytes.u32_at(if version >= 5 { 8 } else { 4 });
        let mut take =
            |mask: u32, size: usize| fields.take((flags & mask).count_ones() as usize * size);
        let mut cell =
            Self { kind: bytes.u8_at(if version >= 4 { 1 } else { 2 }), ..Self::default() };
        if version >= 5 {
            cell.number = decimal(take(1, 16)) + take(2, 8).f64_at(0) + take(4, 8).f64_at(0);
            (cell.string, cell.story) = (take(8, 4).u32_at(0), take(0x10, 4).u32_at(0));
            take(0x1fe0, 4);
            let (plain, money) = (take(0x2000, 4), take(0x4000, 4));
            let format = if cell.kind == 10 { money } else { plain };
            cell.format = (!format.is_empty()).then(|| format.u32_at(0));
        } else {
            take(0xd8e, 4);
            cell.story = take(0x200, 4).u32_at(0);
            take(0x3000, 4);
            cell.string = take(0x10, 4).u32_at(0);
            cell.number = take(0x20, 8).f64_at(0) + take(0x40, 8).f64_at(0);
        }
        cell
    }
}

/// A decimal128 of IEEE 754.
fn decimal(bytes: &[u8]) -> f64 {
    const BIAS: i32 = 6176;
    let bits = u128::from_le_bytes(bytes.array(0));
    let (digits, exponent) = (bits & ((1 << 113) - 1), (bits >> 113 & 0x3fff) as i32 - BIAS);
    let sign = if bits >> 127 == 1 { "-" } else { "" };
    format!("{sign}{digits}e{exponent}").parse().unwrap_or_default()
}

/// A format as Excel would write it.
fn format_code(format: Message) -> String {
    const AUTOMATIC: u64 = 253;
    let whole = if format.is_on(5) { "#,##0" } else { "0" };
    let digits = match format.number(2).unwrap_or(AUTOMATIC) {
        0 => whole.into(),
        places @ 1..=30 => format!("{whole}.{}", "0".repeat(places as usize)),
        _ if format.number(1) == Some(258) => "General".into(),
        _ => return "General".into(),
    };
    match format.number(1) {
        Some(256) => digits,
        Some(257) => format!("{digits}\" {}\"", format.text(3).replace('"', "")),
        Some(258) => format!("{digits}%"),
        _ => "General".into(),
    }
}

type Visit<'v, R> = &'v mut dyn FnMut(&mut R, Position, Value) -> Result<()>;

impl Reader<'_, '_, '_> {
    pub(super) fn fill_sheet(&mut self, table: Message, sheet: &mut Sheet) -> Result<()> {
        self.cells(table, &mut |reader, at, value| {
            sheet.cell(reader.flow.draft, at, value, &Look::PLAIN)
        })
    }

    /// A table in a document or on a slide.
    pub(super) fn table(&mut self, fields: Message) -> Result<()> {
        let (mut table, mut next) = (Table::default(), Position::default());
        self.cells(fields, &mut |Reader { flow, .. }, at, value| {
            if at.row != next.row {
                table.end_row(flow)?;
                next.column = 0;
            }
            table.skip(flow, at.column.saturating_sub(next.column) as usize)?;
            next = Position { column: at.column + 1, ..at };
            let mut shown = String::new();
            value.write(&mut shown);
            flow.hold(shown.len() + size_of::<Block>())?;
            table.cell(flow, vec![Block::body(shown.as_str())], 1)
        })?;
        table.finish(self.flow)
    }

    /// The names of a chart's rows and columns, and its values.
    pub(super) fn chart(&mut self, grid: Message) -> Result<()> {
        let name = |name: Message| String::from_utf8_lossy(name.0).into_owned();
        let number = |value: Message| {
            if value.get(1).0.is_empty() {
                String::new()
            } else {
                value.get(1).0.f64_at(0).to_string()
            }
        };
        let head: Vec<_> = [String::new()].into_iter().chain(grid.all(2).map(name)).collect();
        let rows = grid
            .all(1)
            .zip(grid.all(3))
            .map(|(label, row)| [name(label)].into_iter().chain(row.all(1).map(number)).collect());
        let mut table = Table::default();
        self.flow.hold(grid.0.len() * size_of::<String>())?;
        for row in [head].into_iter().chain(rows) {
            row.iter()
                .try_for_each(|cell| table.cell(self.flow, vec![Block::body(cell.as_str())], 1))?;
            table.end_row(self.flow)?;
        }
        table.finish(self.flow)
    }

    fn cells(&mut self, table: Message, visit: Visit<Self>) -> Result<()> {
        let store = table.get(4);
        let strings = self.list(store.link(4), |entry| entry.text(3).to_owned())?;
        let stories = self.list(store.link(17), |entry| entry.link(9))?;
        let formats =
            self.list(store.link(22), |entry| NumberFormat::parse(&format_code(entry.get(6))))?;
        let [general, day, moment, duration] =
            ["General", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss"].map(NumberFormat::parse);
        let mut visit_cell = |reader: &mut Self, at, cell: Stored| {
            let (days, story) = (
                cell.number / DAY_SECONDS,
                reader.cell_story(stories.get(&cell.story).filter(|_| cell.kind == 9))?,
            );
            let number = |number, format| Value::Number(number, format, Epoch::default());
            let value = match cell.kind {
                2 | 10 => number(
                    cell.number,
                    cell.format.and_then(|id| formats.get(&id)).unwrap_or(&general),
                ),
                3 => Value::Text(strings.get(&cell.string).map_or("", String::as_str)),
                5 => number(FIRST_DAY + days, if days.fract() == 0.0 { &day } else { &moment }),
                6 => Value::Bool(cell.number != 0.0),
                7 => number(days, &duration),
                8 => Value::Shown("#ERROR"),
                9 => Value::Text(story.as_str().trim_end()),
                _ => return Ok(()),
            };
            visit(reader, at, value)
        };
        for tile in store.get(3).all(1) {
            let first_row = tile
                .number(1)
                .unwrap_or(0)
                .saturating_mul(store.get(3).number(2).unwrap_or(TILE_ROWS));
            for row in self.objects.get(tile.link(2))?.fields().all(5) {
                let number = first_row.saturating_add(row.number(1).unwrap_or(0));
                let Ok(number) = u32::try_from(number) else {
                    return Err(crate::sheet::outside_error());
                };
                let (bytes, offsets) = if row.get(7).0.is_empty() { (3, 4) } else { (6, 7) };
                let (bytes, unit) = (row.get(bytes).0, if row.is_on(8) { 4 } else { 1 });
                for (column, offset) in (0..).zip(row.get(offsets).0.chunks_exact(2)) {
                    if offset.u16_at(0) != NO_CELL {
                        let cell = Stored::read(bytes.tail(usize::from(offset.u16_at(0)) * unit));
                        visit_cell(self, Position { row: number, column }, cell)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn cell_story(&mut self, holder: Option<&Option<u64>>) -> Result<Text> {
        let Some(holder) = holder else { return Ok(Text::new()) };
        self.flow.begin_capture();
        self.story(self.objects.get(*holder)?.fields().link(1))?;
        let text = flatten(self.flow.end_capture());
        // A blank paragraph gives back what was held for the cell.
        self.flow.paragraph(Default::default(), &Text::new()).map(|()| text)
    }

    /// The entries of a list by their keys. A long one lies in segments.
    fn list<T>(&self, id: Option<u64>, read: impl Fn(Message) -> T) -> Result<HashMap<u32, T>> {
        let (list, mut entries) = (self.objects.get(id)?, HashMap::new());
        let segments = list.fields().links(4).map(|id| self.objects.get(Some(id)));
        let mut held = 0;
        for segment in [Ok(list.clone())].into_iter().chain(segments) {
            for entry in segment?.fields().all(3) {
                held += (entry.0.len() + 2 * size_of::<(u32, T)>()) as u64;
                self.objects.package.meter.check_size(held)?;
                entries.insert(entry.number(1).unwrap_or(0) as u32, read(entry));
            }
        }
        Ok(entries)
    }
}
