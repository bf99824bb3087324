//! Tables in documents and slides. A short one is held whole; a long one streams.

use super::Flow;
use satchel_document::{Block, Cell, Row, Span, TableBuilder};
use satchel_io::Result;

/// After this much, a table's width is taken as known.
const LOOKAHEAD_BYTES: usize = 1 << 20;
/// Cell edges this close, in twentieths of a point, are one line of the grid.
const EDGE_TOLERANCE: u32 = 60;
/// Word allows 63 columns.
const MAX_EDGES: usize = 64;

#[derive(Default)]
pub struct Table {
    builder: TableBuilder,
    has_open_row: bool,
    /// For each row that is held, where its cells end, in formats that have no grid.
    edges: Vec<Vec<i32>>,
    /// All edges met so far, in order.
    grid: Vec<i32>,
    /// The width of the table in the output, once it streams.
    width: Option<usize>,
}

impl Table {
    /// Adds a cell that spans so many columns.
    pub fn cell(&mut self, flow: &mut Flow, blocks: Vec<Block>, columns: u32) -> Result<()> {
        let span = Span::new(columns, 1);
        self.open_row().add_cell(blocks, span);
        flow.hold(usize::from(span.columns - 1) * size_of::<Cell>())
    }

    pub fn skip(&mut self, flow: &mut Flow, columns: usize) -> Result<()> {
        let columns = columns.min(Span::MAX_COLUMNS as usize);
        self.open_row().skip(columns);
        flow.hold(columns * size_of::<Cell>())
    }

    /// Tells where each cell of the open row ends, from which follows what it spans.
    pub fn set_edges(&mut self, edges: &[i32]) {
        if edges.len() != self.open_row().row_width() {
            return;
        }
        self.edges.pop();
        self.edges.push(edges.to_vec());
        for edge in edges {
            let is_new = self.grid.iter().all(|known| known.abs_diff(*edge) > EDGE_TOLERANCE);
            if is_new && self.grid.len() < MAX_EDGES {
                self.grid.insert(self.grid.partition_point(|known| known < edge), *edge);
            }
        }
    }

    /// A row without text is dropped.
    pub fn end_row(&mut self, flow: &mut Flow) -> Result<()> {
        if self.open_row().drop_empty_row() {
            self.edges.pop();
        } else {
            flow.hold(self.grid.len() * size_of::<Cell>())?;
        }
        self.has_open_row = false;
        if flow.is_capturing() || (self.width.is_none() && flow.held < LOOKAHEAD_BYTES) {
            return Ok(());
        }
        self.stream(flow)
    }

    pub fn finish(mut self, flow: &mut Flow) -> Result<()> {
        self.end_row(flow)?;
        // A lone cell, or a column of cells with whole blocks, is a frame around ordinary text.
        let rows = self.builder.rows();
        let holds_blocks =
            |cell: &Cell<Vec<Block>>| !matches!(cell.content[..], [Block::Paragraph(..)]);
        let is_frame = self.builder.width() <= 1
            && (rows.len() < 2 || rows.iter().flatten().any(holds_blocks));
        let blocks = if is_frame || (self.width.is_none() && lays_out_tables(rows)) {
            self.builder.take_blocks()
        } else {
            vec![Block::Table(self.take_rows())]
        };
        flow.replay(blocks)
    }

    fn open_row(&mut self) -> &mut TableBuilder {
        if !std::mem::replace(&mut self.has_open_row, true) {
            self.builder.begin_row();
            self.edges.push(Vec::new());
        }
        &mut self.builder
    }

    fn stream(&mut self, flow: &mut Flow) -> Result<()> {
        let rows = self.take_rows();
        let width = rows.iter().map(Vec::len).max();
        flow.begin_block()?;
        if let (None, Some(width)) = (self.width, width) {
            flow.draft.begin_table(width)?;
        }
        self.width = self.width.max(width);
        flow.draft.table_rows(&rows)
    }

    fn take_rows(&mut self) -> Vec<Row> {
        let most_cells = self.builder.width();
        // Rows with as many cells as one another line up, however their widths differ.
        let is_even = self.builder.rows().iter().all(|row| row.len() == most_cells);
        let (rows, edges) = (self.builder.take_rows(), std::mem::take(&mut self.edges));
        if is_even && self.width.is_none_or(|width| width == most_cells) {
            return rows;
        }
        rows.into_iter().zip(edges).map(|(row, edges)| spread(row, &edges, &self.grid)).collect()
    }
}

/// Whether most of what a table holds is other tables, which it only places on the page.
fn lays_out_tables(rows: &[Vec<Cell<Vec<Block>>>]) -> bool {
    let is_grid =
        |block: &Block| matches!(block, Block::Table(rows) if rows.len() > 2 && rows[0].len() > 1);
    let blocks = rows.iter().flatten().flat_map(|cell| &cell.content);
    let all: usize = blocks.clone().map(Block::held_bytes).sum();
    let inner: usize = blocks.filter(|block| is_grid(block)).map(Block::held_bytes).sum();
    2 * inner > all
}

/// Gives each cell the span from the cell before it to the line of the grid at its right edge.
fn spread(cells: Row, edges: &[i32], grid: &[i32]) -> Row {
    if edges.is_empty() {
        return cells;
    }
    let mut row = Row::with_capacity(cells.len());
    for (cell, edge) in cells.into_iter().zip(edges) {
        let reach = edge.saturating_add_unsigned(EDGE_TOLERANCE);
        let end = grid.partition_point(|known| *known <= reach).max(row.len() + 1);
        let span = Span::new((end - row.len()) as u32, 1);
        row.push(Cell { span, ..cell });
        row.resize_with(end, Cell::default);
    }
    row
}
