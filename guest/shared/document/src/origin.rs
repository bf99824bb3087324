//! Where a block stands in its file. Its page or sheet is that of the last such block before it.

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
    /// How much of the block's text it holds, white space aside. So a quotation finds its lines.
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
