//! Tables and the data of charts. Rows lie in tiles, and cells refer to lists of strings and
//! formats.

use super::Reader;
use super::message::Message;
use super::schema;
use super::stored_cell::{Stored, format_code, kind};
use crate::container::Bytes;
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
        let head: Vec<_> = [String::new()]
            .into_iter()
            .chain(grid.all(schema::grid::COLUMN_NAMES).map(name))
            .collect();
        let rows = grid
            .all(schema::grid::ROW_NAMES)
            .zip(grid.all(schema::grid::ROWS))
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
        use schema::{list_entry, row, store, tile};
        let store = table.get(schema::table::STORE);
        let strings = self
            .list(store.link(store::STRINGS), |entry| entry.text(list_entry::STRING).to_owned())?;
        let stories =
            self.list(store.link(store::STORIES), |entry| entry.link(list_entry::STORY))?;
        let formats = self.list(store.link(store::FORMATS), |entry| {
            NumberFormat::parse(&format_code(entry.get(list_entry::FORMAT)))
        })?;
        let [general, day, moment, duration] =
            ["General", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss"].map(NumberFormat::parse);
        let mut visit_cell = |reader: &mut Self, at, cell: Stored| {
            let days = cell.number / DAY_SECONDS;
            let holder = stories.get(&cell.story).filter(|_| cell.kind == kind::RICH_TEXT);
            let story = reader.cell_story(holder)?;
            let number = |number, format| Value::Number(number, format, Epoch::default());
            let value = match cell.kind {
                kind::NUMBER | kind::CURRENCY => number(
                    cell.number,
                    cell.format.and_then(|id| formats.get(&id)).unwrap_or(&general),
                ),
                kind::TEXT => Value::Text(strings.get(&cell.string).map_or("", String::as_str)),
                kind::DATE => {
                    number(FIRST_DAY + days, if days.fract() == 0.0 { &day } else { &moment })
                }
                kind::BOOL => Value::Bool(cell.number != 0.0),
                kind::DURATION => number(days, &duration),
                kind::ERROR => Value::Shown("#ERROR"),
                kind::RICH_TEXT => Value::Text(story.as_str().trim_end()),
                _ => return Ok(()),
            };
            visit(reader, at, value)
        };
        let tiles = store.get(store::TILES);
        let tile_rows = tiles.number(2).unwrap_or(TILE_ROWS);
        // Each entry is a tile's number and a link to it.
        for entry in tiles.all(1) {
            let first_row = entry.number(1).unwrap_or(0).saturating_mul(tile_rows);
            for row in self.objects.get(entry.link(2))?.fields().all(tile::ROWS) {
                let number = first_row.saturating_add(row.number(row::NUMBER).unwrap_or(0));
                let Ok(number) = u32::try_from(number) else {
                    return Err(crate::sheet::cell_outside_sheet());
                };
                let is_old = row.get(row::OFFSETS).0.is_empty();
                let bytes = row.get(if is_old { row::OLD_CELLS } else { row::CELLS }).0;
                let offsets = if is_old { row::OLD_OFFSETS } else { row::OFFSETS };
                let unit = if row.is_on(row::HAS_WIDE_OFFSETS) { 4 } else { 1 };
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
        // Writing a blank paragraph resets the flow's count of held bytes, which the story added
        // to.
        self.flow.paragraph(Default::default(), &Text::new()).map(|()| text)
    }

    /// The entries of a list by their keys. A long one lies in segments.
    fn list<T>(&self, id: Option<u64>, read: impl Fn(Message) -> T) -> Result<HashMap<u32, T>> {
        let (list, mut entries) = (self.objects.get(id)?, HashMap::new());
        let segments =
            list.fields().links(schema::list::SEGMENTS).map(|id| self.objects.get(Some(id)));
        let mut held = 0;
        for segment in [Ok(list.clone())].into_iter().chain(segments) {
            for entry in segment?.fields().all(schema::list::ENTRIES) {
                held += (entry.0.len() + 2 * size_of::<(u32, T)>()) as u64;
                self.objects.package.meter.check_size(held)?;
                entries
                    .insert(entry.number(schema::list_entry::KEY).unwrap_or(0) as u32, read(entry));
            }
        }
        Ok(entries)
    }
}
