//! Bounds what a library may read, and so hold, before it hands something over.

use crate::{Error, Limits};
use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

/// An allowance of bytes, shared between a reader and the code that drives its parser.
pub struct Meter {
    left: Cell<u64>,
    allowance: u64,
    refusal: Error,
}

impl Meter {
    pub fn new(allowance: u64, refusal: Error) -> Self {
        Self { left: Cell::new(allowance), allowance, refusal }
    }

    /// Allows `maxPieceBytes` for each piece. `what` names one, with its article.
    pub fn for_pieces(what: &str, limits: &Limits) -> Self {
        Self::new(limits.formats.max_piece_bytes, piece_too_long(what))
    }

    /// Starts the allowance afresh.
    pub fn reset(&self) {
        self.left.set(self.allowance);
    }

    /// Allows any amount, until the next reset.
    pub fn lift(&self) {
        self.left.set(u64::MAX);
    }

    pub fn watch<R>(&self, reader: R) -> Metered<'_, R> {
        Metered { reader, meter: self }
    }
}

pub fn piece_too_long(what: &str) -> Error {
    Error::limit_exceeded(format!("{what} is longer than allowed (maxPieceBytes)."))
}

pub struct Metered<'a, R> {
    reader: R,
    meter: &'a Meter,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.meter.left.get();
        if left == 0 {
            return Err(self.meter.refusal.clone().into());
        }
        let count = self.reader.by_ref().take(left).read(buffer)?;
        self.meter.left.set(left - count as u64);
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.reader.seek(target)
    }
}
