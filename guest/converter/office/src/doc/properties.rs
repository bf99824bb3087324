//! The properties of a DOC file's characters and paragraphs. They are stored as lists of changes to
//! a style, in pages of the main stream.

use super::codes::*;
use super::colours;
use super::file::{File, Structure};
use super::index::Index;
use crate::container::Bytes;
use crate::flow::{Emphasis, Ink, role_of_outline_level};
use satchel_document::{Paint, Role, Style};
use std::ops::Range;

const PAGE_BYTES: usize = 512;
/// A page starts with an index. Each slot's first byte says where in the page its changes are.
const CHARACTER_SLOT_BYTES: usize = 1;
const PARAGRAPH_SLOT_BYTES: usize = 13;
const PAGE_NUMBER_MASK: usize = 0x3f_ffff;

#[derive(Clone, Copy, Default)]
pub struct Character {
    pub style: Style,
    pub ink: Ink,
    pub font: Option<u16>,
    /// Who inserted it and who deleted it, among the authors of changes.
    pub authors: [u16; 2],
    /// An offset in the data stream, or the number of an embedded object.
    pub data: Option<usize>,
    pub is_form_data: bool,
    pub is_object: bool,
    /// A font and a character in it.
    pub symbol: Option<(u16, u16)>,
}

#[derive(Clone, Default)]
pub struct Paragraph {
    /// What its style gives its characters.
    pub character: Character,
    pub background: Paint,
    /// Whether the row that it ends has shading.
    pub has_shaded_cells: bool,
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
    pub fn at(
        file: &File,
        styles: &[Paragraph],
        paragraph: &Paragraph,
        offset: usize,
    ) -> (Range<usize>, Self) {
        // Bold or italic from a paragraph's style is decoration, and not emphasis.
        let style = paragraph.character.style & (Style::STRIKE | Style::HIDDEN);
        let mut character = Self { style, ..paragraph.character };
        let Some((range, entry)) =
            entry(file, Structure::CharacterPages, CHARACTER_SLOT_BYTES, offset)
        else {
            return (offset..offset + 1, character);
        };
        let own = entry.slice(1, entry.u8_at(0).into());
        let number = changes(own).find(|(code, _)| *code == CHARACTER_STYLE);
        if let Some(named) = number.and_then(|(_, it)| styles.get(usize::from(it.u16_at(0)))) {
            character.style = character.style | named.character.style;
            character.ink = named.character.ink.or(character.ink);
            character.font = named.character.font.or(character.font);
        }
        character.apply(own);
        (range, character)
    }

    pub fn apply(&mut self, bytes: &[u8]) {
        for (code, value) in changes(bytes) {
            let byte = value.u8_at(0);
            let mut switch = |mark: Style| {
                // With the top bit set, it is as the style has it, or the opposite.
                let is_inherited = byte & 0x80 != 0 && self.style.has(mark);
                self.style = self.style.with(mark, (byte & 1 == 1) != is_inherited);
            };
            match code {
                BOLD => switch(Style::BOLD),
                ITALIC => switch(Style::ITALIC),
                STRIKE => switch(Style::STRIKE),
                DOUBLE_STRIKE if byte & 1 == 1 => self.style = self.style | Style::STRIKE,
                HIDDEN => switch(Style::HIDDEN),
                INSERTED => switch(Style::INSERTED),
                DELETED => switch(Style::DELETED),
                SCRIPT => {
                    self.style = self.style.with(Style::SUPERSCRIPT, byte == 1);
                    self.style = self.style.with(Style::SUBSCRIPT, byte == 2);
                }
                OFFSET => {
                    self.style =
                        self.style | Emphasis::of_offset(value.u16_at(0).cast_signed().into());
                }
                INSERTED_BY => self.authors[0] = value.u16_at(0),
                DELETED_BY => self.authors[1] = value.u16_at(0),
                NUMBERED_COLOUR => self.ink.colour = colours::numbered(byte),
                COLOUR => self.ink.colour = colours::exact(value),
                HIGHLIGHT => self.ink.highlight = colours::numbered(byte),
                NUMBERED_SHADING => self.ink.shading = colours::numbered_shading(value),
                SHADING => self.ink.shading = colours::shading(value),
                OUTLINE | SHADOW | IMPRINT | EMBOSS => self.ink.has_effect |= byte & 1 == 1,
                FONT => self.font = Some(value.u16_at(0)),
                FORM_DATA => self.is_form_data = byte & 1 == 1,
                OBJECT => self.is_object = byte & 1 == 1,
                PICTURE => self.data = Some(value.size_at(0)),
                SYMBOL => self.symbol = Some((value.u16_at(0), value.u16_at(2))),
                _ => {}
            }
        }
    }
}

impl Paragraph {
    /// The properties of the paragraph whose mark is at an offset of the main stream.
    /// It comes with the offsets of its text.
    pub fn at(file: &File, styles: &[Self], offset: usize) -> (Range<usize>, Self) {
        let (range, entry) = entry(file, Structure::ParagraphPages, PARAGRAPH_SLOT_BYTES, offset)
            .unwrap_or_default();
        // The length counts pairs of bytes, and has two forms.
        let entry = match entry.u8_at(0) {
            0 => entry.slice(2, 2 * usize::from(entry.u8_at(1))),
            words => entry.slice(1, 2 * usize::from(words) - 1),
        };
        let mut paragraph = styles.get(usize::from(entry.u16_at(0))).cloned().unwrap_or_default();
        paragraph.apply(entry.tail(2));
        (range, paragraph)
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
                NUMBERED_BACKGROUND => self.background = colours::numbered_shading(value),
                BACKGROUND => self.background = colours::shading(value),
                NUMBERED_CELL_BACKGROUNDS => {
                    let mut cells = value.chunks(2).map(colours::numbered_shading);
                    self.has_shaded_cells |= cells.any(Paint::is_tinted);
                }
                _ if CELL_BACKGROUNDS.contains(&code) => {
                    let mut cells = value.chunks(colours::SHADING_BYTES).map(colours::shading);
                    self.has_shaded_cells |= cells.any(Paint::is_tinted);
                }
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
    let number = file.index(pages, 4).find(offset)?.1.size_at(0) & PAGE_NUMBER_MASK;
    let page = file.main.slice(number * PAGE_BYTES, PAGE_BYTES);
    let slot_count = page.u8_at(PAGE_BYTES - 1).into();
    let (range, slot) = Index::with_count(page, slot_count, slot_bytes).find(offset)?;
    let start = 2 * usize::from(slot.u8_at(0));
    Some((range, if start == 0 { &[] } else { page.tail(start) }))
}
