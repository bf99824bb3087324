//! What a form's check box or drop-down list shows. Neither has a result in the text.

use super::file::strings;
use crate::container::{Bytes, Cursor, OleStream};
use crate::flow::FormControl;
use satchel_io::Result;

/// A list has up to 25 entries, and the other strings are as short.
const MAX_BYTES: usize = 16 << 10;
/// The format, two texts of help and two macros come before a list's entries.
const TEXTS: usize = 5;

/// The field whose data is at an offset of the data stream.
pub fn value(data: &mut OleStream, offset: usize) -> Result<String> {
    let length = data.read(offset, 4)?.size_at(0);
    let bytes = data.read(offset, length.min(MAX_BYTES))?;
    let mut fields = Cursor(bytes.tail(usize::from(bytes.u16_at(4)) + 4));
    let bits = fields.take(6).u16_at(0);
    skip_string(&mut fields);
    let default = fields.u16();
    (0..TEXTS).for_each(|_| skip_string(&mut fields));
    let kind = (bits & 3).into();
    let result = Some((bits >> 2 & 31).into());
    let entries = if kind == FormControl::LIST { strings(fields.0).collect() } else { Vec::new() };
    Ok(FormControl { kind, result, default: default.into(), entries }.shown())
}

fn skip_string(fields: &mut Cursor) {
    let length = usize::from(fields.u16());
    fields.take(2 * length + 2);
}
