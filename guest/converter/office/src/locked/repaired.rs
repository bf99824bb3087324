//! Reads an OLE container with a flaw that msoffcrypto-tool leaves in large files: it lists one
//! sector too many as part of the allocation table. Other readers go by the count in the header,
//! but `cfb` goes by the list. So the surplus entries are made to read as unused.

use crate::container::Bytes;
use satchel_io::{Budget, Result, Source};
use satchel_lent::Reader;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// So many sectors are listed in the header, and the rest in a chain of sectors.
const LISTED_IN_HEADER: u64 = 109;
const HEADER_BYTES: usize = 76;
const READ_WORK: u64 = 1000;
const UNUSED: u8 = 0xff;

/// The lent source, as an OLE container whose list ends where its header says.
pub struct RepairedContainer {
    reader: Reader,
    surplus: Range<u64>,
}

impl RepairedContainer {
    pub fn new(source: &dyn Source, budget: &Budget) -> Result<Self> {
        let header = source.read(0, HEADER_BYTES)?;
        let sector_shift = header.u16_at(30);
        let table_sectors = header.u32_at(44);
        let first_of_chain = header.u32_at(68);
        // Sectors have 512 or 4096 bytes.
        let sector_bytes = 1 << sector_shift.clamp(9, 12);
        let start_of = |sector: u32| (u64::from(sector) + 1) * sector_bytes;
        // A sector of the chain ends with the number of the next.
        let entries = sector_bytes / 4 - 1;
        let count = u64::from(table_sectors).min(source.size() / sector_bytes);
        let (mut left, mut start) =
            (count.saturating_sub(LISTED_IN_HEADER), start_of(first_of_chain));
        while left > entries {
            budget.spend(READ_WORK)?;
            let next = source.read(start + 4 * entries, 4)?.u32_at(0);
            start = start_of(next);
            left -= entries;
        }
        Ok(Self {
            reader: Reader(0),
            surplus: if left == 0 { 0..0 } else { start + 4 * left..start + 4 * entries },
        })
    }
}

impl Read for RepairedContainer {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (offset, count) = (self.reader.0, self.reader.read(out)?);
        let within = |at: u64| at.saturating_sub(offset).min(count as u64) as usize;
        out[within(self.surplus.start)..within(self.surplus.end)].fill(UNUSED);
        Ok(count)
    }
}

impl Seek for RepairedContainer {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
