//! What the writers of CSV files and workbooks share.

use crate::Typed;
use satchel_io::Result;

/// Whether a spreadsheet that opens a CSV would take the field for a formula. A field that
/// `is_number` may start with a sign. But a file can give any text as a number, so such a field is
/// still checked for a call of a function or of another program.
pub fn would_run(text: &str, is_number: bool) -> bool {
    let is_figure = |byte: &u8| byte.is_ascii_digit() || b".,".contains(byte);
    match text.trim_ascii_start().as_bytes() {
        [b'=' | b'@', ..] => true,
        [b'+' | b'-', rest @ ..] if is_number => rest.iter().any(|byte| b"(|!".contains(byte)),
        [b'-', rest @ ..] => !rest.iter().all(is_figure),
        [b'+', ..] => true,
        _ => false,
    }
}

/// Takes a table row by row.
pub trait RowWriter {
    fn row(&mut self, values: &[Typed]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}
