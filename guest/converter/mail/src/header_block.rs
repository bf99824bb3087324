//! Where the headers of a mail or a part end, even if no empty line says so.

use mail_parser::HeaderName;
use satchel_io::Result;
use std::io::BufRead;

/// Reads the headers, and returns all bytes before the body's first.
///
/// A stray line is one that is no header and continues none. If an empty line comes, the body
/// starts at the first stray line after the last certain header, or else after the empty line. If
/// none comes, it starts at the first stray line of all.
pub(crate) fn read(mut lines: impl BufRead) -> Result<Vec<u8>> {
    let mut block = Vec::new();
    let (mut first_stray, mut trailing_stray) = (None, None);
    let mut is_base64 = false;
    let body_start = loop {
        let start = block.len();
        if lines.read_until(b'\n', &mut block)? == 0 {
            break first_stray.into_iter().chain(trailing_stray).min();
        }
        let (above, line) = block.split_at(start);
        match name_in(line) {
            // Before base64, a stray line is the rest of a header, and would garble the body.
            _ if matches!(line, b"\n" | b"\r\n") => break trailing_stray.filter(|_| !is_base64),
            Some(name) if is_certainly_header(name) => {
                trailing_stray = None;
                is_base64 |= line.trim_ascii_end().to_ascii_lowercase().ends_with(b"base64");
            }
            None if !is_continuation(above, line) => {
                trailing_stray = trailing_stray.or(Some(start));
                first_stray = first_stray.or((start > 0).then_some(start));
            }
            _ => {}
        }
    };
    block.truncate(body_start.unwrap_or(block.len()));
    Ok(block)
}

fn name_in(line: &[u8]) -> Option<&str> {
    let name = line[..memchr::memchr(b':', line)?].trim_ascii_end();
    str::from_utf8(name).ok().filter(|name| name.bytes().all(|byte| byte.is_ascii_graphic()))
}

/// Whether a line with this name must be a header. One such as `Note: …` may be part of the body.
fn is_certainly_header(name: &str) -> bool {
    name.contains('-') || HeaderName::parse(name).is_some_and(|name| !name.is_other())
}

/// Some programs fold a header between its parameters without indenting it.
fn is_continuation(above: &[u8], line: &[u8]) -> bool {
    matches!(line, [b' ' | b'\t', ..]) || above.trim_ascii_end().ends_with(b";")
}
