//! The cells of a sheet that are waiting to be written, in buffers that are used again.

use satchel_document::{Position, Value};

#[derive(Clone, Copy)]
pub struct HeldCell {
    pub at: Position,
    pub is_number: bool,
    pub value: Value,
    pub start: usize,
    pub end: usize,
}

/// Cells that are not blank.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<HeldCell>,
    pub text: String,
}

impl Grid {
    #[inline]
    pub fn text(&self, cell: &HeldCell) -> &str {
        &self.text[cell.start..cell.end]
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.cells.len() * size_of::<HeldCell>()
    }

    /// Some writers give cells out of order.
    pub fn sort(&mut self) {
        if !self.cells.is_sorted_by(|a, b| a.at < b.at) {
            self.cells.reverse();
            self.cells.sort_by_key(|cell| cell.at);
            self.cells.dedup_by_key(|cell| cell.at);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[HeldCell]> {
        self.cells.chunk_by(|a, b| a.at.row == b.at.row)
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.text.clear();
    }
}
