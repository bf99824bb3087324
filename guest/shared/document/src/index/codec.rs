//! The bytes of an entry. Numbers are LEB128, and count from the entry before where they can.

use super::{Entry, Kind, MAX_TITLE_BYTES};
use crate::{Area, CellRange, Origin, Position};

/// A kind is stored as its index in this list.
const KINDS: [Kind; 21] = {
    use Kind::*;
    [
        Paragraph,
        Heading(1),
        Heading(2),
        Heading(3),
        Heading(4),
        Heading(5),
        Heading(6),
        Sheet,
        Member,
        Item,
        Quote,
        Code,
        Math,
        Note,
        Notice,
        Image,
        Table,
        Rule,
        Page,
        Slide,
        Blank,
    ]
};
const KIND_BITS: u64 = 0x1f;
const HAS_AREAS: u64 = 0x20;
const HAS_CELLS: u64 = 0x40;
/// Boxes are kept to a tenth of a point.
const STEPS_PER_POINT: f32 = 10.0;
/// Far fewer than 64, so that no sum of numbers from an index can overflow.
const MAX_NUMBER_BITS: u32 = 49;

/// Where the entry before ended, and the line on which it started.
#[derive(Clone, Copy, Default)]
pub struct Previous {
    pub end: u64,
    pub line: u64,
}

pub fn put(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// As [`put`]. A page has hundreds of these numbers, and nearly all take one or two bytes.
fn put_all(out: &mut Vec<u8>, numbers: [u32; 6]) {
    if numbers.iter().fold(0, |all, number| all | number) >= 1 << 14 {
        return numbers.into_iter().for_each(|number| put(out, number.into()));
    }
    let (mut bytes, mut length) = ([0; 12], 0);
    for number in numbers {
        let is_long = number >= 0x80;
        bytes[length] = number as u8 | u8::from(is_long) << 7;
        bytes[length + 1] = (number >> 7) as u8;
        length += 1 + usize::from(is_long);
    }
    out.extend_from_slice(&bytes[..length]);
}

pub fn put_entry(out: &mut Vec<u8>, entry: &Entry, previous: Previous) {
    let Entry { kind, span, origin: Origin { areas, cells }, .. } = entry;
    let code = KINDS.iter().position(|known| known == kind).unwrap_or(0) as u64;
    let flag = |is_set, flag| if is_set { flag } else { 0 };
    put(out, code | flag(!areas.is_empty(), HAS_AREAS) | flag(cells.is_some(), HAS_CELLS));
    put(out, span.start.saturating_sub(previous.end));
    put(out, span.end - span.start);
    put(out, entry.line.saturating_sub(previous.line));
    put(out, entry.page.unwrap_or(0).into());
    if kind.heading_level().is_some() {
        put(out, entry.title.len() as u64);
        out.extend_from_slice(entry.title.as_bytes());
    }
    if *kind == Kind::Table {
        put(out, span.start.saturating_sub(entry.table_start.unwrap_or(span.start)));
    }
    if let Some(CellRange { first, last }) = cells {
        for number in [first.row, first.column, last.row, last.column] {
            put(out, number.into());
        }
    }
    if !areas.is_empty() {
        put(out, areas.len() as u64);
    }
    for Area { page, left, top, right, bottom, text_bytes } in areas {
        let [left, top, right, bottom] =
            [left, top, right, bottom].map(|edge| (edge * STEPS_PER_POINT + 0.5) as u32);
        let (width, height) = (right.saturating_sub(left), bottom.saturating_sub(top));
        put_all(out, [*page, left, top, width, height, *text_bytes]);
    }
}

/// Bytes that anybody may have written. Each read answers none if they make no sense.
pub struct Decoder<'a>(pub &'a [u8]);

impl Decoder<'_> {
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..MAX_NUMBER_BITS).step_by(7) {
            let byte = self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Some(number);
            }
        }
        None
    }

    pub fn small(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    pub fn entry(&mut self, previous: Previous) -> Option<Entry> {
        let head = self.number()?;
        let kind = *KINDS.get((head & KIND_BITS) as usize)?;
        let start = previous.end + self.number()?;
        let span = start..start + self.number()?;
        let line = previous.line + u64::from(self.small()?);
        let page = Some(self.small()?).filter(|page| *page > 0);
        let mut entry = Entry { kind, span, line, page, ..Entry::default() };
        if kind.heading_level().is_some() {
            let length = Some(self.small()? as usize).filter(|it| *it <= MAX_TITLE_BYTES)?;
            entry.title = super::title(str::from_utf8(self.0.split_off(..length)?).ok()?);
        }
        if kind == Kind::Table {
            entry.table_start = Some(start.checked_sub(self.number()?)?);
        }
        if head & HAS_CELLS != 0 {
            entry.origin.cells =
                Some(CellRange { first: self.position()?, last: self.position()? });
        }
        if head & HAS_AREAS != 0 {
            entry.origin.areas = (0..self.small()?).map(|_| self.area()).collect::<Option<_>>()?;
        }
        Some(entry)
    }

    fn position(&mut self) -> Option<Position> {
        Some(Position { row: self.small()?, column: self.small()? })
    }

    fn area(&mut self) -> Option<Area> {
        let (page, left, top) = (self.small()?, self.small()?, self.small()?);
        let (right, bottom) = (left.checked_add(self.small()?)?, top.checked_add(self.small()?)?);
        let [left, top, right, bottom] =
            [left, top, right, bottom].map(|steps| steps as f32 / STEPS_PER_POINT);
        Some(Area { page, left, top, right, bottom, text_bytes: self.small()? })
    }
}
