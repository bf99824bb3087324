//! Many files in one nameless one, so that nothing is left behind even by a killed process.

use crate::{Result, Source, source::read_at};
use parking_lot::Mutex;
use std::io::{Seek, SeekFrom, Write};
use std::{fs::File, sync::Arc};

#[derive(Clone)]
pub struct Scratch(Arc<Mutex<File>>);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(tempfile::tempfile()?))))
    }

    pub fn file(&self) -> ScratchFile {
        ScratchFile { scratch: self.clone(), extents: Vec::new() }
    }
}

/// The bytes `start..end` of a file, which lie at `stored_at` in the scratch file.
struct Extent {
    start: u64,
    end: u64,
    stored_at: u64,
}

pub struct ScratchFile {
    scratch: Scratch,
    extents: Vec<Extent>,
}

impl ScratchFile {
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = self.scratch.0.lock();
        let stored_at = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        let start = self.size();
        self.extents.push(Extent { start, end: start + bytes.len() as u64, stored_at });
        Ok(())
    }
}

impl Source for ScratchFile {
    fn size(&self) -> u64 {
        self.extents.last().map_or(0, |extent| extent.end)
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let end = offset + length as u64;
        let first = self.extents.partition_point(|extent| extent.end <= offset);
        let mut file = self.scratch.0.lock();
        let mut bytes = Vec::with_capacity(length);
        for extent in self.extents[first..].iter().take_while(|extent| extent.start < end) {
            let from = offset.max(extent.start);
            let count = (end.min(extent.end) - from) as usize;
            bytes.extend(read_at(&mut file, extent.stored_at + (from - extent.start), count)?);
        }
        Ok(bytes)
    }
}
