//! Reads a range of a DOC file's text into blocks.

use super::file::{File, Piece, Structure, strings};
use super::pictures::{self, Floating};
use super::properties::{Character, Paragraph};
use super::{colours, forms, lists, styles};
use crate::container::{Bytes, Ole, OleStream, utf16};
use crate::flow::{Fields, Flow, MarkedTables, Numbering, ParagraphEnd};
use crate::meter::Meter;
use satchel_document::{Role, Style, SymbolFont, Text};
use satchel_io::{Error, Result};
use std::collections::HashMap;
use std::ops::Range;

const PICTURE: u16 = 0x01;
const CELL_END: u16 = 0x07;
const SHAPE: u16 = 0x08;
const TAB: u16 = 0x09;
const LINE_BREAK: u16 = 0x0b;
const SECTION_END: u16 = 0x0c;
const PARAGRAPH_END: u16 = 0x0d;
const COLUMN_BREAK: u16 = 0x0e;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_SEPARATOR: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const FIXED_HYPHEN: u16 = 0x1e;

/// The work of looking up properties.
const LOOKUP_WORK: u64 = 40;
/// The characters below the space are marks, such as those above.
const FIRST_PRINTABLE: u16 = 0x20;

pub struct Reader<'a, 'o> {
    file: &'a File,
    ole: Ole<'o>,
    data: Option<OleStream<'o>>,
    meter: &'a Meter<'a>,
    /// The label of the note that is referred to at each position.
    labels: &'a HashMap<usize, &'a str>,
    pieces: Vec<Piece>,
    styles: Vec<Paragraph>,
    fonts: Vec<Option<SymbolFont>>,
    authors: Vec<String>,
    is_page_white: bool,
    /// The paragraph that was last looked up, with the offsets of its text.
    paragraph: (Range<usize>, Paragraph),
    numbering: Numbering,
    floating: Floating<'a>,
    fields: Fields,
    tables: MarkedTables,
    text: Text,
}

impl<'a, 'o> Reader<'a, 'o> {
    pub fn new(
        file: &'a File,
        mut ole: Ole<'o>,
        labels: &'a HashMap<usize, &'a str>,
        meter: &'a Meter<'a>,
    ) -> Result<Self> {
        let pieces = file.pieces(meter)?;
        let styles = styles::read(file);
        let numbering = lists::read(file, meter)?;
        let floating = Floating::read(file, meter)?;
        meter.count_entry(2 * file.structure(Structure::ChangeAuthors).len())?;
        Ok(Self {
            file,
            data: ole.stream("Data"),
            ole,
            fonts: file.fonts(),
            authors: strings(file.structure(Structure::ChangeAuthors)).collect(),
            is_page_white: colours::is_page_white(file),
            paragraph: Default::default(),
            meter,
            labels,
            pieces,
            styles,
            numbering,
            floating,
            fields: Fields::default(),
            tables: MarkedTables::default(),
            text: Text::default(),
        })
    }

    pub fn write(&mut self, range: Range<usize>, flow: &mut Flow) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            at += self.run(at..range.end, flow)?;
        }
        self.fields = Fields::default();
        flow.paragraph(Role::Body, &std::mem::take(&mut self.text))?;
        self.tables.set_depth(flow, 0)
    }

    /// Reads from the start of `range`: one mark, or a run of characters that have the same
    /// properties. Returns how many characters that was.
    fn run(&mut self, range: Range<usize>, flow: &mut Flow) -> Result<usize> {
        let missing = || Error::corrupt("A part of the document's text is missing.");
        let piece =
            self.pieces.get(self.pieces.partition_point(|piece| piece.text.end <= range.start));
        let piece = piece.filter(|piece| piece.text.contains(&range.start)).ok_or_else(missing)?;
        let (is_wide, width) = (piece.is_wide, 1 + usize::from(piece.is_wide));
        let offset =
            (range.start - piece.text.start).saturating_mul(width).saturating_add(piece.offset);
        let count = range.end.min(piece.text.end) - range.start;
        let bytes = self.file.main.slice(offset, count.saturating_mul(width));
        let unit = |bytes: &[u8]| if is_wide { bytes.u16_at(0) } else { bytes.u8_at(0).into() };
        let first = bytes.get(..width).map(unit).ok_or_else(missing)?;
        if !self.paragraph.0.contains(&offset) {
            self.paragraph = Paragraph::at(self.file, &self.styles, offset);
        }
        let (alike, character) = Character::at(self.file, &self.styles, &self.paragraph.1, offset);
        let units = bytes.slice(0, alike.end.saturating_sub(offset)).chunks_exact(width);
        let length = units.take_while(|bytes| unit(bytes) >= FIRST_PRINTABLE).count().max(1);
        self.meter.budget.spend(LOOKUP_WORK + length as u64)?;
        if let Some(label) = self.labels.get(&range.start) {
            if flow.keeps(character.style.with(Style::HIDDEN, false)) {
                self.text.push_note(label);
            }
            return flow.hold(label.len()).map(|()| 1);
        }
        match (first, character.symbol) {
            (..FIRST_PRINTABLE, _) => self.mark(first, range.start, character, flow)?,
            (_, Some((font, code))) => {
                let character = Character { font: Some(font), ..character };
                self.show(&String::from_iter(char::from_u32(code.into())), character, flow)?;
            }
            _ if is_wide => self.show(&utf16(&bytes[..2 * length]), character, flow)?,
            _ => self.show(
                &self.file.encoding.decode_without_bom_handling(&bytes[..length]).0,
                character,
                flow,
            )?,
        }
        Ok(length)
    }

    fn mark(&mut self, mark: u16, at: usize, character: Character, flow: &mut Flow) -> Result<()> {
        let is_in_text = !self.fields.is_in_instruction();
        match mark {
            PARAGRAPH_END | SECTION_END | CELL_END => {
                self.end_paragraph(mark, character.style, flow)?
            }
            FIELD_BEGIN => self.fields.begin(),
            FIELD_SEPARATOR => {
                self.fields.separate();
                self.embed(character, flow)?;
            }
            FIELD_END => self.fields.end(),
            TAB => self.show("\t", character, flow)?,
            LINE_BREAK | COLUMN_BREAK => self.show("\n", character, flow)?,
            FIXED_HYPHEN => self.show("-", character, flow)?,
            PICTURE if character.is_form_data => {
                if let (Some(offset), Some(data), true) =
                    (character.data, &mut self.data, self.fields.is_form())
                {
                    let value = forms::value(data, offset)?;
                    // The mark of a field's data is always hidden.
                    let style = character.style.with(Style::HIDDEN, false);
                    flow.push(&mut self.text, &value, style, None)?;
                }
            }
            PICTURE | SHAPE
                if is_in_text && flow.shows_picture(&mut self.text, character.style)? =>
            {
                let path = match (character.data, &mut self.data) {
                    _ if mark == SHAPE => self.floating.store(at, self.meter, flow)?,
                    (Some(offset), Some(data)) => flow.store_bytes(&offset.to_string(), || {
                        pictures::inline(data, offset, self.meter)
                    })?,
                    _ => None,
                };
                flow.show(&mut self.text, "", path.as_deref())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn embed(&mut self, character: Character, flow: &mut Flow) -> Result<()> {
        let is_shown = character.is_object && flow.shows_object(character.style);
        let Some(number) = character.data.filter(|_| is_shown) else { return Ok(()) };
        let storage = format!("/ObjectPool/_{number}");
        flow.embed(&storage, |flow| flow.store_storage(&mut self.ole.file, &storage, self.meter))
    }

    fn show(&mut self, words: &str, character: Character, flow: &mut Flow) -> Result<()> {
        if self.fields.is_in_instruction() {
            self.fields.add_instruction(words);
            return Ok(());
        }
        for (change, author) in [Style::INSERTED, Style::DELETED].into_iter().zip(character.authors)
        {
            if let Some(name) =
                self.authors.get(usize::from(author)).filter(|_| character.style.has(change))
            {
                flow.draft.note_author(name);
            }
        }
        let background = self.paragraph.1.background.or(flow.background);
        let is_invisible = character.ink.is_invisible(background, || self.is_on_white())?;
        let style = character.style | Style::PLAIN.with(Style::HIDDEN, is_invisible);
        let font = character.font.and_then(|font| *self.fonts.get(usize::from(font))?);
        let drawn = font.map(|font| font.draw_all(words));
        flow.push(&mut self.text, drawn.as_deref().unwrap_or(words), style, self.fields.link())
    }

    /// Whether nothing is painted behind the open paragraph. In a table this reads ahead, since the
    /// shading of cells is stored at the end of their row.
    fn is_on_white(&self) -> Result<bool> {
        let (mut range, mut paragraph) = self.paragraph.clone();
        while paragraph.table_depth == 1 && !paragraph.ends_row && !range.is_empty() {
            self.meter.budget.spend(LOOKUP_WORK)?;
            (range, paragraph) = Paragraph::at(self.file, &self.styles, range.end);
        }
        let is_bare_row = paragraph.ends_row
            && paragraph.table_depth == 1
            && !paragraph.has_shaded_cells
            && paragraph.stored_apart.is_none();
        Ok(self.is_page_white && (self.paragraph.1.table_depth == 0 || is_bare_row))
    }

    fn end_paragraph(&mut self, mark: u16, style: Style, flow: &mut Flow) -> Result<()> {
        let mut paragraph = self.paragraph.1.clone();
        if let (Some(offset), Some(data)) = (paragraph.stored_apart, &mut self.data) {
            let length = data.read(offset, 2)?.u16_at(0).into();
            paragraph.apply(&data.read(offset.saturating_add(2), length)?);
        }
        let ends_cell = mark == CELL_END || paragraph.ends_inner_cell;
        let end = flow.paragraph_end(&self.text, style);
        let is_joined = end == ParagraphEnd::Joined || self.fields.is_in_instruction();
        if is_joined && !ends_cell && !paragraph.ends_row {
            return Ok(());
        }
        self.tables.set_depth(flow, paragraph.table_depth)?;
        if paragraph.ends_row {
            return self.tables.end_row(flow, &paragraph.cell_edges);
        }
        let role = if end == ParagraphEnd::Uncounted {
            Role::Body
        } else {
            let label = self.numbering.next(paragraph.list.into(), paragraph.list_depth);
            paragraph.role.listed(paragraph.list_depth, label)
        };
        flow.paragraph(role, &self.text)?;
        self.text.clear();
        if ends_cell { self.tables.end_cell(flow) } else { Ok(()) }
    }
}
