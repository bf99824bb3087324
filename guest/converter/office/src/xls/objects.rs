//! What lies on top of an XLS sheet's cells: notes, text boxes, check boxes, pictures and files.

use super::cells::position;
use super::records::Records;
use crate::container::{Bytes, Cursor, Ole};
use crate::flow::Flow;
use crate::meter::Meter;
use crate::office_art::{DRAWING, GROUP, HEADER_BYTES, Record, SHAPE};
use crate::sheet::{self, Sheet, cell_under};
use satchel_document::{Position, Role, check_box};
use satchel_io::Result;
use std::collections::BTreeMap;

const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const SHAPES: u16 = 0xec;
const OBJECT_TEXT: u16 = 0x1b6;
const ANCHOR: u16 = 0xf010;

/// The parts of an object.
const FILE_FLAGS: u16 = 0x08;
const FILE: u16 = 0x09;
const CHECK_BOX: u16 = 0x12;
const LIST: u16 = 0x13;
/// An object with one of these flags is a link or a control, and has no storage.
const NOT_STORED: u16 = 0x32;
/// An anchor divides a column and a row into so many parts.
const COLUMN_PARTS: f64 = 1024.0;
const ROW_PARTS: f64 = 256.0;

#[derive(Default)]
pub struct Objects {
    /// The id of the object that the next text belongs to.
    current: u16,
    texts: BTreeMap<u16, String>,
    /// Each note's cell, author and object.
    notes: Vec<(Position, String, u16)>,
    /// Indices among the workbook's pictures.
    pictures: Vec<usize>,
    /// The cell under the last shape, whose object comes next.
    anchor: Position,
    /// Each check box's cell, object, and whether it is checked.
    check_boxes: Vec<(Position, u16, bool)>,
    /// The numbers of the storages that hold embedded files.
    files: Vec<u32>,
}

impl Objects {
    pub fn read(&mut self, kind: u16, records: &Records) -> Result<()> {
        let data = &records.data;
        match (kind, records.continuations.first()) {
            (OBJECT, _) => self.read_object(data, records.meter)?,
            (OBJECT_TEXT, Some(&start)) => {
                let count = data.u16_at(10).into();
                let text = records.characters(&mut (start + 1), count, data.u8_at(start));
                records.meter.count_entry(text.len())?;
                self.texts.insert(self.current, text);
            }
            (NOTE, _) => {
                records.meter.count_entry(data.len())?;
                self.notes.push((position(data, 0, 2), records.string(&mut 8, 2), data.u16_at(6)));
            }
            (SHAPES, _) => self.read_shapes(data, records.meter)?,
            _ => {}
        }
        Ok(())
    }

    fn read_object(&mut self, data: &[u8], meter: &Meter) -> Result<()> {
        let (mut fields, mut flags) = (Cursor(data), 0);
        self.current = data.u16_at(6);
        while !fields.0.is_empty() {
            let (kind, length) = (fields.u16(), fields.u16());
            let part = fields.take(length.into());
            match kind {
                FILE_FLAGS => flags = part.u16_at(0),
                FILE if flags & NOT_STORED == 0 => {
                    self.files.push(part.u32_at(2 + usize::from(part.u16_at(0))));
                }
                CHECK_BOX => {
                    self.check_boxes.push((self.anchor, self.current, part.u16_at(0) == 1))
                }
                // Its length is not the one that it states.
                LIST => break,
                _ => continue,
            }
            meter.count_entry(0)?;
        }
        Ok(())
    }

    pub fn place_controls(&mut self, sheet: &mut Sheet, meter: &Meter) -> Result<()> {
        self.check_boxes.iter().try_for_each(|(at, object, is_checked)| {
            let label = self.texts.remove(object).unwrap_or_default();
            sheet.control(*at, &format!("{} {label}", check_box(*is_checked)), meter)
        })
    }

    /// Reads one piece of the sheet's drawing. A container may go on in later pieces, so it is
    /// stepped into, and not skipped by its length.
    fn read_shapes(&mut self, mut rest: &[u8], meter: &Meter) -> Result<()> {
        while !rest.is_empty() {
            let record = Record::new(rest);
            if let Some(index) = (record.kind == SHAPE).then(|| record.picture_index()).flatten() {
                meter.count_entry(0)?;
                self.pictures.push(index);
            }
            if let Some(anchor) =
                record.children().find(|it| record.kind == SHAPE && it.kind == ANCHOR)
            {
                // Each edge is a column or a row, and so many parts of it.
                let edge = |at, parts: f64| {
                    f64::from(anchor.body.u16_at(at))
                        + f64::from(anchor.body.u16_at(at + 2)) / parts
                };
                self.anchor =
                    cell_under(edge(2, COLUMN_PARTS), edge(6, ROW_PARTS), edge(14, ROW_PARTS));
            }
            let is_entered = matches!(record.kind, DRAWING | GROUP);
            rest = rest.tail(HEADER_BYTES + if is_entered { 0 } else { record.body.len() });
        }
        Ok(())
    }

    /// `entries` are the workbook's pictures.
    pub fn write(
        mut self,
        entries: &[Record],
        ole: &mut Ole,
        meter: &Meter,
        flow: &mut Flow,
    ) -> Result<()> {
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
        for storage in self.files.iter().map(|number| format!("/MBD{number:08X}")) {
            flow.embed(&storage, |flow| flow.store_storage(&mut ole.file, &storage, meter))?;
        }
        Ok(())
    }
}
