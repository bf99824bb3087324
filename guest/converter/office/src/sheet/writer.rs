//! Writes a sheet in one pass. Its first rows are held, to find its titles, tables and columns;
//! the rest of a long sheet streams row by row.

use super::csv::Csv;
use super::grid::{Grid, HeldCell};
use super::hidden::{FindRecoloured, Lines, Recoloured};
use super::sections::{self, FAR_CELLS, Section};
use super::stored::Pending;
use crate::meter::Meter;
use satchel_document::{Block, Cell, CellText, Origin, Position, Role, Style, Text, Value};
use satchel_draft::Draft;
use satchel_io::Result;
use std::collections::BTreeMap;
use std::ops::Range;

/// A sheet with more rows or bytes than this is too long for a model to read.
const HELD_ROWS: usize = 1000;
pub(super) const HELD_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Sheet<'a> {
    name: &'a str,
    pub(super) grid: Grid,
    pub(super) find_recoloured: Option<FindRecoloured<'a>>,
    pub(super) recoloured: Recoloured,
    pub(super) hidden_rows: Lines,
    hidden_columns: Lines,
    controls: BTreeMap<Position, String>,
    held_rows: usize,
    has_merges: bool,
    links: BTreeMap<Position, String>,
    /// The open table's columns.
    columns: Vec<u32>,
    last_written: Position,
    /// Set once the sheet streams.
    is_long: bool,
    csv: Option<Csv>,
    pub(super) pending: Pending,
}

impl<'a> Sheet<'a> {
    pub fn new(name: &'a str, find_recoloured: FindRecoloured<'a>) -> Self {
        Self { name, find_recoloured: Some(find_recoloured), ..Self::default() }
    }

    pub fn hide_rows(&mut self, rows: Range<u32>, meter: &Meter) -> Result<()> {
        meter.budget.spend(self.hidden_rows.add(rows))
    }

    pub fn hide_columns(&mut self, columns: Range<u32>, meter: &Meter) -> Result<()> {
        meter.budget.spend(self.hidden_columns.add(columns))
    }

    /// Adds what a check box or a list shows that lies over a cell.
    pub fn control(&mut self, at: Position, shown: &str, meter: &Meter) -> Result<()> {
        let all = self.controls.entry(at).or_default();
        all.extend([if all.is_empty() { "" } else { " " }, shown.trim()]);
        meter.count_entry(shown.len())
    }

    /// What a cell shows, if it is still held.
    pub fn held_text(&mut self, at: Position) -> Option<&str> {
        self.grid.sort();
        let index = self.grid.cells.binary_search_by_key(&at, |cell| cell.at).ok()?;
        Some(self.grid.text(&self.grid.cells[index]))
    }

    #[inline]
    pub(super) fn enter_row(&mut self, draft: &mut Draft, at: Position) -> Result<()> {
        let is_new = self.grid.cells.last().is_some_and(|last| last.at.row != at.row);
        if is_new { self.end_row(draft) } else { Ok(()) }
    }

    /// Drops the values that a merged cell hides. Files give merges and links after the cells,
    /// so both reach only a sheet that is still held.
    pub fn merge(&mut self, first: Position, last: Position, meter: &Meter) -> Result<()> {
        self.merge_down(first, last.row.saturating_sub(first.row).saturating_add(1));
        if !std::mem::replace(&mut self.has_merges, true) {
            self.grid.sort();
        }
        let cells = &mut self.grid.cells;
        let start = cells.partition_point(|cell| cell.at < first);
        let end = cells.partition_point(|cell| cell.at <= last).max(start);
        let columns = first.column..=last.column;
        let inside = cells[start..end].iter_mut().filter(|cell| columns.contains(&cell.at.column));
        inside.skip(1).for_each(|cell| cell.end = cell.start);
        meter.budget.spend((end - start) as u64)
    }

    pub fn link(&mut self, at: Position, url: &str, meter: &Meter) -> Result<()> {
        if self.is_long {
            return Ok(());
        }
        self.links.insert(at, url.into());
        meter.count_entry(url.len())
    }

    fn end_row(&mut self, draft: &mut Draft) -> Result<()> {
        if self.is_long {
            return self.stream_row(draft);
        }
        self.held_rows += 1;
        if self.held_rows < HELD_ROWS && self.grid.bytes() + self.pending.bytes < HELD_BYTES {
            return Ok(());
        }
        self.is_long = true;
        if draft.cells.is_some() {
            return self.write_held(draft);
        }
        let width = self.grid.cells.iter().map(|cell| cell.at.column + 1).max().unwrap_or(0);
        let csv = Csv::create(draft, self.name, width)?;
        let notice = format!("This sheet is long. It is also in {}.", csv.path);
        self.csv = Some(csv);
        draft.notice(&notice)?;
        self.write_held(draft)
    }

    /// Writes what is still held. Call it after damage too, to keep the cells before that.
    pub fn finish(mut self, draft: &mut Draft) -> Result<()> {
        let written = if self.is_long {
            self.stream_row(draft).and_then(|()| self.list_controls(draft))
        } else {
            self.place_controls();
            self.write_held(draft)
        };
        let written = written.and(draft.end_block()).and(self.finish_storing(draft));
        self.csv.map_or(Ok(()), |csv| csv.finish(draft)).and(written)
    }

    /// Puts each control in its cell, before what that holds.
    fn place_controls(&mut self) {
        let grid = &mut self.grid;
        grid.sort();
        let count = grid.cells.len();
        for (at, shown) in std::mem::take(&mut self.controls) {
            let (mut text, start) = (Text::from(&*format!("{shown} ")), grid.text.len());
            if let Ok(index) = grid.cells[..count].binary_search_by_key(&at, |cell| cell.at) {
                text.append(&grid.styled_text(&grid.cells[index], None));
            }
            grid.text.push_str(text.as_str());
            let cell = HeldCell::new(at, true, Value::Text, start..grid.text.len());
            let styled = grid.keep_styled(text);
            grid.cells.push(HeldCell { styled, ..cell });
        }
    }

    /// Files give controls after the cells, so those of a long sheet follow its rows.
    fn list_controls(&self, draft: &mut Draft) -> Result<()> {
        let line =
            |(at, shown)| draft.paragraph(&Role::BULLET, &Text::from(&*format!("{at}: {shown}")));
        self.controls.iter().try_for_each(line)
    }

    fn write_held(&mut self, draft: &mut Draft) -> Result<()> {
        let mut grid = std::mem::take(&mut self.grid);
        grid.sort();
        grid.cells.retain(|cell| cell.start < cell.end);
        let rows: Vec<_> = grid.rows().collect();
        for section in sections::split(&rows, self.is_long) {
            match section {
                Section::Line(cell) if draft.cells.is_some() => {
                    self.store_row(draft, &grid, std::slice::from_ref(cell), true)?
                }
                Section::Table { rows, .. } if draft.cells.is_some() => {
                    draft.cells.iter_mut().try_for_each(|cells| cells.begin_table(""))?;
                    rows.iter().try_for_each(|row| self.store_row(draft, &grid, row, false))?;
                }
                Section::Line(cell) => self.write_line(draft, &grid, cell)?,
                Section::Table { rows, columns } => {
                    self.columns = columns;
                    draft.begin_table(self.columns.len())?;
                    for (index, row) in rows.iter().enumerate() {
                        self.write_row(draft, &grid, row, index == 0)?;
                    }
                }
            }
        }
        let Some(csv) = &mut self.csv else { return Ok(()) };
        rows.iter().try_for_each(|row| csv.row(&grid, row, draft.budget))
    }

    fn stream_row(&mut self, draft: &mut Draft) -> Result<()> {
        let mut grid = std::mem::take(&mut self.grid);
        grid.sort();
        grid.cells.retain(|cell| cell.start < cell.end);
        if draft.cells.is_some() {
            self.store_row(draft, &grid, &grid.cells, false)?;
        } else if let (Some(csv), false) = (&mut self.csv, grid.cells.is_empty()) {
            csv.row(&grid, &grid.cells, draft.budget)?;
            let mut columns = self.columns.iter();
            if !grid.cells.iter().all(|cell| columns.any(|column| *column == cell.at.column)) {
                self.widen(draft, &grid.cells);
            }
            self.write_row(draft, &grid, &grid.cells, false)?;
        }
        grid.clear();
        self.grid = grid;
        Ok(())
    }

    /// Adds the columns that a streamed row is the first to fill.
    fn widen(&mut self, draft: &mut Draft, row: &[HeldCell]) {
        for cell in row {
            if let Err(index) = self.columns.binary_search(&cell.at.column) {
                self.columns.insert(index, cell.at.column);
                let is_hidden = self.hidden_columns.has(cell.at.column);
                draft.insert_column(index, self.marked(&Grid::default(), None, false, is_hidden));
            }
        }
    }

    /// A line far from all else says where it stands.
    fn write_line(&mut self, draft: &mut Draft, grid: &Grid, cell: &HeldCell) -> Result<()> {
        let (at, last) = (cell.at, std::mem::replace(&mut self.last_written, cell.at));
        let is_far =
            at.row.abs_diff(last.row).max(at.column.saturating_sub(last.column)) > FAR_CELLS;
        let mut text = if is_far { format!("{at}: ").as_str().into() } else { Text::new() };
        text.append(&self.marked(
            grid,
            Some(cell),
            self.hidden_rows.has(at.row),
            self.hidden_columns.has(at.column),
        ));
        draft.block_at(&Block::body(text), &Origin::of_cells(at, at))
    }

    /// A cell's text with its link, and with a remark if its row or column is hidden.
    fn marked(
        &self,
        grid: &Grid,
        cell: Option<&HeldCell>,
        hides_row: bool,
        hides_column: bool,
    ) -> Text {
        let text =
            |cell: &HeldCell| grid.styled_text(cell, self.links.get(&cell.at).map(String::as_str));
        let mut text = cell.map(text).unwrap_or_default();
        text.push(if hides_row { " (hidden row)" } else { "" }, Style::PLAIN);
        text.push(if hides_column { " (hidden column)" } else { "" }, Style::PLAIN);
        text
    }

    fn write_row(
        &mut self,
        draft: &mut Draft,
        grid: &Grid,
        row: &[HeldCell],
        is_header: bool,
    ) -> Result<()> {
        let (Some(first), Some(last)) = (row.first(), row.last()) else { return Ok(()) };
        self.last_written = last.at;
        let (width, origin) = (self.columns.len(), Origin::of_cells(first.at, last.at));
        draft.budget.spend(width as u64)?;
        let mut held = row.iter().peekable();
        let slots = self
            .columns
            .iter()
            .map(|column| (*column, held.next_if(|cell| cell.at.column == *column)));
        let value = |cell: Option<&HeldCell>| cell.map_or(Value::Text, |cell| cell.value);
        let (is_hidden, names_columns) =
            (self.hidden_rows.has(first.at.row), is_header && !self.hidden_columns.is_empty());
        if self.links.is_empty() && !grid.has_styles() && !is_hidden && !names_columns {
            let plain = |(_, cell): (u32, Option<&HeldCell>)| Cell {
                value: value(cell),
                ..Cell::new(CellText::Plain(cell.map_or("", |cell| grid.text(cell))))
            };
            return draft.table_row(width, slots.map(plain), &origin);
        }
        let styled = |(column, cell)| {
            let hides_row = is_hidden && column == first.at.column;
            let text =
                self.marked(grid, cell, hides_row, is_header && self.hidden_columns.has(column));
            Cell { value: value(cell), ..Cell::new(text) }
        };
        let cells: Vec<Cell> = slots.map(styled).collect();
        draft.table_row(width, cells.iter().map(Cell::borrowed), &origin)
    }
}
