//! Streams the rows in a part of the file.

use crate::record::{Row, take_number};
use satchel_io::{Error, Result, Source, TRANSFER_BYTES};
use std::ops::Range;

const FIRST_READ_BYTES: usize = 16 << 10;
/// More than any reader of a format holds of one row.
const MAX_ROW_BYTES: usize = 16 << 20;

/// It is handed its source at each step, so that it can be kept beside it.
#[derive(Default)]
pub struct Rows {
    unread: Range<u64>,
    buffer: Vec<u8>,
    current: Range<usize>,
}

impl Rows {
    pub fn new(bytes: Range<u64>) -> Self {
        Self { unread: bytes, ..Self::default() }
    }

    /// The row that [`next`](Self::next) last gave.
    #[inline]
    pub fn current(&self) -> Option<Row<'_>> {
        Row::decode(self.buffer.get(self.current.clone())?)
    }

    #[inline]
    pub fn next(&mut self, source: &dyn Source) -> Result<Option<Row<'_>>> {
        loop {
            let mut rest = &self.buffer[self.current.end..];
            let length = take_number(&mut rest);
            let start = self.buffer.len() - rest.len();
            match length {
                Some(length) if length <= rest.len() => {
                    self.current = start..start + length;
                    return self.current().ok_or_else(damaged_copy).map(Some);
                }
                _ if self.unread.is_empty() && self.current.end == self.buffer.len() => {
                    self.current.start = self.current.end;
                    return Ok(None);
                }
                _ => self.refill(source)?,
            }
        }
    }

    fn refill(&mut self, source: &dyn Source) -> Result<()> {
        let wanted = (2 * self.buffer.len()).clamp(FIRST_READ_BYTES, TRANSFER_BYTES / 2);
        self.buffer.drain(..self.current.end);
        self.current = 0..0;
        let left = self.unread.end.saturating_sub(self.unread.start);
        let bytes = source.read(self.unread.start, left.min(wanted as u64) as usize)?;
        if bytes.is_empty() || self.buffer.len() > MAX_ROW_BYTES {
            return Err(damaged_copy());
        }
        self.unread.start += bytes.len() as u64;
        self.buffer.extend_from_slice(&bytes);
        Ok(())
    }
}

/// The error for a file of cells that cannot be read.
pub fn damaged_copy() -> Error {
    Error::corrupt("The stored copy of the table is damaged.")
}
