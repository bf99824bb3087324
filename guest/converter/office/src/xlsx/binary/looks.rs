//! The fonts, fills and colours of an XLSB.

use super::records::string;
use crate::container::{Bytes, Cursor};
use crate::sheet::{Font, tinted};
use crate::xlsx::looks::Colours;
use satchel_document::{Paint, Style, SymbolFont};

const STRUCK: u16 = 8;
/// A colour is stored as a kind, a number, a tint and its channels. A workbook's own palette
/// follows the styles that use it, and is not read.
fn colour(bytes: &[u8], colours: &Colours) -> Paint {
    let paint = match (bytes.u8_at(0) >> 1, usize::from(bytes.u8_at(1))) {
        (1, number) => colours.palette.get(number),
        (2, _) => Paint::rgb(bytes.array(4)),
        (3, number) => colours.theme.numbered(number),
        _ => Paint::Unknown,
    };
    tinted(paint, f64::from(bytes.u16_at(2).cast_signed()) / f64::from(i16::MAX))
}

pub fn font(bytes: &[u8], colours: &Colours) -> Font {
    let style = Style::PLAIN
        .with(Style::STRIKE, bytes.u16_at(2) & STRUCK != 0)
        .with(Style::SUPERSCRIPT, bytes.u16_at(6) == 1)
        .with(Style::SUBSCRIPT, bytes.u16_at(6) == 2);
    let symbols = SymbolFont::named(&string(&mut Cursor(bytes.tail(21))));
    Font { style, colour: colour(bytes.tail(12), colours), symbols }
}

pub fn fill(bytes: &[u8], colours: &Colours) -> Paint {
    match bytes.u32_at(0) {
        0 => Paint::Unset,
        1 => colour(bytes.tail(4), colours),
        _ => Paint::Unknown,
    }
}
