//! Where things are in a DOC file (MS-DOC).
//!
//! The main stream starts with a header and holds the characters. These are counted as one long
//! text, in which the stories (body, footnotes, headers and so on) follow each other. A list of
//! pieces says where each stretch of that text is stored. That list and all other structures are in
//! a second stream, the table stream, and the header gives their offsets.

use super::index::Index;
use crate::container::{Bytes, Cursor, Ole, code_page, utf16};
use crate::locked::{Keystream, unsupported_encryption};
use crate::meter::Meter;
use crate::unsupported;
use encoding_rs::Encoding;
use satchel_document::SymbolFont;
use satchel_io::{Error, Options, Result};
use satchel_text::charset;
use std::ops::Range;

const LAST_WORD_95: u16 = 105;
/// The header's flags.
const FAST_SAVED: u16 = 0x4;
const ENCRYPTED: u16 = 0x100;
const SECOND_TABLE: u16 = 0x200;
const OBFUSCATED: u16 = 0x8000;
/// So much of an encrypted file's header is left as it is.
const CLEAR_BYTES: usize = 68;
/// The encoding of an older file is told from this much of its text.
const SAMPLE_BYTES: usize = 64 << 10;
/// Offsets in the header.
const VERSION: usize = 0x2;
const FLAGS: usize = 0xa;
const ENCRYPTION_INFO_LENGTH: usize = 0xe;
const STORY_LENGTHS: usize = 0x4c;
const STRUCTURES: usize = 0x9a;
/// The same for Word 6 and 95.
const OLD_TEXT_START: usize = 0x18;
const OLD_TEXT_LENGTH: usize = 0x34;
/// Where the name stands in a font's entry.
const FONT_NAME: usize = 39;
const MAX_FONTS: usize = 500;
/// Set in the offset of a piece that has one byte to a character. The offset is then doubled.
const NARROW_PIECE: usize = 1 << 30;
/// The kinds of entry in the structure `Pieces`: any number of the first, then the list itself.
const SHARED_PROPERTIES: u8 = 1;
const PIECE_LIST: u8 = 2;

/// The stories follow one another in the text, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Story {
    Body = 0,
    Footnotes = 1,
    Headers = 2,
    Comments = 4,
    Endnotes = 5,
    TextBoxes = 6,
    HeaderTextBoxes = 7,
}

/// The structures in the table stream, by their place in the file's header.
#[derive(Clone, Copy)]
pub enum Structure {
    Styles = 1,
    FootnoteMarks = 2,
    Footnotes = 3,
    CommentMarks = 4,
    Comments = 5,
    Headers = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    Pieces = 33,
    CommentAuthors = 36,
    ShapeAnchors = 40,
    HeaderShapeAnchors = 41,
    EndnoteMarks = 46,
    Endnotes = 47,
    Drawings = 50,
    ChangeAuthors = 51,
    Lists = 73,
    ListInstances = 74,
}

/// A stretch of the text, and where it is stored.
pub struct Piece {
    pub text: Range<usize>,
    pub offset: usize,
    pub is_wide: bool,
}

pub struct File {
    pub main: Vec<u8>,
    /// Empty for Word 6 and 95, of which only the plain text is read.
    table: Vec<u8>,
    /// That of the pieces with a byte for each character.
    pub encoding: &'static Encoding,
}

impl File {
    pub fn read(ole: &mut Ole, options: &Options) -> Result<Self> {
        let header = ole.require("WordDocument")?.read(0, CLEAR_BYTES)?;
        let flags = header.u16_at(FLAGS);
        let is_old = header.u16_at(VERSION) <= LAST_WORD_95;
        let table_name = if flags & SECOND_TABLE == 0 { "0Table" } else { "1Table" };
        if header.u8_at(1) != 0xa5 {
            return Err(Error::corrupt("The file holds no Word document."));
        } else if flags & ENCRYPTED != 0 && (is_old || flags & OBFUSCATED != 0) {
            return Err(unsupported_encryption("the weak scrambling of Word 95"));
        } else if flags & ENCRYPTED != 0 {
            let info = ole.require(table_name)?.read(0, header.size_at(ENCRYPTION_INFO_LENGTH))?;
            ole.keys = Some(Keystream::open(&info, options)?);
        } else if is_old && flags & FAST_SAVED != 0 {
            return Err(unsupported::refusal(
                "a fast-saved document of Word 6 or 95",
                "DOCX or PDF",
            ));
        }
        let mut main = ole.require("WordDocument")?.read(0, usize::MAX)?;
        main[..header.len()].copy_from_slice(&header);
        if !is_old {
            let table = ole.require(table_name)?.read(0, usize::MAX)?;
            return Ok(Self { main, table, encoding: code_page(1252) });
        }
        // The file names a language and its fonts' character sets, but no code page.
        let text = main
            .slice(main.size_at(OLD_TEXT_START), main.size_at(OLD_TEXT_LENGTH).min(SAMPLE_BYTES));
        let words: Vec<u8> = text.iter().map(|byte| *byte.max(&b' ')).collect();
        let encoding = charset::chosen(options)?.unwrap_or_else(|| charset::guess(&words));
        Ok(Self { main, table: Vec::new(), encoding })
    }

    pub fn story(&self, story: Story) -> Range<usize> {
        if self.table.is_empty() {
            return 0..if story == Story::Body { self.main.size_at(OLD_TEXT_LENGTH) } else { 0 };
        }
        let length = |index: usize| self.main.size_at(STORY_LENGTHS + 4 * index);
        let start = (0..story as usize).map(length).fold(0, usize::saturating_add);
        start..start.saturating_add(length(story as usize))
    }

    /// The ranges into which a structure divides a story.
    pub fn parts(&self, story: Story, bounds: Structure) -> impl Iterator<Item = Range<usize>> {
        let story = self.story(story);
        let place = move |at: usize| story.start.saturating_add(at).min(story.end);
        self.index(bounds, 0).entries().map(move |(part, _)| place(part.start)..place(part.end))
    }

    pub fn structure(&self, structure: Structure) -> &[u8] {
        let length = self.main.size_at(STRUCTURES + 8 * structure as usize + 4);
        self.structure_onwards(structure).slice(0, length)
    }

    /// A structure and all that follows it, since some run past their stated length.
    pub fn structure_onwards(&self, structure: Structure) -> &[u8] {
        let at = STRUCTURES + 8 * structure as usize;
        if self.main.size_at(at + 4) == 0 { &[] } else { self.table.tail(self.main.size_at(at)) }
    }

    pub fn index(&self, structure: Structure, entry_bytes: usize) -> Index<'_> {
        Index::new(self.structure(structure), entry_bytes)
    }

    /// Each font, if it is one of symbols.
    pub fn fonts(&self) -> Vec<Option<SymbolFont>> {
        let mut fonts = Cursor(self.structure(Structure::Fonts).tail(4));
        let all = std::iter::from_fn(|| {
            let length = fonts.take(1).first()?;
            let names = utf16(fonts.take((*length).into()).tail(FONT_NAME));
            Some(SymbolFont::named(names.split('\0').next().unwrap_or_default()))
        });
        all.take(MAX_FONTS).collect()
    }

    pub fn pieces(&self, meter: &Meter) -> Result<Vec<Piece>> {
        if self.table.is_empty() {
            let text = self.story(Story::Body);
            return Ok(vec![Piece {
                text,
                offset: self.main.size_at(OLD_TEXT_START),
                is_wide: false,
            }]);
        }
        let mut rest = self.structure(Structure::Pieces);
        while rest.u8_at(0) == SHARED_PROPERTIES {
            rest = rest.tail(3 + usize::from(rest.u16_at(1)));
        }
        if rest.u8_at(0) != PIECE_LIST {
            return Err(Error::corrupt("The document's text cannot be found."));
        }
        meter.count_entry(rest.len() / 12 * size_of::<Piece>())?;
        let pieces =
            Index::new(rest.slice(5, rest.size_at(1)), 8).entries().map(|(text, entry)| {
                let offset = entry.size_at(2) % NARROW_PIECE;
                let is_wide = entry.size_at(2) & NARROW_PIECE == 0;
                Piece { text, offset: if is_wide { offset } else { offset / 2 }, is_wide }
            });
        Ok(pieces.collect())
    }
}

/// The entries of a table of wide strings.
pub fn strings(table: &[u8]) -> impl Iterator<Item = String> {
    let (extra_bytes, mut fields) = (table.u16_at(4).into(), Cursor(table.tail(6)));
    (0..table.u16_at(2)).map_while(move |_| {
        let length = (!fields.0.is_empty()).then(|| fields.u16())?;
        let string = fields.utf16(length.into());
        fields.take(extra_bytes);
        Some(string)
    })
}
