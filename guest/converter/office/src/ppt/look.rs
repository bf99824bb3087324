//! The colours of a PPT slide, and what its shapes paint.

use crate::container::Bytes;
use crate::office_art::{DRAWING, FILL_COLOUR, FILL_TYPE, GROUP, Record, SHAPE, SHAPE_INFO};
use crate::slides::{Backdrop, Frame};
use satchel_document::Paint;

pub const SLIDE_INFO: u16 = 1007;
pub const SLIDE_DRAWING: u16 = 1036;
pub const CLIENT_DATA: u16 = 0xf011;
pub const PLACEHOLDER: u16 = 3011;
const SCHEME: u16 = 2032;
const ANCHOR_IN_GROUP: u16 = 0xf00f;
const ANCHOR_ON_SLIDE: u16 = 0xf010;
/// Kinds of shape.
const RECTANGLE: u16 = 1;
const LINES: [u16; 2] = [20, 32];

/// Properties of a shape.
const ROTATION: u16 = 0x4;
const FILL_OPACITY: u16 = 0x182;
const FILL_FLAGS: u16 = 0x1bf;
const SHAPE_FLAGS: u16 = 0x3bf;
/// A mask and its value. A flag counts only if the one 16 bits above it is set.
const NOT_FILLED: (u32, u32) = (0x10_0010, 0x10_0000);
const HIDDEN: u32 = 0x2_0002;
const OPAQUE: u32 = 0x1_0000;

/// What a slide takes from its master.
const MASTER_SCHEME: u16 = 2;
const MASTER_BACKGROUND: u16 = 4;
/// In place of an index into the scheme: the channels hold the colour.
const OWN_COLOUR: u8 = 0xfe;

#[derive(Clone, Default)]
pub struct Look {
    scheme: [Paint; 8],
    pub backdrop: Backdrop,
}

impl Look {
    /// That of a master, with all that it draws.
    pub fn of_master(master: Record) -> Self {
        let mut look = Self::default().of_slide(master);
        let shapes = master.child(SLIDE_DRAWING).child(DRAWING).child(GROUP).children().skip(1);
        for shape in shapes.filter(|it| it.child(CLIENT_DATA).child(PLACEHOLDER).body.is_empty()) {
            look.paint(shape);
        }
        look
    }

    /// That of a slide which has this master, before its own shapes.
    pub fn of_slide(&self, slide: Record) -> Self {
        let (mut look, follows) = (self.clone(), slide.child(SLIDE_INFO).body.u16_at(20));
        let own = slide.children().find(|record| record.kind == SCHEME && record.instance == 1);
        if let Some(own) = own.filter(|_| follows & MASTER_SCHEME == 0) {
            look.scheme = std::array::from_fn(|index| Paint::rgb(own.body.array(4 * index)));
            look.backdrop.background =
                if look.scheme == self.scheme { self.backdrop.background } else { Paint::Unknown };
        }
        let background = slide.child(SLIDE_DRAWING).child(DRAWING).child(SHAPE);
        if follows & MASTER_BACKGROUND == 0 && !background.body.is_empty() {
            look.backdrop.background = look.fill(background).or(Paint::Unknown);
        }
        look
    }

    pub fn text_colour(&self, [red, green, blue, index]: [u8; 4]) -> Paint {
        if index == OWN_COLOUR { Paint::rgb([red, green, blue]) } else { self.of_scheme(index) }
    }

    /// What is behind a shape's own text.
    pub fn background(&self, shape: Record) -> Paint {
        self.fill(shape).or(self.backdrop.behind(upright_frame(shape)))
    }

    /// Notes a shape or a group as drawn.
    pub fn paint(&mut self, member: Record) {
        if member.kind == GROUP {
            self.backdrop.add(upright_frame(member.child(SHAPE)));
        } else if self.fill(member) != Paint::Unset {
            self.backdrop.add(upright_frame(member));
        }
    }

    /// The area of which nothing below can be seen.
    pub fn cover(&self, shape: Record) -> Option<Frame> {
        let is_opaque = matches!(self.fill(shape), Paint::Solid(_)) && !is_hidden(shape);
        upright_frame(shape).filter(|_| is_opaque && shape.child(SHAPE_INFO).instance == RECTANGLE)
    }

    fn fill(&self, shape: Record) -> Paint {
        let is_unfilled =
            shape.property(FILL_FLAGS).is_some_and(|it| it & NOT_FILLED.0 == NOT_FILLED.1);
        let is_plain = shape.property(FILL_TYPE).unwrap_or(0) == 0
            && shape.property(FILL_OPACITY).unwrap_or(OPAQUE) == OPAQUE;
        // A colour's last byte says whether it is given by its channels or is one of the scheme.
        match shape.property(FILL_COLOUR).map(u32::to_le_bytes) {
            _ if shape.picture_index().is_some() => Paint::Unknown,
            _ if is_unfilled || LINES.contains(&shape.child(SHAPE_INFO).instance) => Paint::Unset,
            Some([red, green, blue, 0 | 2]) if is_plain => Paint::rgb([red, green, blue]),
            Some([index, _, _, 8]) if is_plain => self.of_scheme(index),
            _ => Paint::Unknown,
        }
    }

    fn of_scheme(&self, index: u8) -> Paint {
        self.scheme.get(usize::from(index)).copied().unwrap_or_default().or(Paint::Unknown)
    }
}

pub fn is_hidden(shape: Record) -> bool {
    shape.property(SHAPE_FLAGS).is_some_and(|flags| flags & HIDDEN == HIDDEN)
}

fn upright_frame(shape: Record) -> Option<Frame> {
    frame(shape).filter(|_| shape.property(ROTATION).unwrap_or(0) == 0)
}

/// A group's frame in the coordinates of its members.
pub fn inner_frame(group: Record) -> Option<Frame> {
    const GROUP_COORDINATES: u16 = 0xf009;
    let body = group.children().find(|child| child.kind == GROUP_COORDINATES)?.body;
    let [left, top, right, bottom] =
        [0, 4, 8, 12].map(|at| f64::from(body.u32_at(at).cast_signed()));
    Some(Frame { left, top, width: right - left, height: bottom - top })
}

pub fn frame(shape: Record) -> Option<Frame> {
    let anchor =
        shape.children().find(|child| matches!(child.kind, ANCHOR_IN_GROUP | ANCHOR_ON_SLIDE))?;
    let [first, second, right, bottom] = std::array::from_fn(|index| match anchor.body.len() {
        8 => f64::from(anchor.body.u16_at(2 * index).cast_signed()),
        _ => f64::from(anchor.body.u32_at(4 * index).cast_signed()),
    });
    // An anchor on a slide starts with its top, and one in a group with its left.
    let (left, top) =
        if anchor.kind == ANCHOR_IN_GROUP { (first, second) } else { (second, first) };
    Some(Frame { left, top, width: right - left, height: bottom - top })
}
