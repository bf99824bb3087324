//! Tables in documents and slides. A short one is held whole; a long one streams.

use super::{Flow, Piece, flatten};
use satchel_io::Result;
use satchel_markdown::Text;

/// After this much, a table's width is taken as known.
const LOOKAHEAD_BYTES: usize = 1 << 20;
/// Word allows 63 columns, and other writers few more.
const MAX_SPAN: usize = 1024;
/// Cell edges this close, in twentieths of a point, are one line of the grid.
const EDGE_TOLERANCE: u32 = 60;
const MAX_EDGES: usize = 64;

#[derive(Default)]
struct Row {
    cells: Vec<Vec<Piece>>,
    /// Where each cell ends, in formats that have no grid.
    edges: Vec<i32>,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    row: Row,
    /// All edges met so far, in order.
    grid: Vec<i32>,
    /// The width of the table in the output, once it streams.
    width: Option<usize>,
}

impl Table {
    /// Adds a cell, and an empty one for each further column that it spans.
    pub fn cell(&mut self, flow: &mut Flow, pieces: Vec<Piece>, span: usize) -> Result<()> {
        self.row.cells.push(pieces);
        self.skip(flow, span.saturating_sub(1))
    }

    pub fn skip(&mut self, flow: &mut Flow, columns: usize) -> Result<()> {
        let columns = columns.min(MAX_SPAN);
        self.row.cells.resize_with(self.row.cells.len() + columns, Vec::new);
        flow.hold(columns * size_of::<Text>())
    }

    /// Tells where each cell of the open row ends, from which follows what it spans.
    pub fn set_edges(&mut self, edges: &[i32]) {
        if edges.len() != self.row.cells.len() {
            return;
        }
        self.row.edges = edges.to_vec();
        for edge in edges {
            let is_new = self.grid.iter().all(|known| known.abs_diff(*edge) > EDGE_TOLERANCE);
            if is_new && self.grid.len() < MAX_EDGES {
                self.grid.insert(self.grid.partition_point(|known| known < edge), *edge);
            }
        }
    }

    /// A row without text is dropped.
    pub fn end_row(&mut self, flow: &mut Flow) -> Result<()> {
        let row = std::mem::take(&mut self.row);
        if row.cells.iter().any(|cell| !cell.is_empty()) {
            flow.hold(self.grid.len() * size_of::<Text>())?;
            self.rows.push(row);
        }
        if flow.is_capturing() || (self.width.is_none() && flow.held < LOOKAHEAD_BYTES) {
            return Ok(());
        }
        self.stream(flow)
    }

    pub fn finish(mut self, flow: &mut Flow) -> Result<()> {
        self.end_row(flow)?;
        // A lone cell, or a column of cells with whole blocks, is a frame around ordinary text.
        let holds_blocks = |row: &Row| !matches!(row.cells[0][..], [Piece::Paragraph(..)]);
        let is_frame = self.rows.iter().all(|row| row.cells.len() == 1)
            && (self.rows.len() < 2 || self.rows.iter().any(holds_blocks));
        let pieces = match is_frame {
            true => self.rows.into_iter().flat_map(|row| row.cells).flatten().collect(),
            false => vec![Piece::Table(self.take_rows())],
        };
        flow.replay(pieces)
    }

    fn stream(&mut self, flow: &mut Flow) -> Result<()> {
        let rows = self.take_rows();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        // Renderers hide cells past the header's, so a wider row starts a new table.
        if width > self.width.unwrap_or(0) {
            flow.end_code()?;
            flow.draft.out.begin_table(width);
            self.width = Some(width);
        }
        for row in rows {
            row.iter().for_each(|cell| flow.draft.out.cell(cell));
            flow.draft.out.end_row()?;
        }
        flow.held = 0;
        Ok(())
    }

    fn take_rows(&mut self) -> Vec<Vec<Text>> {
        let most_cells = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        // Rows with as many cells as one another line up, however their widths differ.
        let is_even = self.rows.iter().all(|row| row.cells.len() == most_cells);
        let grid = if is_even && self.width.is_none_or(|width| width == most_cells) {
            &[]
        } else {
            &self.grid[..]
        };
        self.rows.drain(..).map(|row| row.spread(grid)).collect()
    }
}

impl Row {
    fn spread(self, grid: &[i32]) -> Vec<Text> {
        let (mut texts, mut edges) = (Vec::with_capacity(self.cells.len()), self.edges.iter());
        for cell in self.cells {
            texts.push(flatten(cell));
            let edge =
                edges.next().map_or(i32::MIN, |at| at.saturating_add_unsigned(EDGE_TOLERANCE));
            let end = grid.partition_point(|known| *known <= edge);
            texts.resize_with(end.max(texts.len()), Text::new);
        }
        texts
    }
}
