//! The changes that a DOC file makes to properties, which its specification calls SPRMs.

use crate::container::Cursor;

// Of characters.
pub const DELETED: u16 = 0x0800;
pub const INSERTED: u16 = 0x0801;
pub const FORM_DATA: u16 = 0x0806;
pub const BOLD: u16 = 0x0835;
pub const ITALIC: u16 = 0x0836;
pub const STRIKE: u16 = 0x0837;
pub const OBJECT: u16 = 0x080a;
pub const OUTLINE: u16 = 0x0838;
pub const SHADOW: u16 = 0x0839;
pub const HIDDEN: u16 = 0x083c;
pub const IMPRINT: u16 = 0x0854;
pub const EMBOSS: u16 = 0x0858;
pub const HIGHLIGHT: u16 = 0x2a0c;
pub const NUMBERED_COLOUR: u16 = 0x2a42;
pub const DOUBLE_STRIKE: u16 = 0x2a53;
pub const INSERTED_BY: u16 = 0x4804;
pub const OFFSET: u16 = 0x4845;
pub const DELETED_BY: u16 = 0x4863;
pub const NUMBERED_SHADING: u16 = 0x4866;
pub const CHARACTER_STYLE: u16 = 0x4a30;
pub const FONT: u16 = 0x4a4f;
pub const COLOUR: u16 = 0x6870;
pub const SHADING: u16 = 0xca71;
pub const SCRIPT: u16 = 0x2a48;
pub const PICTURE: u16 = 0x6a03;
pub const SYMBOL: u16 = 0x6a09;

// Of paragraphs and of the rows that they end.
pub const IN_TABLE: u16 = 0x2416;
pub const ROW_END: u16 = 0x2417;
pub const INNER_CELL_END: u16 = 0x244b;
pub const INNER_ROW_END: u16 = 0x244c;
pub const LIST_DEPTH: u16 = 0x260a;
pub const OUTLINE_LEVEL: u16 = 0x2640;
pub const LIST: u16 = 0x460b;
pub const STORED_APART: u16 = 0x6646;
pub const TABLE_DEPTH: u16 = 0x6649;
pub const ROW_DEFINITION: u16 = 0xd608;
pub const NUMBERED_BACKGROUND: u16 = 0x442d;
pub const BACKGROUND: u16 = 0xc64d;
pub const NUMBERED_CELL_BACKGROUNDS: u16 = 0xd609;
/// Of the first 22 cells, of the next, and so on.
pub const CELL_BACKGROUNDS: [u16; 3] = [0xd612, 0xd616, 0xd60c];
/// Each change's code and value. The code's top bits give the value's size.
pub fn changes(bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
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
