//! An open table, and whether it holds data or only lays out a page.

use satchel_document::{Block, Role, Row, Span, TableBuilder};

/// A cell with more blocks than this is a part of the page, not a value.
const BLOCKS_IN_A_VALUE: usize = 8;
/// A table of data has at least this many rows for each cell that holds a whole section.
const ROWS_PER_SECTION: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// Kept until its end, when its kind can be told.
    #[default]
    Held,
    /// Data too long to hold; rows are written as they end.
    Streaming,
    /// Blocks pass through as if there were no table.
    Layout,
}

#[derive(Default)]
pub(super) struct Table {
    pub mode: Mode,
    /// The caption, and whatever else stands outside the cells.
    above: Vec<Block>,
    builder: TableBuilder,
    open_cell: Option<usize>,
    in_header: bool,
    /// Whether a header cell holds a label. Mail templates put whole sections in them.
    has_header: bool,
}

impl Table {
    pub fn begin_row(&mut self) {
        if self.mode != Mode::Layout {
            self.builder.begin_row();
        }
    }

    /// Returns the number of slots that the cell adds to the grid.
    pub fn begin_cell(&mut self, is_header: bool, columns: u32, rows: u32) -> usize {
        if self.mode == Mode::Layout {
            return 0;
        }
        let filled = self.builder.row_width();
        self.open_cell = Some(self.builder.add_cell(Vec::new(), Span::new(columns, rows)));
        self.in_header = is_header;
        self.builder.row_width() - filled
    }

    pub fn end_cell(&mut self) {
        let cell = self.open_cell.take().and_then(|column| self.builder.cell_mut(column));
        let is_label = cell.is_some_and(|cell| !cell.is_empty() && !is_section(cell));
        self.has_header |= self.in_header && is_label;
    }

    pub fn end_row_spans(&mut self) {
        self.builder.end_row_spans();
    }

    pub fn add(&mut self, block: Block) {
        let cell = self.open_cell.and_then(|column| self.builder.cell_mut(column));
        cell.unwrap_or(&mut self.above).push(block);
    }

    pub fn columns(&self) -> usize {
        self.builder.width()
    }

    /// Whether the table only arranges the page. A single row does if it has one cell, or a cell
    /// with several blocks. More rows do if there is no header, and they form one column or many of
    /// their cells hold whole sections.
    pub fn is_layout(&self) -> bool {
        let rows = self.builder.rows();
        let cells = || rows.iter().flatten().map(|cell| &cell.content);
        let rows_with = |least: usize| {
            let filled =
                rows.iter().map(|row| row.iter().filter(|it| !it.content.is_empty()).count());
            filled.filter(|count| *count >= least).count()
        };
        if rows_with(1) == 1 {
            return rows_with(2) == 0 || cells().any(|cell| cell.len() > 1 || is_section(cell));
        }
        // A long grid is data, even if a few of its cells hold much.
        let sections = cells().filter(|cell| is_section(cell)).count();
        !self.has_header && (rows_with(2) == 0 || sections * ROWS_PER_SECTION > rows_with(2))
    }

    pub fn take_above(&mut self) -> Vec<Block> {
        std::mem::take(&mut self.above)
    }

    pub fn take_rows(&mut self) -> Vec<Row> {
        self.builder.take_rows()
    }

    /// Gives up the grid, and returns its blocks in reading order.
    pub fn dissolve(&mut self) -> Vec<Block> {
        self.mode = Mode::Layout;
        self.take_above().into_iter().chain(self.builder.take_blocks()).collect()
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        if self.mode != Mode::Held || self.is_layout() {
            return self.dissolve();
        }
        let mut is_used = vec![false; self.columns()];
        let mut rows = self.take_rows();
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            is_used[column] |= !cell.content.is_blank();
        }
        // Reports space their columns out with empty ones.
        for row in &mut rows {
            let mut is_used = is_used.iter();
            row.retain(|_| is_used.next() == Some(&true));
        }
        self.above.extend((!rows.is_empty()).then_some(Block::Table(rows)));
        self.above
    }
}

fn is_section(cell: &[Block]) -> bool {
    let is_structure = |block: &Block| match block {
        Block::Table(_) => true,
        Block::Paragraph(Role::Heading { .. }, _) => cell.len() > 1,
        _ => false,
    };
    cell.len() > BLOCKS_IN_A_VALUE || cell.iter().any(is_structure)
}
