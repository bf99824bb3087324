//! A table's grid, and whether it holds data or only lays out a page.

use super::flow::Piece;
use satchel_markdown::Text;

/// Browsers allow no wider span.
const MAX_COLSPAN: u32 = 1000;
/// A cell with more blocks than this is a part of the page, not a value.
const BLOCKS_IN_A_VALUE: usize = 8;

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

type Cell = Vec<Piece>;

#[derive(Default)]
pub(super) struct Table {
    pub mode: Mode,
    /// The caption, and whatever else stands outside the cells.
    above: Vec<Piece>,
    rows: Vec<Vec<Cell>>,
    rows_begun: u64,
    /// For each column, the last row that a cell above reaches into.
    covered_until: Vec<u64>,
    open_cell: Option<usize>,
    in_header: bool,
    /// Whether a header cell holds a label. Mail templates put whole sections in them.
    has_header: bool,
}

impl Table {
    pub fn begin_row(&mut self) {
        self.rows_begun += 1;
        if self.mode != Mode::Layout {
            self.rows.push(Vec::new());
        }
    }

    /// Returns the number of slots that the cell adds to the grid.
    pub fn begin_cell(&mut self, is_header: bool, columns: u32, rows: u32) -> usize {
        if self.rows.is_empty() {
            self.begin_row();
        }
        let Some(row) = self.rows.last_mut() else { return 0 };
        let filled = row.len();
        let covered = self.covered_until.iter().skip(filled);
        let start = filled + covered.take_while(|until| **until >= self.rows_begun).count();
        let end = start + columns.clamp(1, MAX_COLSPAN) as usize;
        row.resize_with(end, Cell::new);
        if rows > 1 {
            self.covered_until.resize(end.max(self.covered_until.len()), 0);
            self.covered_until[start..end].fill(self.rows_begun + u64::from(rows) - 1);
        }
        self.open_cell = Some(start);
        self.in_header = is_header;
        end - filled
    }

    pub fn end_cell(&mut self) {
        let cell = self.open_cell.take().and_then(|column| self.rows.last()?.get(column));
        let is_label = cell.is_some_and(|cell| !cell.is_empty() && !is_section(cell));
        self.has_header |= self.in_header && is_label;
    }

    pub fn end_row_spans(&mut self) {
        self.covered_until.clear();
    }

    pub fn add(&mut self, piece: Piece) {
        let cell = self.open_cell.and_then(|column| self.rows.last_mut()?.get_mut(column));
        cell.unwrap_or(&mut self.above).push(piece);
    }

    pub fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn is_layout(&self) -> bool {
        let cells = || self.rows.iter().flatten();
        let rows_with = |least: usize| {
            let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.is_empty()).count();
            self.rows.iter().filter(|row| filled(row) >= least).count()
        };
        if rows_with(1) == 1 {
            return rows_with(2) == 0 || cells().any(|cell| cell.len() > 1 || is_section(cell));
        }
        // A long grid is data, even if a few of its cells hold much.
        let sections = cells().filter(|cell| is_section(cell)).count();
        !self.has_header && (rows_with(2) == 0 || sections * 4 > rows_with(2))
    }

    pub fn take_above(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.above)
    }

    /// The rows that hold something, with each cell as one text.
    pub fn take_rows(&mut self) -> Vec<Vec<Text>> {
        let join = |cell: Cell| {
            let mut text = Text::new();
            cell.iter().for_each(|piece| piece.append_to(&mut text));
            text
        };
        let rows = self.rows.drain(..).filter(|row| row.iter().any(|cell| !cell.is_empty()));
        rows.map(|row| row.into_iter().map(join).collect()).collect()
    }

    /// Gives up the grid, and returns its blocks in reading order.
    pub fn dissolve(&mut self) -> Vec<Piece> {
        self.mode = Mode::Layout;
        self.take_above().into_iter().chain(self.rows.drain(..).flatten().flatten()).collect()
    }

    pub fn into_pieces(mut self) -> Vec<Piece> {
        if self.mode != Mode::Held || self.is_layout() {
            return self.dissolve();
        }
        let mut is_used = vec![false; self.columns()];
        let mut rows = self.take_rows();
        for (column, text) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            is_used[column] |= !text.is_blank();
        }
        // Reports space their columns out with empty ones.
        for row in &mut rows {
            let mut is_used = is_used.iter();
            row.retain(|_| is_used.next() == Some(&true));
        }
        self.above.extend((!rows.is_empty()).then_some(Piece::Table(rows)));
        self.above
    }
}

fn is_section(cell: &Cell) -> bool {
    let is_structure = |piece: &Piece| match piece {
        Piece::Table(_) => true,
        Piece::Heading(..) => cell.len() > 1,
        _ => false,
    };
    cell.len() > BLOCKS_IN_A_VALUE || cell.iter().any(is_structure)
}
