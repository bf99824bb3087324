//! The fonts, fills and colours of an XLS workbook.

use super::cells::position;
use super::records::{BEGIN, END, Records};
use crate::container::Bytes;
use crate::sheet::{CellStyles, Font, Palette, Recoloured};
use satchel_document::{Paint, Style, SymbolFont};
use satchel_io::Result;

pub const FONT: u16 = 0x31;
pub const PALETTE: u16 = 0x92;
pub const STYLE: u16 = 0xe0;
const BACKGROUND: u16 = 0xe9;
const CONDITIONAL_FORMAT: u16 = 0x1b0;
const TABLES: [u16; 2] = [0x872, 0x878];
const NEWER_CONDITIONAL_FORMAT: u16 = 0x879;
const PIVOT_TABLE: u16 = 0xb0;
const STRUCK: u16 = 8;
/// No font has this number.
const SKIPPED_FONT: usize = 4;

/// Fonts and styles as they are stored, since the palette follows them.
#[derive(Default)]
pub struct Looks {
    /// Each with the number of its colour.
    fonts: Vec<(Font, u16)>,
    /// The numbers of each one's font and format, and its pattern and that one's colour.
    styles: Vec<[u16; 4]>,
    palette: Palette,
}

impl Looks {
    pub fn read(&mut self, kind: u16, records: &Records) -> Result<()> {
        let (data, is_old) = (&records.data, records.code_page.is_some());
        match kind {
            FONT => {
                let style = Style::PLAIN
                    .with(Style::STRIKE, data.u16_at(2) & STRUCK != 0)
                    .with(Style::SUPERSCRIPT, data.u16_at(8) == 1)
                    .with(Style::SUBSCRIPT, data.u16_at(8) == 2);
                let symbols = SymbolFont::named(&records.string(&mut 14, 1));
                self.fonts.extend((self.fonts.len() == SKIPPED_FONT).then(<(Font, u16)>::default));
                self.fonts.push((Font { style, symbols, ..Font::default() }, data.u16_at(4)));
            }
            STYLE => {
                let (pattern, colour) = match is_old {
                    true => (data.u16_at(10) & 0x3f, data.u16_at(8)),
                    false => (data.u16_at(16) >> 10, data.u16_at(18)),
                };
                self.styles.push([data.u16_at(0), data.u16_at(2), pattern, colour & 0x7f]);
            }
            _ => data
                .tail(2)
                .chunks_exact(4)
                .for_each(|it| self.palette.add(Paint::rgb(it.array(0)))),
        }
        records.meter.count_entry(0)
    }

    pub fn font(&self, number: u16) -> Font {
        let known = self.fonts.get(usize::from(number));
        known.map_or_else(Font::default, |(font, colour)| Font {
            colour: self.palette.get((*colour).into()),
            ..*font
        })
    }

    pub fn define(&self, styles: &mut CellStyles, records: &Records) -> Result<()> {
        self.styles.iter().try_for_each(|&[font, format, pattern, colour]| {
            let fill = match pattern {
                0 => Paint::Unset,
                1 => self.palette.get(colour.into()),
                _ => Paint::Unknown,
            };
            styles.add_style(format.into(), self.font(font), fill, records.meter)
        })
    }
}

/// Those of the sheet that starts at `offset`.
pub fn recoloured(records: &mut Records, offset: u32) -> Result<Recoloured> {
    let (mut recoloured, mut depth) = (Recoloured::default(), 0u32);
    records.seek(offset)?;
    loop {
        let kind = records.next()?;
        let range = |at| {
            Some((position(&records.data, at, at + 4), position(&records.data, at + 2, at + 6)))
        };
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => return Ok(recoloured),
            END => depth -= 1,
            CONDITIONAL_FORMAT => recoloured.add(range(4)),
            NEWER_CONDITIONAL_FORMAT => recoloured.add(range(16)),
            BACKGROUND | PIVOT_TABLE => recoloured.add(None),
            _ if TABLES.contains(&kind) => recoloured.add(None),
            _ => {}
        }
    }
}
