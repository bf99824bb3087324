//! The place of a cell in a sheet, and its name, such as `B12`.

use std::fmt;

/// A cell of a sheet. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

impl Position {
    /// Whether it lies in the range with these corners.
    pub fn is_within(self, (first, last): (Self, Self)) -> bool {
        (first.row..=last.row).contains(&self.row)
            && (first.column..=last.column).contains(&self.column)
    }

    pub fn column_letters(column: u32) -> String {
        let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        letters.iter().rev().collect()
    }

    /// Reads a reference such as `B12`.
    #[inline]
    pub fn parse(reference: &str) -> Option<Self> {
        let (mut row, mut column) = (0u32, 0u32);
        for byte in reference.bytes() {
            let after =
                |number: u32, base, digit: u8| number.checked_mul(base)?.checked_add(digit.into());
            match byte {
                b'0'..=b'9' => row = after(row, 10, byte - b'0')?,
                b'A'..=b'Z' => column = after(column, 26, byte - b'A' + 1)?,
                b'a'..=b'z' => column = after(column, 26, byte - b'a' + 1)?,
                b'$' => {}
                _ => return None,
            }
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
        write!(f, "{}{}", Self::column_letters(self.column), u64::from(self.row) + 1)
    }
}
