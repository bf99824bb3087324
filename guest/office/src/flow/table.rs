//! Tables in documents and slides. A short one is held whole; a long one streams.

use super::{Flow, Piece, flatten};
use satchel_io::Result;
use satchel_markdown::Text;

/// After this much, a table's width is taken as known.
const LOOKAHEAD_BYTES: usize = 1 << 20;
/// Word allows 63 columns, and other writers few more.
const MAX_SPAN: usize = 1024;

type Cell = Vec<Piece>;

#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<Cell>>,
    row: Vec<Cell>,
    /// The width of the table in the output, once it streams.
    width: Option<usize>,
}

impl Table {
    /// Adds a cell, and an empty one for each further column that it spans.
    pub fn cell(&mut self, flow: &mut Flow, pieces: Cell, span: usize) -> Result<()> {
        self.row.push(pieces);
        self.skip(flow, span.saturating_sub(1))
    }

    pub fn skip(&mut self, flow: &mut Flow, columns: usize) -> Result<()> {
        let columns = columns.min(MAX_SPAN);
        self.row.resize_with(self.row.len() + columns, Vec::new);
        flow.hold(columns * size_of::<Text>())
    }

    /// Spreads the cells of the open row over a grid, given the column at which each one ends.
    pub fn spread(&mut self, flow: &mut Flow, ends: impl Iterator<Item = usize>) -> Result<()> {
        let ends = ends.chain(std::iter::repeat(0));
        std::mem::take(&mut self.row)
            .into_iter()
            .zip(ends)
            .try_for_each(|(cell, end)| self.cell(flow, cell, end.saturating_sub(self.row.len())))
    }

    /// A row without text is dropped.
    pub fn end_row(&mut self, flow: &mut Flow) -> Result<()> {
        let row = std::mem::take(&mut self.row);
        if row.iter().any(|cell| !cell.is_empty()) {
            self.rows.push(row);
        }
        if flow.is_capturing() || (self.width.is_none() && flow.held < LOOKAHEAD_BYTES) {
            return Ok(());
        }
        self.stream(flow)
    }

    pub fn finish(mut self, flow: &mut Flow) -> Result<()> {
        self.end_row(flow)?;
        match &mut self.rows[..] {
            [] => Ok(()),
            // A table of one cell is a box around ordinary text.
            [row] if row.len() == 1 => flow.replay(row.remove(0)),
            _ => {
                let rows = self.rows.into_iter().map(|row| row.into_iter().map(flatten).collect());
                flow.replay(vec![Piece::Table(rows.collect())])
            }
        }
    }

    fn stream(&mut self, flow: &mut Flow) -> Result<()> {
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        // Renderers hide cells past the header's, so a wider row starts a new table.
        if width > self.width.unwrap_or(0) {
            flow.end_code()?;
            flow.draft.out.begin_table(width);
            self.width = Some(width);
        }
        for row in self.rows.drain(..) {
            row.into_iter().for_each(|cell| flow.draft.out.cell(&flatten(cell)));
            flow.draft.out.end_row()?;
        }
        flow.held = 0;
        Ok(())
    }
}
