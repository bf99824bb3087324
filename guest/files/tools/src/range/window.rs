//! The rows of a range that fit into one answer, and how they are written.

use crate::cut;
use satchel_document::Position;
use satchel_io::{Result, Source};
use satchel_library::Cells;
use satchel_markdown::pipe_row;
use satchel_tables::{Rows, Sheet, Table, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// What a cell takes in the answer beside its text.
const CELL_BYTES: usize = 4;

/// What a formula's line takes beside its text: its address and its marks.
const FORMULA_BYTES: usize = 16;
/// What each column takes in a row, even if its cell is empty.
const EMPTY_CELL_BYTES: usize = 2;
/// About what a row's number takes.
const ROW_LABEL_BYTES: usize = 10;

#[derive(Default)]
struct Row {
    is_hidden: bool,
    values: BTreeMap<u32, String>,
    formulas: BTreeMap<u32, String>,
}

/// The first rows of a range, as many as an answer holds.
#[derive(Default)]
pub(super) struct Window {
    rows: BTreeMap<u32, Row>,
    bytes: usize,
    seen_columns: BTreeSet<u32>,
    /// The first row that found no room.
    pub end: Option<u32>,
}

impl Window {
    pub fn read(
        file: &dyn Source,
        sheet: &Sheet,
        (first, last): (Position, Position),
        max_bytes: usize,
    ) -> Result<Self> {
        let mut window = Self::default();
        for (bytes, numbers) in &sheet.parts {
            let is_past = |end: u32| numbers.start >= end;
            if numbers.end <= first.row
                || numbers.start > last.row
                || window.end.is_some_and(is_past)
            {
                continue;
            }
            let mut rows = Rows::new(bytes.clone());
            while let Some(row) = rows.next(file)? {
                if (first.row..=last.row).contains(&row.number)
                    && window.end.is_none_or(|end| row.number < end)
                {
                    window.add(row, first.column..=last.column, max_bytes);
                }
            }
        }
        Ok(window)
    }

    /// Adds a row's cells in `columns`, and drops the last rows if the answer no longer holds them.
    /// Rows may come in any order.
    fn add(&mut self, row: satchel_tables::Row, columns: RangeInclusive<u32>, max_bytes: usize) {
        for cell in row.cells().filter(|cell| columns.contains(&cell.column)) {
            let own = self.rows.entry(row.number).or_default();
            self.seen_columns.insert(cell.column);
            own.is_hidden |= row.standing.is_hidden;
            self.bytes -= own.bytes();
            if cell.value != Value::Empty {
                own.values.insert(cell.column, cut(&cell.value.to_string(), max_bytes / 2));
            }
            if !cell.formula.is_empty() {
                own.formulas.insert(cell.column, cut(cell.formula, max_bytes / 2));
            }
            let is_full = own.bytes() > max_bytes;
            self.bytes += own.bytes();
            if is_full {
                own.values.insert(cell.column + 1, "… (the rest of the row is cut)".into());
                self.bytes = self.rows.values().map(Row::bytes).sum();
                break;
            }
        }
        while self.bytes + self.blank_bytes() > max_bytes && self.rows.len() > 1 {
            let Some((number, row)) = self.rows.pop_last() else { break };
            (self.bytes, self.end) = (self.bytes - row.bytes(), Some(number));
        }
    }

    fn columns(&self) -> BTreeSet<u32> {
        self.rows
            .values()
            .flat_map(|row| row.values.keys().chain(row.formulas.keys()))
            .copied()
            .collect()
    }

    /// What the bars of the table and the numbers of its rows take.
    fn blank_bytes(&self) -> usize {
        (self.seen_columns.len() * EMPTY_CELL_BYTES + ROW_LABEL_BYTES) * self.rows.len()
    }

    /// Rows and columns that are empty are left out. If the window starts below a table's header,
    /// each column's letter comes with its name there.
    pub fn write(&self, cells: &Cells, sheet: &Sheet) -> String {
        let (columns, Some(top)) = (self.columns(), self.rows.keys().next()) else {
            return "These cells are empty.".into();
        };
        let holds_top = |table: &&Table| {
            let is_on_sheet =
                cells.catalog.sheet_of(table).is_some_and(|own| std::ptr::eq(own, sheet));
            let corners = Position::parse_range(&table.place);
            is_on_sheet && corners.is_some_and(|(first, last)| first.row < *top && *top <= last.row)
        };
        let named =
            cells.catalog.tables.iter().find(holds_top).map_or(&[][..], |table| &table.columns);
        let head = |column: &u32| {
            let letters = Position::column_letters(*column);
            let name = named.iter().find(|it| it.index == *column && it.name != letters);
            name.map_or(letters.clone(), |it| format!("{letters} ({})", it.name))
        };
        let mut text = pipe_row([String::new()].into_iter().chain(columns.iter().map(head)));
        text += &pipe_row(vec!["---"; columns.len() + 1]);
        let mut formulas = String::new();
        for (number, row) in &self.rows {
            let hidden = if row.is_hidden { " (hidden)" } else { "" };
            let label = format!("{}{hidden}", u64::from(*number) + 1);
            let values =
                columns.iter().map(|column| row.values.get(column).map_or("", String::as_str));
            text += &pipe_row([&*label].into_iter().chain(values));
            for (column, formula) in &row.formulas {
                let address = Position { row: *number, column: *column };
                formulas += &format!("\n- {address}: {}", code(formula));
            }
        }
        if formulas.is_empty() {
            return text + "\nNone of these has a formula.";
        }
        text + "\nFormulas:" + &formulas
    }
}

impl Row {
    fn bytes(&self) -> usize {
        let formulas = self.formulas.values().map(|it| it.len() + FORMULA_BYTES);
        self.values.values().map(|it| it.len() + CELL_BYTES).chain(formulas).sum()
    }
}

/// As a code span, which needs no backslash before each `*`.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", text.replace(char::is_control, " "))
}
