//! A sheet's stored values and formulas, for a draft that wants cells.

use super::grid::{Grid, HeldCell};
use super::writer::{HELD_BYTES, Sheet};
use satchel_document::{Position, Value as Stored};
use satchel_draft::Draft;
use satchel_io::Result;
use satchel_tables::{Cell, Merge, Standing, Value};
use std::collections::BTreeMap;

/// What an entry in a map costs beyond its text.
const ENTRY_BYTES: usize = 48;
/// A sheet that is still held has fewer cells than this.
const MAX_MERGES: usize = 50_000;

/// What waits for its row to be stored.
#[derive(Default)]
pub(super) struct Pending {
    formulas: BTreeMap<Position, String>,
    pub bytes: usize,
    merges: Vec<Merge>,
}

impl Sheet<'_> {
    /// `write` is called only if formulas are wanted. It gives one with its `=`, in A1 style.
    #[inline]
    pub fn formula(
        &mut self,
        draft: &mut Draft,
        at: Position,
        write: impl FnOnce() -> String,
    ) -> Result<()> {
        if draft.cells.is_none() {
            return Ok(());
        }
        // Only rows of formulas that all show nothing pile up so.
        if self.pending.bytes > 2 * HELD_BYTES {
            self.store_formulas_above(draft, u32::MAX)?;
        }
        let formula = write();
        self.pending.bytes += formula.len() + ENTRY_BYTES;
        draft.budget.spend(formula.len() as u64 * 4)?;
        self.pending.formulas.insert(at, formula);
        Ok(())
    }

    /// Notes a cell that reaches down over so many rows.
    pub fn merge_down(&mut self, at: Position, rows: u32) {
        if rows > 1 && self.pending.merges.len() < MAX_MERGES {
            let last_row = at.row.saturating_add(rows - 1);
            self.pending.merges.push(Merge { column: at.column, first_row: at.row, last_row });
        }
    }

    pub(super) fn store_row(
        &mut self,
        draft: &mut Draft,
        grid: &Grid,
        row: &[HeldCell],
        is_aside: bool,
    ) -> Result<()> {
        let Some(number) = row.first().map(|first| first.at.row) else { return Ok(()) };
        let standing =
            Standing { is_aside, is_hidden: self.hidden_rows.has(number), is_total: false };
        let cells =
            row.iter().map(|it| Cell { column: it.at.column, value: value(grid, it), formula: "" });
        if self.pending.formulas.is_empty() {
            return draft.store_row(number, standing, cells);
        }
        self.store_formulas_above(draft, number)?;
        let formulas = self.pending.take_row(number);
        let mut cells: BTreeMap<_, _> = cells.map(|cell| (cell.column, cell)).collect();
        for (column, formula) in &formulas {
            cells.entry(*column).or_insert(Cell { column: *column, ..Cell::default() }).formula =
                formula;
        }
        draft.store_row(number, standing, cells.values().copied())
    }

    /// Those of rows in which no cell shows anything.
    fn store_formulas_above(&mut self, draft: &mut Draft, end: u32) -> Result<()> {
        while let Some(number) =
            self.pending.formulas.keys().next().map(|it| it.row).filter(|row| *row < end)
        {
            let formulas = self.pending.take_row(number);
            let cells = formulas.iter().map(|(column, formula)| Cell {
                column: *column,
                value: Value::Empty,
                formula,
            });
            draft.store_row(number, Standing { is_aside: true, ..Standing::default() }, cells)?;
        }
        Ok(())
    }

    pub(super) fn finish_storing(&mut self, draft: &mut Draft) -> Result<()> {
        self.store_formulas_above(draft, u32::MAX)?;
        let Some(cells) = &mut draft.cells else { return Ok(()) };
        self.pending.merges.drain(..).for_each(|merge| cells.merge(merge));
        cells.end_table()
    }
}

impl Pending {
    /// Each with its column.
    fn take_row(&mut self, row: u32) -> Vec<(u32, String)> {
        let range = Position { row, column: 0 }..=Position { row, column: u32::MAX };
        let taken: Vec<_> =
            self.formulas.extract_if(range, |_, _| true).map(|(at, it)| (at.column, it)).collect();
        self.bytes =
            self.bytes.saturating_sub(taken.iter().map(|(_, it)| it.len() + ENTRY_BYTES).sum());
        taken
    }
}

fn value<'a>(grid: &'a Grid, cell: &HeldCell) -> Value<'a> {
    let text = grid.stored(cell);
    let is_date =
        || text.contains(':') || text.get(4..5) == Some("-") && text.get(7..8) == Some("-");
    match cell.value {
        Stored::Number(number) if !is_date() => Value::Number(number),
        Stored::Bool(is_true) => Value::Bool(is_true),
        _ => Value::Text(text),
    }
}
