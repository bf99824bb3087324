//! The OLE container of Office 97-2003 files.

use crate::locked::Keystream;
use crate::meter::Meter;
use crate::unsupported;
use satchel_io::{BlockCache, Error, Result, SourceReader};
use std::io::{Read, Seek, SeekFrom};

pub const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const SECTOR_BYTES: u64 = 512;
/// Word changes its key this often.
const KEY_BLOCK_BYTES: usize = 512;

pub struct Ole<'a> {
    pub file: cfb::CompoundFile<SourceReader<'a>>,
    /// Decrypts the streams of a Word document that are opened from here on.
    pub keys: Option<Keystream>,
    meter: &'a Meter<'a>,
}

impl<'a> Ole<'a> {
    pub fn open(cache: &'a BlockCache<'a>, meter: &'a Meter<'a>) -> Result<Self> {
        let head = cache.read(0, SIGNATURE.len())?;
        if head != SIGNATURE {
            return Err(unsupported::by_signature(&head));
        }
        Ok(Self { file: cfb::CompoundFile::open(cache.reader(0))?, keys: None, meter })
    }

    pub fn stream(&mut self, name: &str) -> Option<OleStream<'a>> {
        Some(OleStream {
            reader: self.file.open_stream(name).ok()?,
            keys: self.keys.clone(),
            meter: self.meter,
        })
    }

    pub fn require(&mut self, name: &str) -> Result<OleStream<'a>> {
        self.stream(name).ok_or_else(|| Error::corrupt(format!("The file has no {name} stream.")))
    }
}

pub struct OleStream<'a> {
    pub reader: cfb::Stream<SourceReader<'a>>,
    keys: Option<Keystream>,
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
        self.keys.iter_mut().for_each(|keys| keys.apply(KEY_BLOCK_BYTES, offset, &mut bytes));
        Ok(bytes)
    }

    /// A jump may walk the stream's whole chain of sectors, and is charged for that.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.meter.budget.spend(self.reader.len() / SECTOR_BYTES)?;
        self.reader.seek(SeekFrom::Start(offset))?;
        Ok(())
    }
}
