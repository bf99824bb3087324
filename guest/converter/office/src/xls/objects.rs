//! What lies on top of an XLS sheet's cells: notes, text boxes and pictures.

use super::cells::position;
use super::records::Records;
use crate::container::Bytes;
use crate::flow::Flow;
use crate::meter::Meter;
use crate::office_art::{DRAWING, GROUP, HEADER_BYTES, Record, SHAPE};
use crate::sheet::{self};
use satchel_document::{Position, Role};
use satchel_io::Result;
use std::collections::BTreeMap;

const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const SHAPES: u16 = 0xec;
const OBJECT_TEXT: u16 = 0x1b6;

#[derive(Default)]
pub struct Objects {
    /// The id of the object that the next text belongs to.
    current: u16,
    texts: BTreeMap<u16, String>,
    /// Each note's cell, author and object.
    notes: Vec<(Position, String, u16)>,
    /// Indices among the workbook's pictures.
    pictures: Vec<usize>,
}

impl Objects {
    pub fn read(&mut self, kind: u16, records: &Records) -> Result<()> {
        let data = &records.data;
        match (kind, records.joints.first()) {
            (OBJECT, _) => self.current = data.u16_at(6),
            (OBJECT_TEXT, Some(&start)) => {
                let count = data.u16_at(10).into();
                let text = records.characters(&mut (start + 1), count, data.u8_at(start));
                records.meter.index(text.len())?;
                self.texts.insert(self.current, text);
            }
            (NOTE, _) => {
                records.meter.index(data.len())?;
                self.notes.push((position(data, 0, 2), records.string(&mut 8, 2), data.u16_at(6)));
            }
            (SHAPES, _) => self.read_shapes(data, records.meter)?,
            _ => {}
        }
        Ok(())
    }

    /// The sheet's drawing comes in pieces, so its containers are entered, not measured.
    fn read_shapes(&mut self, mut rest: &[u8], meter: &Meter) -> Result<()> {
        while !rest.is_empty() {
            let record = Record::new(rest);
            if let Some(index) = (record.kind == SHAPE).then(|| record.picture_index()).flatten() {
                meter.index(0)?;
                self.pictures.push(index);
            }
            let is_entered = matches!(record.kind, DRAWING | GROUP);
            rest = rest.tail(HEADER_BYTES + if is_entered { 0 } else { record.body.len() });
        }
        Ok(())
    }

    /// `entries` are the workbook's pictures.
    pub fn write(mut self, entries: &[Record], meter: &Meter, flow: &mut Flow) -> Result<()> {
        for (at, author, object) in self.notes {
            sheet::comment(
                flow,
                at,
                author.trim(),
                &self.texts.remove(&object).unwrap_or_default(),
            )?;
        }
        for text in self.texts.values() {
            flow.paragraph(Role::Body, &text.as_str().into())?;
        }
        for index in self.pictures {
            let entry = entries.get(index).copied().unwrap_or_default();
            flow.write_picture(&index.to_string(), || entry.picture(meter, |_| Ok(Vec::new())))?;
        }
        Ok(())
    }
}
