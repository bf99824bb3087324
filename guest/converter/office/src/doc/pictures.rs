//! The pictures of a DOC file: those in the line, and those that float.

use super::file::{File, Structure};
use crate::container::{Bytes, OleStream};
use crate::flow::{Flow, Picture};
use crate::meter::Meter;
use crate::office_art::{GROUP, HEADER_BYTES, PICTURE_ENTRY, Record, SHAPE_INFO, records};
use satchel_io::Result;
use std::collections::HashMap;

pub const ANCHOR_BYTES: usize = 26;
/// The kind of inline picture whose file name comes before its records.
const LINKED: u16 = 0x66;

/// The body's floating pictures.
pub struct Floating<'a> {
    file: &'a File,
    entries: Vec<Record<'a>>,
    /// An index into `entries` for each shape's id.
    by_shape: HashMap<u32, usize>,
}

impl<'a> Floating<'a> {
    pub fn read(file: &'a File, meter: &Meter) -> Result<Self> {
        let (group, mut by_shape) =
            (Record::new(file.structure(Structure::Drawings)), HashMap::new());
        for drawing in drawings(file) {
            for shape in drawing.child(GROUP).children() {
                if let Some(index) = shape.picture_index() {
                    meter.count_entry(0)?;
                    by_shape.insert(shape.child(SHAPE_INFO).body.u32_at(0), index);
                }
            }
        }
        Ok(Self { file, entries: group.picture_entries(), by_shape })
    }

    /// Stores the picture that is anchored at a position of the text, if any is.
    pub fn store(&self, at: usize, meter: &Meter, flow: &mut Flow) -> Result<Option<String>> {
        let anchor = self.file.index(Structure::ShapeAnchors, ANCHOR_BYTES).find(at);
        let anchor = anchor.filter(|(range, _)| range.start == at);
        let index = anchor.and_then(|(_, anchor)| self.by_shape.get(&anchor.u32_at(0)));
        let Some((index, entry)) = index.and_then(|index| Some((index, self.entries.get(*index)?)))
        else {
            return Ok(None);
        };
        let fetch = |offset| {
            let record = self.file.main.tail(offset);
            Ok(record.slice(0, record.size_at(4).saturating_add(HEADER_BYTES)).to_vec())
        };
        flow.store_bytes(&format!("floating {index}"), || entry.picture(meter, fetch))
    }
}

pub fn drawings(file: &File) -> impl Iterator<Item = Record<'_>> {
    let bytes = file.structure(Structure::Drawings);
    let mut rest = bytes.tail(HEADER_BYTES + Record::new(bytes).body.len());
    std::iter::from_fn(move || {
        // A byte before each drawing tells whether it is the body's or the headers'.
        let drawing = records(rest.tail(1)).next()?;
        rest = rest.tail(1 + HEADER_BYTES + drawing.body.len());
        Some(drawing)
    })
}

/// The picture at an offset of the data stream.
pub fn inline(data: &mut OleStream, offset: usize, meter: &Meter) -> Result<Option<Picture>> {
    let length = data.read(offset, 4)?.size_at(0);
    let bytes = data.read(offset, length)?;
    let mut rest = bytes.tail(bytes.u16_at(4).into());
    if bytes.u16_at(6) == LINKED {
        rest = rest.tail(1 + usize::from(rest.u8_at(0)));
    }
    let entry = records(rest).find(|record| record.kind == PICTURE_ENTRY);
    entry.map_or(Ok(None), |entry| entry.picture(meter, |_| Ok(Vec::new())))
}
