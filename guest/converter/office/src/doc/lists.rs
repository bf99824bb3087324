//! The list definitions of a DOC file.

use super::file::{File, Structure};
use crate::container::{Bytes, Cursor};
use crate::flow::{Instance, Level, Levels, Numbering};
use crate::meter::Meter;
use satchel_document::Numeral;
use satchel_io::Result;

const DEFINITION_BYTES: usize = 28;
const LEVEL_BYTES: usize = 28;
const INSTANCE_BYTES: usize = 16;
const RESTARTS: u32 = 0x10;
const REDEFINES: u32 = 0x20;

pub fn read(file: &File, meter: &Meter) -> Result<Numbering> {
    let mut numbering = Numbering::default();
    let mut fields = Cursor(file.structure_onwards(Structure::Lists));
    let count = usize::from(fields.u16());
    for definition in fields.take(count * DEFINITION_BYTES).chunks_exact(DEFINITION_BYTES) {
        let mut levels = Levels::default();
        let has_one_level = definition.u8_at(26) & 1 == 1;
        for level in &mut levels[..if has_one_level { 1 } else { 9 }] {
            *level = read_level(&mut fields, meter)?;
        }
        numbering.define(definition.u32_at(0), levels, meter)?;
    }
    let mut fields = Cursor(file.structure(Structure::ListInstances));
    let length = (fields.u32() as usize).saturating_mul(INSTANCE_BYTES);
    for (id, entry) in (1..).zip(fields.take(length).chunks_exact(INSTANCE_BYTES)) {
        let mut instance = Instance { definition: entry.u32_at(0), ..Instance::default() };
        fields.take(4);
        let overridden_levels = entry.u8_at(12);
        for _ in 0..overridden_levels {
            let (mut start, flags) = (fields.u32(), fields.u32());
            let depth = (flags as usize & 0xf).min(8);
            if flags & REDEFINES != 0 {
                let level = read_level(&mut fields, meter)?;
                start = level.start;
                instance.changes.push((depth, level));
            }
            instance.restarts[depth] = (flags & RESTARTS != 0).then_some(start);
        }
        numbering.instantiate(id, instance, meter)?;
    }
    Ok(numbering)
}

fn read_level(fields: &mut Cursor, meter: &Meter) -> Result<Level> {
    let header = fields.take(LEVEL_BYTES);
    // Skips the properties of the label and of the paragraph.
    fields.take(usize::from(header.u8_at(24)) + usize::from(header.u8_at(25)));
    let (length, mut pattern) = (fields.u16().into(), String::new());
    for character in fields.utf16(length).chars() {
        match character {
            // A character below 9 stands for the counter of that level.
            '\0'..='\x08' => pattern.extend(['%', char::from(b'1' + character as u8)]),
            _ => pattern.push(character),
        }
    }
    let numeral = match header.u8_at(4) {
        1 => Numeral::UpperRoman,
        2 => Numeral::LowerRoman,
        3 => Numeral::UpperLetter,
        4 => Numeral::LowerLetter,
        5 => Numeral::Ordinal,
        18 => Numeral::Circled,
        22 => Numeral::TwoDigits,
        23 => Numeral::Bullet,
        11 | 37 | 39 => Numeral::Han,
        255 => Numeral::Hidden,
        _ => Numeral::Decimal,
    };
    meter.count_entry(pattern.len())?;
    Ok(Level { numeral, start: header.u32_at(0), pattern, is_legal: header.u8_at(5) & 4 != 0 })
}
