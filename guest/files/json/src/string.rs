//! The text of a JSON string, in pieces.

use satchel_io::{Result, SourceReader};
use std::io::{BufRead, Read};

/// Of `\uXXXX`.
const UNIT_ESCAPE_BYTES: usize = 6;
/// A surrogate pair is two of those.
const MAX_ESCAPE_BYTES: usize = 2 * UNIT_ESCAPE_BYTES;

pub struct StringReader<'a> {
    reader: SourceReader<'a>,
    /// The offset of the closing quote.
    end: u64,
}

impl<'a> StringReader<'a> {
    pub(crate) fn new(reader: SourceReader<'a>, end: u64) -> Self {
        Self { reader, end }
    }

    /// About `length` bytes of UTF-8; none at the end.
    pub fn next(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        while text.len() < length && self.remaining() > 0 {
            let wanted = self.remaining().min((length - text.len()) as u64);
            let bytes = self.reader.fill_buf()?;
            let bytes = &bytes[..wanted.min(bytes.len() as u64) as usize];
            let plain = memchr::memchr(b'\\', bytes).unwrap_or(bytes.len());
            text.extend_from_slice(&bytes[..plain]);
            self.reader.consume(plain);
            if plain == 0 {
                text.extend_from_slice(self.escape()?.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        Ok(text)
    }

    fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.reader.position())
    }

    fn escape(&mut self) -> Result<char> {
        let mut ahead = [0; MAX_ESCAPE_BYTES];
        let ahead = &mut ahead[..self.remaining().min(MAX_ESCAPE_BYTES as u64) as usize];
        self.reader.clone().read_exact(ahead)?;
        let (character, length) = match (code_unit(ahead), ahead.get(1)) {
            (Some(first), _) => {
                let units = [Some(first), ahead.get(UNIT_ESCAPE_BYTES..).and_then(code_unit)];
                match char::decode_utf16(units.into_iter().flatten()).next() {
                    Some(Ok(character)) => (character, character.len_utf16() * UNIT_ESCAPE_BYTES),
                    _ => (char::REPLACEMENT_CHARACTER, UNIT_ESCAPE_BYTES),
                }
            }
            (_, Some(b'b')) => ('\u{8}', 2),
            (_, Some(b'f')) => ('\u{c}', 2),
            (_, Some(b'n')) => ('\n', 2),
            (_, Some(b'r')) => ('\r', 2),
            (_, Some(b't')) => ('\t', 2),
            (_, Some(&byte @ (b'"' | b'/' | b'\\'))) => (byte.into(), 2),
            _ => (char::REPLACEMENT_CHARACTER, 2),
        };
        self.reader.consume(length);
        Ok(character)
    }
}

/// The value of a leading `\uXXXX`.
fn code_unit(bytes: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(bytes.strip_prefix(b"\\u")?.get(..4)?).ok()?, 16).ok()
}
