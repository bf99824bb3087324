//! The cells of a sheet that are waiting to be written, in buffers that are used again.

use std::fmt;

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

impl Position {
    /// Reads a reference such as `B12`.
    #[inline]
    pub fn parse(reference: &str) -> Option<Self> {
        let (mut row, mut column) = (0u32, 0u32);
        for byte in reference.bytes() {
            let (number, base, digit) = match byte.to_ascii_uppercase() {
                b'0'..=b'9' => (&mut row, 10, byte - b'0'),
                letter @ b'A'..=b'Z' => (&mut column, 26, letter - b'A' + 1),
                b'$' => continue,
                _ => return None,
            };
            *number = number.checked_mul(base)?.checked_add(digit.into())?;
        }
        Some(Self { row: row.checked_sub(1)?, column: column.checked_sub(1)? })
    }

    /// Reads the corners of a range such as `A1:C3`, or of a single cell.
    pub fn parse_range(range: &str) -> Option<(Self, Self)> {
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        Self::parse(first).zip(Self::parse(last))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        write!(f, "{}{}", String::from_iter(letters.iter().rev()), u64::from(self.row) + 1)
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub at: Position,
    pub is_number: bool,
    pub start: usize,
    pub end: usize,
}

/// Cells that are not blank.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<Cell>,
    pub text: String,
}

impl Grid {
    #[inline]
    pub fn text(&self, cell: &Cell) -> &str {
        &self.text[cell.start..cell.end]
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.cells.len() * size_of::<Cell>()
    }

    /// Some writers give cells out of order.
    pub fn sort(&mut self) {
        if !self.cells.is_sorted_by(|a, b| a.at < b.at) {
            self.cells.reverse();
            self.cells.sort_by_key(|cell| cell.at);
            self.cells.dedup_by_key(|cell| cell.at);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.at.row == b.at.row)
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.text.clear();
    }
}
