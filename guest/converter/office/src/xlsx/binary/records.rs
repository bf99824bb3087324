//! The records of a binary part, each a kind, a length and so many bytes.

use crate::container::{Cursor, Package, Part};
use crate::meter::Meter;
use satchel_document::Position;
use satchel_io::Result;
use std::io::{BufRead, Read};

pub struct Records<'a> {
    part: Part<'a>,
    meter: &'a Meter<'a>,
    data: Vec<u8>,
}

impl<'a> Records<'a> {
    pub fn open(package: &'a Package<'a>, path: &str) -> Result<Self> {
        Ok(Self { part: package.part(path)?, meter: &package.meter, data: Vec::new() })
    }

    pub fn next(&mut self) -> Result<Option<(u32, Cursor<'_>)>> {
        if self.part.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let (kind, length) = (self.varint(2)?, self.varint(4)?);
        self.meter.check_size(length.into())?;
        self.data.resize(length as usize, 0);
        self.part.read_exact(&mut self.data)?;
        Ok(Some((kind, Cursor(&self.data))))
    }

    /// A number of seven bits a byte.
    fn varint(&mut self, max_bytes: u32) -> Result<u32> {
        let (mut number, mut byte) = (0, [0x80]);
        for index in 0..max_bytes {
            if byte[0] & 0x80 != 0 {
                self.part.read_exact(&mut byte)?;
                number |= u32::from(byte[0] & 0x7f) << (7 * index);
            }
        }
        Ok(number)
    }
}

pub fn string(fields: &mut Cursor) -> String {
    match fields.u32() {
        u32::MAX => String::new(),
        count => fields.utf16(count as usize),
    }
}

/// The corners of a range.
pub fn range(fields: &mut Cursor) -> (Position, Position) {
    let [top, bottom, left, right] = std::array::from_fn(|_| fields.u32());
    (Position { row: top, column: left }, Position { row: bottom, column: right })
}
