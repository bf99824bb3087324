//! Finds the current version of each record. PowerPoint appends its edits to the file.

use crate::container::{Bytes, Cursor, Ole, OleStream, password_error};
use crate::meter::Meter;
use crate::office_art::{self, Record};
use satchel_io::{Error, Result};
use std::collections::HashMap;

const ENCRYPTED: u32 = 0xf3d1_c4df;
const EDIT: u16 = 4085;

pub struct Directory<'a> {
    stream: OleStream<'a>,
    offsets: HashMap<u32, usize>,
    document_id: Option<u32>,
}

impl<'a> Directory<'a> {
    pub fn read(ole: &mut Ole<'a>, meter: &Meter) -> Result<Self> {
        let user = ole.require("Current User")?.read(0, 20)?;
        if user.u32_at(12) == ENCRYPTED {
            return Err(password_error());
        }
        let stream = ole.require("PowerPoint Document")?;
        let mut directory = Self { stream, offsets: HashMap::new(), document_id: None };
        let mut next = Some(user.size_at(16));
        while let Some(offset) = next {
            let bytes = office_art::load(&mut directory.stream, offset)?;
            let Record { kind: EDIT, body: edit, .. } = Record::new(&bytes) else {
                return Err(Error::corrupt(
                    "The presentation is damaged, or older than PowerPoint 97.",
                ));
            };
            directory.document_id.get_or_insert(edit.u32_at(16));
            directory.add(edit.size_at(12), meter)?;
            next = Some(edit.size_at(8)).filter(|earlier| (1..offset).contains(earlier));
        }
        Ok(directory)
    }

    pub fn document(&mut self) -> Result<Vec<u8>> {
        self.load(self.document_id.unwrap_or(0))
    }

    pub fn load(&mut self, id: u32) -> Result<Vec<u8>> {
        let offset = self.offsets.get(&id).ok_or_else(|| Error::corrupt("A record is missing."))?;
        office_art::load(&mut self.stream, *offset)
    }

    /// Adds the offsets of one edit, where no later edit has set them.
    fn add(&mut self, offset: usize, meter: &Meter) -> Result<()> {
        let bytes = office_art::load(&mut self.stream, offset)?;
        let mut fields = Cursor(Record::new(&bytes).body);
        while !fields.0.is_empty() {
            let run = fields.u32();
            for id in (run & 0xf_ffff..).take(run as usize >> 20) {
                meter.index(0)?;
                self.offsets.entry(id).or_insert(fields.u32() as usize);
            }
        }
        Ok(())
    }
}
