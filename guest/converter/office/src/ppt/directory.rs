//! Finds the current version of each record. PowerPoint appends its edits to the file.

use crate::container::{Bytes, Cursor, Ole, OleStream};
use crate::locked::Keystream;
use crate::meter::Meter;
use crate::office_art::{self, HEADER_BYTES, Record};
use crate::unsupported;
use satchel_io::{Error, Options, Result};
use std::collections::HashMap;

const EDIT: u16 = 4085;

pub struct Directory<'a> {
    stream: OleStream<'a>,
    offsets: HashMap<u32, usize>,
    document_id: Option<u32>,
    /// Each record is encrypted with the key of its id.
    pub keys: Option<Keystream>,
}

impl<'a> Directory<'a> {
    pub fn read(ole: &mut Ole<'a>, options: &Options, meter: &Meter) -> Result<Self> {
        if ole.file.exists("Header") && !ole.file.exists("Current User") {
            return Err(unsupported::refusal("a presentation of PowerPoint 95", "PPTX or PDF"));
        }
        let user = ole.require("Current User")?.read(0, 20)?;
        let stream = ole.require("PowerPoint Document")?;
        let mut directory = Self { stream, offsets: HashMap::new(), document_id: None, keys: None };
        // The record of the current user leads to the last edit, and each edit to the one before.
        let mut next = Some(user.size_at(16));
        let mut encryption_id = None;
        while let Some(offset) = next {
            let bytes = office_art::load(&mut directory.stream, offset)?;
            let Record { kind: EDIT, body: edit, .. } = Record::new(&bytes) else {
                return Err(match ole.file.exists("Header") {
                    true => unsupported::refusal("a presentation of PowerPoint 95", "PPTX or PDF"),
                    false => Error::corrupt("The presentation's list of its records is damaged."),
                });
            };
            let previous_edit = edit.size_at(8);
            let offsets = edit.size_at(12);
            directory.document_id.get_or_insert(edit.u32_at(16));
            encryption_id.get_or_insert(edit.u32_at(28));
            directory.add(offsets, meter)?;
            next = Some(previous_edit).filter(|earlier| (1..offset).contains(earlier));
        }
        if let Some(id) = encryption_id.filter(|id| directory.offsets.contains_key(id) && *id != 0)
        {
            directory.keys =
                Some(Keystream::open(Record::new(&directory.load(id)?).body, options)?);
        }
        Ok(directory)
    }

    pub fn document(&mut self) -> Result<Vec<u8>> {
        self.load(self.document_id.unwrap_or(0))
    }

    pub fn load(&mut self, id: u32) -> Result<Vec<u8>> {
        let offset = self.offsets.get(&id).ok_or_else(|| Error::corrupt("A record is missing."))?;
        let Some(keys) = &self.keys else { return office_art::load(&mut self.stream, *offset) };
        let mut header = self.stream.read(*offset, HEADER_BYTES)?;
        keys.block(id).apply(&mut header);
        let mut bytes =
            self.stream.read(*offset, header.size_at(4).saturating_add(HEADER_BYTES))?;
        keys.block(id).apply(&mut bytes);
        Ok(bytes)
    }

    /// Adds the offsets of one edit, where no later edit has set them.
    fn add(&mut self, offset: usize, meter: &Meter) -> Result<()> {
        let bytes = office_art::load(&mut self.stream, offset)?;
        let mut fields = Cursor(Record::new(&bytes).body);
        while !fields.0.is_empty() {
            // A first id in the low 20 bits and a count in the others, then an offset for each.
            let run = fields.u32();
            let (first_id, count) = (run & 0xf_ffff, run as usize >> 20);
            for id in (first_id..).take(count) {
                meter.count_entry(0)?;
                self.offsets.entry(id).or_insert(fields.u32() as usize);
            }
        }
        Ok(())
    }
}
