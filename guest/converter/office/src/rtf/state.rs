//! What an RTF group inherits, and gives up at its end.

use crate::container::code_page;
use encoding_rs::Encoding;
use satchel_document::Style;

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Text,
    Skipped,
    /// Only the groups inside it count.
    Shape,
    Fonts,
    Styles,
    Name,
    Instruction,
    Picture,
}

/// What ends with the group.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Closing {
    #[default]
    Nothing,
    Field,
    Label,
    Author,
    Picture,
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
    pub is_hidden: bool,
    pub is_deleted: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    pub style: i32,
    pub outline_level: Option<u8>,
    pub list_depth: u8,
    pub is_listed: bool,
    pub table_depth: usize,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub destination: Destination,
    pub closing: Closing,
    pub character: Character,
    pub paragraph: Paragraph,
    /// How many bytes follow each `\u` for readers that know no Unicode; one if unset.
    pub fallback_bytes: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Font {
    pub encoding: Option<&'static Encoding>,
    pub symbols: Option<&'static str>,
}

/// None where the document's own encoding holds.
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
