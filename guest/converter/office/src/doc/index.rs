//! The table by which Word ties entries to ranges of positions, which its specification calls a
//! PLC.

use crate::container::Bytes;
use std::ops::Range;

/// Ascending positions, then an entry for each range between two of them.
#[derive(Clone, Copy)]
pub struct Index<'a> {
    positions: &'a [[u8; 4]],
    entries: &'a [u8],
    entry_bytes: usize,
}

impl<'a> Index<'a> {
    pub fn new(bytes: &'a [u8], entry_bytes: usize) -> Self {
        Self::with_count(bytes, bytes.len().saturating_sub(4) / (4 + entry_bytes), entry_bytes)
    }

    pub fn with_count(bytes: &'a [u8], count: usize, entry_bytes: usize) -> Self {
        let positions = bytes.slice(0, 4 * (count + 1)).as_chunks().0;
        Self { positions, entries: bytes.tail(4 * (count + 1)), entry_bytes }
    }

    pub fn entries(self) -> impl Iterator<Item = (Range<usize>, &'a [u8])> {
        (0..).map_while(move |number| self.get(number))
    }

    /// The entry whose range holds `position`.
    pub fn find(self, position: usize) -> Option<(Range<usize>, &'a [u8])> {
        self.get(self.positions.partition_point(|at| at.size_at(0) <= position).checked_sub(1)?)
    }

    fn get(self, number: usize) -> Option<(Range<usize>, &'a [u8])> {
        let range =
            self.positions.get(number)?.size_at(0)..self.positions.get(number + 1)?.size_at(0);
        Some((range, self.entries.slice(number * self.entry_bytes, self.entry_bytes)))
    }
}
