//! What an RTF group inherits, and gives up at its end.

use crate::container::code_page;
use crate::flow::Ink;
use encoding_rs::Encoding;
use satchel_document::{Paint, Style, SymbolFont};

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Text,
    Skipped,
    /// Its own text is dropped, but the groups inside it are read.
    Container,
    Fonts,
    Styles,
    Colours,
    Authors,
    Name,
    Instruction,
    Picture,
}

/// What is finished when the group closes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OnClose {
    #[default]
    Nothing,
    Field,
    Label,
    Author,
    Picture,
    Object,
    FormControl,
    ListEntry,
    Footnote,
    Comment,
    Header,
    Footer,
    TextBox,
}

#[derive(Clone, Copy, Default)]
pub struct Character {
    pub style: Style,
    pub font: Option<i32>,
    pub ink: Ink,
    /// Who inserted it and who deleted it, among the authors of changes.
    pub authors: [Option<i32>; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    pub style: i32,
    pub outline_level: Option<u8>,
    pub list_depth: u8,
    pub is_listed: bool,
    pub table_depth: usize,
    pub background: Paint,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub destination: Destination,
    pub on_close: OnClose,
    pub character: Character,
    pub paragraph: Paragraph,
    /// Whether the text is only for readers that do not unwrap the HTML, and so is not part of it.
    pub is_stand_in: bool,
    /// How many bytes follow each `\u` for readers that know no Unicode; one if unset.
    pub fallback_bytes: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Font {
    pub encoding: Option<&'static Encoding>,
    pub symbols: Option<SymbolFont>,
}

/// The encoding for a font's `\fcharset`. `None` where the document's own encoding holds.
pub fn charset(number: i32) -> Option<&'static Encoding> {
    Some(code_page(match number {
        0 => 1252,
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    }))
}
