//! The properties of a DOC file's characters and paragraphs.

use super::file::{File, Index, Structure};
use crate::container::{Bytes, Cursor};
use crate::flow::role_of_outline_level;
use satchel_document::{Role, Style};
use std::ops::Range;

const PAGE_BYTES: usize = 512;

const DELETED: u16 = 0x0800;
const FORM_DATA: u16 = 0x0806;
const BOLD: u16 = 0x0835;
const ITALIC: u16 = 0x0836;
const STRIKE: u16 = 0x0837;
const HIDDEN: u16 = 0x083c;
const SCRIPT: u16 = 0x2a48;
const PICTURE: u16 = 0x6a03;
const SYMBOL: u16 = 0x6a09;

const IN_TABLE: u16 = 0x2416;
const ROW_END: u16 = 0x2417;
const INNER_CELL_END: u16 = 0x244b;
const INNER_ROW_END: u16 = 0x244c;
const LIST_DEPTH: u16 = 0x260a;
const OUTLINE_LEVEL: u16 = 0x2640;
const LIST: u16 = 0x460b;
const STORED_APART: u16 = 0x6646;
const TABLE_DEPTH: u16 = 0x6649;
const ROW_DEFINITION: u16 = 0xd608;

#[derive(Clone, Copy, Default)]
pub struct Character {
    pub style: Style,
    pub is_left_out: bool,
    /// An offset in the data stream.
    pub picture: Option<usize>,
    /// A font and a character in it.
    pub symbol: Option<(u16, u16)>,
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub role: Role,
    pub list: u16,
    pub list_depth: u8,
    pub table_depth: usize,
    pub ends_inner_cell: bool,
    pub ends_row: bool,
    pub cell_edges: Vec<i32>,
    /// The offset in the data stream of changes too long for their page.
    pub stored_apart: Option<usize>,
}

impl Character {
    /// The properties at an offset of the main stream, and the offsets for which they hold.
    pub fn at(file: &File, offset: usize) -> (Range<usize>, Self) {
        let Some((range, entry)) = entry(file, Structure::CharacterPages, 1, offset) else {
            return (offset..offset + 1, Self::default());
        };
        let (mut character, mut is_form_data) = (Self::default(), false);
        for (code, value) in changes(entry.slice(1, entry.u8_at(0).into())) {
            // 0x81 means the opposite of the style, which is mostly plain.
            let (is_on, style) = (value.u8_at(0) & 1 == 1, &mut character.style);
            match code {
                BOLD => *style = style.with(Style::BOLD, is_on),
                ITALIC => *style = style.with(Style::ITALIC, is_on),
                STRIKE => *style = style.with(Style::STRIKE, is_on),
                SCRIPT => {
                    *style =
                        style.with(Style::SUPERSCRIPT, is_on).with(Style::SUBSCRIPT, value == [2]);
                }
                DELETED | HIDDEN => character.is_left_out |= is_on,
                FORM_DATA => is_form_data = is_on,
                PICTURE => character.picture = Some(value.size_at(0)),
                SYMBOL => character.symbol = Some((value.u16_at(0), value.u16_at(2))),
                _ => {}
            }
        }
        character.picture.take_if(|_| is_form_data);
        (range, character)
    }
}

impl Paragraph {
    /// The properties of the paragraph whose mark is at an offset of the main stream.
    pub fn at(file: &File, styles: &[Self], offset: usize) -> Self {
        let entry = entry(file, Structure::ParagraphPages, 13, offset).unwrap_or_default().1;
        let entry = match entry.u8_at(0) {
            0 => entry.slice(2, 2 * usize::from(entry.u8_at(1))),
            words => entry.slice(1, 2 * usize::from(words) - 1),
        };
        let mut paragraph = styles.get(usize::from(entry.u16_at(0))).cloned().unwrap_or_default();
        paragraph.apply(entry.tail(2));
        paragraph
    }

    pub fn apply(&mut self, bytes: &[u8]) {
        for (code, value) in changes(bytes) {
            let byte = value.u8_at(0);
            match code {
                IN_TABLE => self.table_depth = self.table_depth.max(usize::from(byte != 0)),
                TABLE_DEPTH => self.table_depth = value.size_at(0),
                ROW_END | INNER_ROW_END => self.ends_row |= byte != 0,
                INNER_CELL_END => self.ends_inner_cell = byte != 0,
                LIST => self.list = value.u16_at(0),
                LIST_DEPTH => self.list_depth = byte,
                OUTLINE_LEVEL if byte < 9 => self.role = role_of_outline_level(byte),
                STORED_APART => self.stored_apart = Some(value.size_at(0)),
                ROW_DEFINITION => {
                    let edges = value.tail(3).chunks_exact(2).take(byte.into());
                    self.cell_edges =
                        edges.map(|edge| edge.u16_at(0).cast_signed().into()).collect();
                }
                _ => {}
            }
        }
    }
}

/// The range of offsets around `offset` that share an entry, and its page from that entry on.
fn entry(
    file: &File,
    pages: Structure,
    slot_bytes: usize,
    offset: usize,
) -> Option<(Range<usize>, &[u8])> {
    let number = file.index(pages, 4).find(offset)?.1.size_at(0) & 0x3f_ffff;
    let page = file.main.slice(number * PAGE_BYTES, PAGE_BYTES);
    let (range, slot) =
        Index::with_count(page, page.u8_at(PAGE_BYTES - 1).into(), slot_bytes).find(offset)?;
    Some((range, if slot.u8_at(0) == 0 { &[] } else { page.tail(2 * usize::from(slot.u8_at(0))) }))
}

/// Each change's code and value. The code's top bits give the value's size.
fn changes(bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut fields = Cursor(bytes);
    std::iter::from_fn(move || {
        let code = (fields.0.len() > 2).then(|| fields.u16())?;
        let size = match code >> 13 {
            0 | 1 => 1,
            3 => 4,
            6 if code == ROW_DEFINITION => fields.u16().saturating_sub(1).into(),
            6 => fields.u8().into(),
            7 => 3,
            _ => 2,
        };
        Some((code, fields.take(size)))
    })
}
