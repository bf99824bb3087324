//! Learns a table's header and types while its rows stream by.

use crate::header::{self, MAX_HEADER_ROWS};
use crate::profile::{Conventions, Profile};
use crate::totals::Totals;
use crate::{Cell, Column, Row, Standing, Table, Value};
use satchel_document::Position;

/// SQLite allows 2,000, and each column may have a second for its misfits.
const MAX_COLUMNS: u32 = 990;

/// A row that may be a part of the header.
struct HeldRow {
    offset: u64,
    number: u32,
    standing: Standing,
    cells: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct OpenTable {
    table: Table,
    /// By column. A table that has them has no header.
    names: Vec<String>,
    held: Vec<HeldRow>,
    /// By column, where that has a cell.
    profiles: Vec<Option<Box<Profile>>>,
    totals: Totals,
    last_row: u32,
    is_too_wide: bool,
}

impl OpenTable {
    pub fn new(table: Table) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.profiles.is_empty()
    }

    pub fn add_column(&mut self, name: &str) {
        self.names.push(name.into());
    }

    /// `cells` are the row's, still at hand. Returns what the row turns out to be.
    #[inline]
    pub fn add<'a>(
        &mut self,
        offset: u64,
        row: Row,
        cells: impl Iterator<Item = Cell<'a>> + Clone,
    ) -> Standing {
        let Row { number, mut standing, .. } = row;
        if self.repeats_header(row) {
            return Standing { is_aside: true, ..standing };
        }
        let may_be_header = self.names.is_empty() && self.held.len() < MAX_HEADER_ROWS;
        if !(may_be_header && self.held.is_empty())
            && let Some(label) = self.totals.label(cells.clone())
        {
            standing.is_total = true;
            self.table.totals.add(Value::Text(label));
        }
        (self.last_row, self.table.rows) = (number, self.table.rows + 1);
        self.table.hidden_rows += u64::from(standing.is_hidden);
        if may_be_header {
            self.held.push(HeldRow { offset, number, standing, cells: row.cells.into() });
            self.profile(standing, cells.map(|cell| Cell { value: Value::Empty, ..cell }));
        } else {
            self.profile(standing, cells);
        }
        standing
    }

    /// Whether a row repeats the header. Being equal to the first row is not enough, since that may
    /// be data: it must also have a word in a column of figures.
    fn repeats_header(&self, row: Row) -> bool {
        let is_word_over_figures = |cell: Cell| {
            let profile = self.profiles.get(cell.column as usize).and_then(Option::as_ref);
            matches!(cell.value, Value::Text(text) if text.starts_with(char::is_alphabetic))
                && profile.is_some_and(|profile| profile.has_only_figures())
        };
        self.held.first().is_some_and(|first| first.cells == row.cells)
            && row.cells().any(is_word_over_figures)
    }

    #[inline]
    fn profile<'a>(&mut self, standing: Standing, cells: impl Iterator<Item = Cell<'a>>) {
        for (at, Cell { column, value, .. }) in cells.enumerate() {
            if column >= MAX_COLUMNS {
                self.is_too_wide = true;
                break;
            }
            if self.profiles.len() <= column as usize {
                self.profiles.resize(column as usize + 1, None);
            }
            let profile = self.profiles[column as usize].get_or_insert_default();
            // A total's label says nothing of the column that it stands in.
            if !(standing.is_total && at == 0 && profile.has_only_figures()) {
                profile.add(value);
            }
        }
    }

    /// The columns, and how their values are written. `file` has that for the tables before.
    fn columns(&self, file: &Conventions) -> (Vec<Column>, Conventions) {
        let mut conventions = Conventions::default();
        self.profiles.iter().flatten().for_each(|profile| conventions.add(&profile.conventions));
        let column = |(index, profile): (u32, &Option<Box<Profile>>)| {
            let name = self.names.get(index as usize).cloned().unwrap_or_default();
            Some(Column { index, name, ..profile.clone()?.finish(&[conventions, *file]) })
        };
        ((0..).zip(&self.profiles).filter_map(column).collect(), conventions)
    }

    /// `end` is the offset after its last row.
    pub fn finish(mut self, end: u64, file: &mut Conventions) -> Table {
        let held = std::mem::take(&mut self.held);
        let rows: Vec<_> = held.iter().map(HeldRow::row).collect();
        let header_rows = header::header_rows(&rows, &self.columns(file).0);
        let (header, data) = rows.split_at(header_rows);
        data.iter().for_each(|row| self.profile(row.standing, row.cells()));
        let (mut columns, conventions) = self.columns(file);
        file.add(&conventions);
        header::name_columns(header, &mut columns);

        let mut table = self.table;
        if let (Some(top), Some(left), Some(right)) =
            (rows.first(), columns.first(), columns.last())
            && table.place.is_empty()
        {
            let first = Position { row: top.number, column: left.index };
            let last = Position { row: self.last_row, column: right.index };
            table.place = format!("{first}:{last}");
        }
        table.bytes = held[..header_rows].last().map_or(table.bytes.start, HeldRow::end)..end;
        table.rows -= header_rows as u64;
        table.hidden_rows -= header.iter().filter(|row| row.standing.is_hidden).count() as u64;
        table.totals.count -= header.iter().filter(|row| row.standing.is_total).count() as u64;
        if header_rows == 0 && !rows.is_empty() {
            table.caveats.push("It has no header, so its columns are named by letters.".into());
        }
        if self.is_too_wide {
            table.caveats.push(format!("Its columns after the first {MAX_COLUMNS} are left out."));
        }
        Table { columns, ..table }
    }
}

impl HeldRow {
    fn row(&self) -> Row<'_> {
        Row { number: self.number, standing: self.standing, cells: &self.cells }
    }

    fn end(&self) -> u64 {
        let mut head = Vec::new();
        self.row().encode_head(&mut head);
        self.offset + (head.len() + self.cells.len()) as u64
    }
}
