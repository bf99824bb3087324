//! Writes a sheet in one pass. Its first rows are held, to find its titles, tables and columns;
//! the rest of a long sheet streams row by row.

use super::csv::Csv;
use super::grid::{Grid, HeldCell};
use super::number::{Epoch, NumberFormat};
use super::sections::{self, FAR_CELLS, Section};
use crate::meter::{Meter, check_block};
use satchel_document::{Block, Cell, CellText, Origin, Position, Style, Text, Value as Stored};
use satchel_draft::Draft;
use satchel_io::Result;
use std::collections::BTreeMap;

/// A sheet with more rows or bytes than this is too long for a model to read.
const HELD_ROWS: usize = 1000;
const HELD_BYTES: usize = 2 << 20;
/// The most that Excel and LibreOffice allow.
const MAX_COLUMNS: u32 = 1 << 14;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64, &'a NumberFormat, Epoch),
    /// A number that the file gives as it is shown.
    Shown(&'a str),
    Bool(bool),
}

impl Value<'_> {
    fn stored(self) -> Stored {
        match self {
            Self::Text(_) | Self::Shown(_) => Stored::Text,
            Self::Number(number, ..) => Stored::Number(number),
            Self::Bool(is_true) => Stored::Bool(is_true),
        }
    }

    /// The error that a binary workbook gives by its number.
    pub fn error(code: u8) -> Self {
        Self::Shown(match code {
            0x00 => "#NULL!",
            0x07 => "#DIV/0!",
            0x0f => "#VALUE!",
            0x17 => "#REF!",
            0x1d => "#NAME?",
            0x24 => "#NUM!",
            _ => "#N/A",
        })
    }
}

#[derive(Default)]
pub struct Sheet<'a> {
    name: &'a str,
    grid: Grid,
    held_rows: usize,
    has_merges: bool,
    links: BTreeMap<Position, String>,
    /// The open table's columns.
    columns: Vec<u32>,
    last_written: Position,
    /// Set once the sheet streams.
    csv: Option<Csv>,
}

impl<'a> Sheet<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }

    #[inline]
    pub fn cell(&mut self, draft: &mut Draft, at: Position, value: Value) -> Result<()> {
        if self.grid.cells.last().is_some_and(|last| last.at.row != at.row) {
            self.end_row(draft)?;
        }
        let (start, text) = (self.grid.text.len(), &mut self.grid.text);
        match value {
            Value::Text(shown) | Value::Shown(shown) => text.push_str(shown),
            Value::Number(number, format, epoch) => format.write(number, epoch, text),
            Value::Bool(is_true) => text.push_str(if is_true { "TRUE" } else { "FALSE" }),
        }
        let end = text.len();
        draft.budget.spend(8 + (end - start) as u64 / 2)?;
        if text[start..].chars().all(char::is_whitespace) {
            text.truncate(start);
            return Ok(());
        }
        if at.column >= MAX_COLUMNS {
            return Err(super::outside_error());
        }
        self.grid.cells.push(HeldCell {
            at,
            is_number: !matches!(value, Value::Text(_)),
            value: value.stored(),
            start,
            end,
        });
        check_block(&draft.options.limits, self.grid.bytes().saturating_sub(HELD_BYTES))
    }

    /// Drops the values that a merged cell hides. Files give merges and links after the cells,
    /// so both reach only a sheet that is still held.
    pub fn merge(&mut self, first: Position, last: Position, meter: &Meter) -> Result<()> {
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
        if self.csv.is_some() {
            return Ok(());
        }
        self.links.insert(at, url.into());
        meter.index(url.len())
    }

    fn end_row(&mut self, draft: &mut Draft) -> Result<()> {
        if self.csv.is_some() {
            return self.stream_row(draft);
        }
        self.held_rows += 1;
        if self.held_rows < HELD_ROWS && self.grid.bytes() < HELD_BYTES {
            return Ok(());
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
        let written =
            if self.csv.is_some() { self.stream_row(draft) } else { self.write_held(draft) };
        let written = written.and(draft.end_block());
        self.csv.map_or(Ok(()), |csv| csv.finish(draft)).and(written)
    }

    fn write_held(&mut self, draft: &mut Draft) -> Result<()> {
        let mut grid = std::mem::take(&mut self.grid);
        grid.sort();
        grid.cells.retain(|cell| cell.start < cell.end);
        let rows: Vec<_> = grid.rows().collect();
        for section in sections::split(&rows, self.csv.is_some()) {
            match section {
                Section::Line(cell) => self.write_line(draft, &grid, cell)?,
                Section::Table { rows, columns } => {
                    self.columns = columns;
                    draft.begin_table(self.columns.len())?;
                    rows.iter().try_for_each(|row| self.write_row(draft, &grid, row))?;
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
        if let (Some(csv), false) = (&mut self.csv, grid.cells.is_empty()) {
            csv.row(&grid, &grid.cells, draft.budget)?;
            let mut columns = self.columns.iter();
            if !grid.cells.iter().all(|cell| columns.any(|column| *column == cell.at.column)) {
                self.widen(draft, &grid.cells);
            }
            self.write_row(draft, &grid, &grid.cells)?;
        }
        grid.clear();
        self.grid = grid;
        Ok(())
    }

    fn widen(&mut self, draft: &mut Draft, row: &[HeldCell]) {
        for cell in row {
            if let Err(index) = self.columns.binary_search(&cell.at.column) {
                self.columns.insert(index, cell.at.column);
                draft.insert_column(index);
            }
        }
    }

    /// A line far from all else says where it stands.
    fn write_line(&mut self, draft: &mut Draft, grid: &Grid, cell: &HeldCell) -> Result<()> {
        let (at, last) = (cell.at, std::mem::replace(&mut self.last_written, cell.at));
        let is_far =
            at.row.abs_diff(last.row).max(at.column.saturating_sub(last.column)) > FAR_CELLS;
        let mut text = if is_far { format!("{at}: ").as_str().into() } else { Text::new() };
        text.push_linked(grid.text(cell), Style::PLAIN, self.links.get(&at).map(String::as_str));
        draft.block_at(&Block::body(text), &Origin::of_cells(at, at))
    }

    fn write_row(&mut self, draft: &mut Draft, grid: &Grid, row: &[HeldCell]) -> Result<()> {
        let (Some(first), Some(last)) = (row.first(), row.last()) else { return Ok(()) };
        self.last_written = last.at;
        let linked = |cell: &HeldCell| {
            let (url, mut text) = (self.links.get(&cell.at)?, Text::new());
            text.push_linked(grid.text(cell), Style::PLAIN, Some(url));
            Some(text)
        };
        let styled: Vec<Option<Text>> =
            if self.links.is_empty() { Vec::new() } else { row.iter().map(linked).collect() };
        let mut held = row.iter().enumerate().peekable();
        let cells = self.columns.iter().map(|column| {
            let Some((index, cell)) = held.next_if(|(_, cell)| cell.at.column == *column) else {
                return Cell::new(CellText::Plain(""));
            };
            let text = match styled.get(index) {
                Some(Some(text)) => CellText::Styled(text),
                _ => CellText::Plain(grid.text(cell)),
            };
            Cell { value: cell.value, ..Cell::new(text) }
        });
        draft.budget.spend(self.columns.len() as u64)?;
        draft.table_row(self.columns.len(), cells, &Origin::of_cells(first.at, last.at))
    }
}
