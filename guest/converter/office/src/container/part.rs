//! The unpacked bytes of one part of a package, checked and charged to the budget.

use flate2::Crc;
use satchel_io::{Budget, Error, Result, SinkWriter};
use std::io::{self, BufRead, Read};

const MIN_BUFFER_BYTES: u64 = 4 << 10;
const MAX_BUFFER_BYTES: u64 = 64 << 10;
/// Setting up a decompressor costs about this much.
const WORK_TO_OPEN: u64 = 2_000;

pub struct Part<'a> {
    bytes: Box<dyn Read + 'a>,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    size: u64,
    unpacked: u64,
    checksum: Crc,
    /// `None` for bytes that come without one, such as a file that is in no package. `size` is then
    /// only an estimate.
    expected_checksum: Option<u32>,
    budget: &'a Budget<'a>,
}

impl<'a> Part<'a> {
    pub fn new(
        bytes: Box<dyn Read + 'a>,
        size: u64,
        expected_checksum: Option<u32>,
        budget: &'a Budget<'a>,
    ) -> Result<Self> {
        budget.spend(WORK_TO_OPEN)?;
        let buffer = vec![0; size.clamp(MIN_BUFFER_BYTES, MAX_BUFFER_BYTES) as usize].into();
        let checksum = Crc::new();
        Ok(Self {
            bytes,
            buffer,
            start: 0,
            end: 0,
            size,
            unpacked: 0,
            checksum,
            expected_checksum,
            budget,
        })
    }

    /// The size that the package declares; no more is ever read.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The caller checks the size first.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn copy_to(mut self, file: &mut SinkWriter) -> Result<()> {
        loop {
            let bytes = self.fill_buf()?;
            if bytes.is_empty() {
                return Ok(());
            }
            file.put(bytes)?;
            self.start = self.end;
        }
    }

    fn refill(&mut self) -> Result<()> {
        let count = self.bytes.read(&mut self.buffer)?;
        self.checksum.update(&self.buffer[..count]);
        self.unpacked += count as u64;
        // Checked with the last bytes, since a reader may stop at the last tag.
        let is_over = count == 0 || self.unpacked >= self.size;
        let is_wrong = |sum| self.unpacked > self.size || (is_over && self.checksum.sum() != sum);
        if self.expected_checksum.is_some_and(is_wrong) {
            return Err(Error::corrupt("A part of the file is damaged: its checksum is wrong."));
        }
        (self.start, self.end) = (0, count);
        if self.size > MAX_BUFFER_BYTES {
            self.budget.reach(self.unpacked, self.size);
        }
        self.budget.expand(self.expected_checksum.map_or(0, |_| count as u64))?;
        self.budget.spend(count as u64)
    }
}

impl BufRead for Part<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.start += amount;
    }
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
