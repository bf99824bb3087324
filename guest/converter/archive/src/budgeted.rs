//! Spends work on bytes as they are read: what is skipped, or unpacks to nothing, may be a bomb
//! too.

use satchel_io::Budget;
use std::io::{self, BufRead, Read};

const BYTES_PER_WORK: u64 = 2;

#[derive(Clone)]
pub(crate) struct Budgeted<'a, R> {
    bytes: R,
    budget: &'a Budget<'a>,
    /// Bytes that were consumed since the last `fill_buf`. That charges for them, as `consume`
    /// cannot fail.
    uncharged: u64,
}

impl<'a, R> Budgeted<'a, R> {
    pub fn new(bytes: R, budget: &'a Budget<'a>) -> Self {
        Self { bytes, budget, uncharged: 0 }
    }
}

impl<R: Read> Read for Budgeted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.budget.spend(count as u64 / BYTES_PER_WORK)?;
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Budgeted<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.budget.spend(std::mem::take(&mut self.uncharged) / BYTES_PER_WORK)?;
        self.bytes.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.uncharged += count as u64;
        self.bytes.consume(count);
    }
}
