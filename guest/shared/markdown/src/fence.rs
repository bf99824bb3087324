//! The fences around code.

use std::fmt;

/// Indented this far, a line is code, or goes on with a paragraph.
pub(crate) const CODE_INDENT: usize = 4;
const SHORTEST: usize = 3;

/// A row of backticks or tildes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    mark: u8,
    length: usize,
}

impl Fence {
    pub(crate) fn backticks(length: usize) -> Self {
        Self { mark: b'`', length }
    }

    /// The fence that is open after `line`, if `open` was before it.
    pub fn after(open: Option<Self>, line: &str) -> Option<Self> {
        match open {
            Some(fence) => Some(fence).filter(|_| !fence.is_closed_by(line)),
            None => Self::at(line).filter(|(_, rest)| !rest.contains('`')).map(|(fence, _)| fence),
        }
    }

    pub(crate) fn is_closed_by(self, line: &str) -> bool {
        Self::at(line).is_some_and(|(other, rest)| {
            other.mark == self.mark && other.length >= self.length && rest.trim().is_empty()
        })
    }

    /// The fence that a line starts with, and the rest of the line.
    fn at(line: &str) -> Option<(Self, &str)> {
        let text = line.trim_start_matches(' ');
        let mark = text.bytes().next().filter(|mark| b"`~".contains(mark))?;
        let length = text.bytes().take_while(|byte| *byte == mark).count();
        let is_fence = length >= SHORTEST && line.len() - text.len() < CODE_INDENT;
        is_fence.then(|| (Self { mark, length }, &text[length..]))
    }
}

impl fmt::Display for Fence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (0..self.length).try_for_each(|_| write!(f, "{}", char::from(self.mark)))
    }
}
