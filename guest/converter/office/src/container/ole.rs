//! The OLE container of Office 97-2003 files.

use crate::meter::Meter;
use satchel_io::{BlockCache, Error, Result, SourceReader};
use std::io::{Read, Seek, SeekFrom};

const SECTOR_BYTES: u64 = 512;

pub struct Ole<'a> {
    pub file: cfb::CompoundFile<SourceReader<'a>>,
    meter: &'a Meter<'a>,
}

impl<'a> Ole<'a> {
    pub fn open(cache: &'a BlockCache<'a>, meter: &'a Meter<'a>) -> Result<Self> {
        let file = cfb::CompoundFile::open(cache.reader(0))?;
        if file.exists("EncryptedPackage") || file.exists("EncryptedSummary") {
            return Err(password_error());
        }
        Ok(Self { file, meter })
    }

    pub fn stream(&mut self, name: &str) -> Option<OleStream<'a>> {
        Some(OleStream { reader: self.file.open_stream(name).ok()?, meter: self.meter })
    }

    pub fn require(&mut self, name: &str) -> Result<OleStream<'a>> {
        self.stream(name).ok_or_else(|| Error::corrupt(format!("The file has no {name} stream.")))
    }
}

pub struct OleStream<'a> {
    pub reader: cfb::Stream<SourceReader<'a>>,
    meter: &'a Meter<'a>,
}

impl OleStream<'_> {
    /// Up to `length` bytes from `offset`.
    pub fn read(&mut self, offset: usize, length: usize) -> Result<Vec<u8>> {
        let length = self.reader.len().saturating_sub(offset as u64).min(length as u64);
        self.meter.budget.spend(1 + length / 4)?;
        self.meter.check_size(length)?;
        let mut bytes = vec![0; length as usize];
        if length > 0 {
            self.seek(offset as u64)?;
            self.reader.read_exact(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// A jump may walk the stream's whole chain of sectors, and is charged for that.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.meter.budget.spend(self.reader.len() / SECTOR_BYTES)?;
        self.reader.seek(SeekFrom::Start(offset))?;
        Ok(())
    }
}

pub fn password_error() -> Error {
    Error::encrypted("The file is protected by a password. Save a copy without one.")
}
