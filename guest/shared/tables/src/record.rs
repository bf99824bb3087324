//! A row as bytes: its length, its number, its standing, and its cells that are not empty.

use crate::Value;

const EMPTY: u8 = 0;
const TEXT: u8 = 1;
const NUMBER: u8 = 2;
const FALSE: u8 = 3;
const TRUE: u8 = 4;
const HAS_FORMULA: u8 = 8;
/// The number and the standing.
const HEAD_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell<'a> {
    /// From 0.
    pub column: u32,
    pub value: Value<'a>,
    /// With its `=`, or empty.
    pub formula: &'a str,
}

/// What a row is to its table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// It is no row of a table, but a title, a note or a repeated header.
    pub is_aside: bool,
    pub is_hidden: bool,
    pub is_total: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// From 0.
    pub number: u32,
    pub standing: Standing,
    pub(crate) cells: &'a [u8],
}

/// Where the last cell was found in a row, so that a wide row is not read from its start for each.
#[derive(Clone, Copy, Default)]
pub struct CellCursor {
    column: u32,
    offset: usize,
}

impl<'a> Cell<'a> {
    pub fn text(column: u32, text: &'a str) -> Self {
        Self { column, value: Value::Text(text), formula: "" }
    }

    #[inline]
    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        let tag = match self.value {
            Value::Empty => EMPTY,
            Value::Text(_) => TEXT,
            Value::Number(_) => NUMBER,
            Value::Bool(is_true) => FALSE + u8::from(is_true),
        };
        out.push(if self.formula.is_empty() { tag } else { tag | HAS_FORMULA });
        push_number(out, self.column as usize);
        match self.value {
            Value::Text(text) => push_text(out, text),
            Value::Number(number) => out.extend(number.to_le_bytes()),
            _ => {}
        }
        if !self.formula.is_empty() {
            push_text(out, self.formula);
        }
    }
}

impl<'a> Row<'a> {
    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> + Clone {
        let mut rest = self.cells;
        std::iter::from_fn(move || next_cell(&mut rest, true))
    }

    /// The cell in a column. Only its own text is looked at.
    #[inline]
    pub fn cell(self, column: u32, cursor: &mut CellCursor) -> Option<Cell<'a>> {
        let mut rest = self.cells.get(if cursor.column <= column { cursor.offset } else { 0 }..)?;
        loop {
            let mut start = rest;
            let found = next_cell(&mut rest, false)?.column;
            if found >= column {
                *cursor = CellCursor { column, offset: self.cells.len() - start.len() };
                return next_cell(&mut start, true).filter(|_| found == column);
            }
        }
    }

    /// What stands before its cells.
    pub(crate) fn encode_head(&self, out: &mut Vec<u8>) {
        let Standing { is_aside, is_hidden, is_total } = self.standing;
        push_number(out, self.cells.len() + HEAD_BYTES);
        out.extend(self.number.to_le_bytes());
        out.push(u8::from(is_aside) | u8::from(is_hidden) << 1 | u8::from(is_total) << 2);
    }

    /// `bytes` are those after its length.
    #[inline]
    pub(crate) fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (&[a, b, c, d, flags], cells) = bytes.split_first_chunk::<HEAD_BYTES>()?;
        let [is_aside, is_hidden, is_total] = [1, 2, 4].map(|bit| flags & bit != 0);
        let standing = Standing { is_aside, is_hidden, is_total };
        Some(Self { number: u32::from_le_bytes([a, b, c, d]), standing, cells })
    }
}

#[inline(always)]
fn next_cell<'a>(rest: &mut &'a [u8], wants_text: bool) -> Option<Cell<'a>> {
    let tag = *rest.split_off_first()?;
    let column = take_number(rest)? as u32;
    let text = |rest: &mut &'a [u8]| {
        let length = take_number(rest)?;
        let bytes = rest.split_off(..length)?;
        if wants_text { str::from_utf8(bytes).ok() } else { Some("") }
    };
    let value = match tag & !HAS_FORMULA {
        TEXT => Value::Text(text(rest)?),
        NUMBER => Value::Number(f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)),
        tag @ (FALSE | TRUE) => Value::Bool(tag == TRUE),
        _ => Value::Empty,
    };
    let formula = if tag & HAS_FORMULA == 0 { "" } else { text(rest)? };
    Some(Cell { column, value, formula })
}

#[inline]
fn push_text(out: &mut Vec<u8>, text: &str) {
    push_number(out, text.len());
    out.extend_from_slice(text.as_bytes());
}

/// Seven bits a byte, the lowest first.
#[inline]
fn push_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub(crate) fn take_number(rest: &mut &[u8]) -> Option<usize> {
    if let Some((&first @ ..0x80, after)) = rest.split_first() {
        *rest = after;
        return Some(first.into());
    }
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = *rest.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
