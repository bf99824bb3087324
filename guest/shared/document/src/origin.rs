//! Where a block stands in its file: its boxes on a page, or its cells in a sheet.
//!
//! The sheet is not named here. It is that of the last `Block::Sheet` before the block.

use crate::Position;
use std::fmt;

/// Empty where a format has neither boxes nor cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// One for each line, or for each row of a table, in reading order.
    pub areas: Vec<Area>,
    pub cells: Option<CellRange>,
}

/// A box in points, from the top left of the page as it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub page: u32,
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    /// The bytes of the block's text that lie in this box, white space aside. By counting these
    /// off, the lines of a quotation are found.
    pub text_bytes: u32,
}

/// The corners of a rectangle of cells, both inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRange {
    pub first: Position,
    pub last: Position,
}

impl Origin {
    pub const NONE: Self = Self { areas: Vec::new(), cells: None };

    pub fn of_cells(first: Position, last: Position) -> Self {
        Self { areas: Vec::new(), cells: Some(CellRange { first, last }) }
    }

    /// Makes this the origin of `other`'s text too.
    pub fn extend(&mut self, other: &Self) {
        self.areas.extend_from_slice(&other.areas);
        self.cells = self.cells.into_iter().chain(other.cells).reduce(CellRange::union);
    }
}

impl Area {
    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            page: self.page,
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
            text_bytes: self.text_bytes.saturating_add(other.text_bytes),
        }
    }
}

impl CellRange {
    fn union(self, other: Self) -> Self {
        let pick = |choose: fn(u32, u32) -> u32, one: Position, other: Position| Position {
            row: choose(one.row, other.row),
            column: choose(one.column, other.column),
        };
        Self {
            first: pick(u32::min, self.first, other.first),
            last: pick(u32::max, self.last, other.last),
        }
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self { first, last } if first == last => write!(f, "{first}"),
            Self { first, last } => write!(f, "{first}:{last}"),
        }
    }
}
