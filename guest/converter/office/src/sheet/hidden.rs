//! What of a sheet is out of sight: its hidden rows and columns, and text in its background's
//! colour.

use satchel_document::Position;
use satchel_io::Result;
use std::ops::Range;

/// Sixteen times the rows that Excel allows.
const MAX_LINES: u32 = 1 << 24;
/// A sheet with more ranges of conditional formats is taken to have them everywhere.
const MAX_RANGES: usize = 1000;

/// A set of rows or of columns.
#[derive(Default)]
pub struct Lines(Vec<u64>);

impl Lines {
    /// Returns the work that it took.
    pub fn add(&mut self, lines: Range<u32>) -> u64 {
        let lines = lines.start..lines.end.min(MAX_LINES);
        if !lines.is_empty() {
            self.0.resize(self.0.len().max(lines.end.div_ceil(64) as usize), 0);
        }
        lines.clone().for_each(|line| self.0[line as usize / 64] |= 1 << (line % 64));
        lines.len() as u64
    }

    #[inline]
    pub fn has(&self, line: u32) -> bool {
        self.0.get(line as usize / 64).is_some_and(|bits| bits >> (line % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The cells that a conditional format, a table's style or a picture may give other colours.
#[derive(Default)]
pub struct Recoloured {
    is_everywhere: bool,
    ranges: Vec<(Position, Position)>,
}

/// Reads a sheet a second time to find those cells, since files list them after all values. It is
/// called only for text that seems to have its background's colour, which few sheets have.
pub type FindRecoloured<'a> = &'a dyn Fn() -> Result<Recoloured>;

impl Recoloured {
    pub fn everywhere() -> Self {
        Self { is_everywhere: true, ranges: Vec::new() }
    }

    /// A range that cannot be read may be anywhere.
    pub fn add(&mut self, range: Option<(Position, Position)>) {
        match range.filter(|_| self.ranges.len() < MAX_RANGES) {
            Some(range) => self.ranges.push(range),
            None => self.is_everywhere = true,
        }
    }

    pub fn has(&self, at: Position) -> bool {
        self.is_everywhere || self.ranges.iter().any(|range| at.is_within(*range))
    }
}
