//! The one table builder. It places cells on a grid, and holds them until their reader knows
//! whether they are data or only lay a page out.

use crate::{Block, Cell, Row, Span, flatten};

type Slot = Cell<Vec<Block>>;

/// Rows can be taken out at any time, so a long table streams through it.
#[derive(Default)]
pub struct TableBuilder {
    rows: Vec<Vec<Slot>>,
    rows_begun: u64,
    /// For each column, the last row that a cell above reaches into.
    covered_until: Vec<u64>,
}

impl TableBuilder {
    pub fn begin_row(&mut self) {
        self.rows_begun += 1;
        self.rows.push(Vec::new());
    }

    /// Adds a cell in the last row's next free slot, and returns its column.
    pub fn add_cell(&mut self, blocks: Vec<Block>, span: Span) -> usize {
        let filled = self.last_row().len();
        let covered = self.covered_until.iter().skip(filled);
        let start = filled + covered.take_while(|until| **until >= self.rows_begun).count();
        let end = start + usize::from(span.columns.max(1));
        let row = self.last_row();
        row.resize_with(end, Slot::default);
        row[start] = Cell { span, ..Cell::new(blocks) };
        if span.rows > 1 {
            self.covered_until.resize(end.max(self.covered_until.len()), 0);
            self.covered_until[start..end].fill(self.rows_begun + u64::from(span.rows) - 1);
        }
        start
    }

    /// Leaves the last row's next slots empty.
    pub fn skip(&mut self, columns: usize) {
        let row = self.last_row();
        row.resize_with(row.len() + columns, Slot::default);
    }

    /// The blocks of a cell in the last row.
    pub fn cell_mut(&mut self, column: usize) -> Option<&mut Vec<Block>> {
        Some(&mut self.rows.last_mut()?.get_mut(column)?.content)
    }

    /// No cell so far reaches into the rows that follow.
    pub fn end_row_spans(&mut self) {
        self.covered_until.clear();
    }

    /// Drops the last row if it holds nothing, and tells whether it did.
    pub fn drop_empty_row(&mut self) -> bool {
        self.rows.pop_if(|row| is_empty(row)).is_some()
    }

    /// The rows that are held.
    pub fn rows(&self) -> &[Vec<Slot>] {
        &self.rows
    }

    /// The slots in the last row.
    pub fn row_width(&self) -> usize {
        self.rows.last().map_or(0, Vec::len)
    }

    /// The slots in the widest row that is held.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The rows that hold something, with each cell as one text.
    pub fn take_rows(&mut self) -> Vec<Row> {
        let rows = self.rows.drain(..).filter(|row| !is_empty(row));
        rows.map(|row| row.into_iter().map(|cell| cell.map(flatten)).collect()).collect()
    }

    /// Gives up the grid, and returns its blocks in reading order.
    pub fn take_blocks(&mut self) -> Vec<Block> {
        self.rows.drain(..).flatten().flat_map(|cell| cell.content).collect()
    }

    fn last_row(&mut self) -> &mut Vec<Slot> {
        if self.rows.is_empty() {
            self.begin_row();
        }
        let last = self.rows.len() - 1;
        &mut self.rows[last]
    }
}

fn is_empty(row: &[Slot]) -> bool {
    row.iter().all(|cell| cell.content.is_empty())
}
