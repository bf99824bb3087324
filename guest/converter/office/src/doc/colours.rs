//! The colours of a DOC file. Each is stored as one of sixteen, and since Word 2000 exactly too.

use super::file::{File, Structure};
use super::pictures::{ANCHOR_BYTES, drawings};
use crate::container::Bytes;
use crate::office_art::{FILL_COLOUR, FILL_TYPE, SHAPE};
use satchel_document::Paint;

pub const SHADING_BYTES: usize = 10;
/// The flag of a shape that lies behind the text.
const BELOW_TEXT: u16 = 0x4000;

/// One of Word's sixteen colours. Only some are known here, and the others never hide text.
pub fn numbered(number: u8) -> Paint {
    match number {
        0 => Paint::Unset,
        1 => Paint::BLACK,
        6 => Paint::rgb([255, 0, 0]),
        7 => Paint::rgb([255, 255, 0]),
        8 => Paint::WHITE,
        _ => Paint::Unknown,
    }
}

pub fn exact(bytes: &[u8]) -> Paint {
    match bytes.array(0) {
        [_, _, _, 0xff] => Paint::Unset,
        [red, green, blue, _] => Paint::rgb([red, green, blue]),
    }
}

/// A shading in two bytes: five bits each for the front and the back colour, then the pattern.
pub fn numbered_shading(bytes: &[u8]) -> Paint {
    let bits = bytes.u16_at(0);
    let colour = |shift: u16| numbered((bits >> shift & 31) as u8);
    if bits == u16::MAX { Paint::Unset } else { patterned(bits >> 10, colour(0), colour(5)) }
}

pub fn shading(bytes: &[u8]) -> Paint {
    patterned(bytes.u16_at(8), exact(bytes), exact(bytes.tail(4)))
}

/// Pattern 0 is clear, and 1 solid. Any other mixes the two colours.
fn patterned(pattern: u16, front: Paint, back: Paint) -> Paint {
    match pattern {
        0 => back,
        1 => front.or(Paint::BLACK),
        u16::MAX => Paint::Unset,
        _ => Paint::Unknown,
    }
}

/// Whether the pages have no colour, and no shape or picture behind their text.
pub fn is_page_white(file: &File) -> bool {
    let anchors = |structure| file.index(structure, ANCHOR_BYTES).entries();
    // All that floats in a header or a footer is behind the body.
    let has_backdrop = anchors(Structure::ShapeAnchors)
        .any(|(_, it)| it.u16_at(20) & BELOW_TEXT != 0)
        || anchors(Structure::HeaderShapeAnchors).next().is_some();
    let has_colour = drawings(file).map(|drawing| drawing.child(SHAPE)).any(|background| {
        background.property(FILL_COLOUR).is_some_and(|colour| colour != 0xff_ffff)
            || background.property(FILL_TYPE).is_some_and(|kind| kind != 0)
    });
    !(has_colour || has_backdrop)
}
