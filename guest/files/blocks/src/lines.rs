//! Reads a stretch of a text line by line, in bounded pieces.

use satchel_document::index::Entry;
use satchel_io::Result;
use satchel_markdown::Reader;
use std::ops::Range;

/// A longer line comes in several pieces.
const PIECE_BYTES: usize = 2 << 10;
/// So much is read from the store, and held, at a time.
const READ_BYTES: u64 = 32 << 10;

/// A line, or a part of a long one.
pub struct Piece {
    /// With the line break, if it ends in one. Bytes that are not UTF-8 are replaced.
    pub text: String,
    pub offset: u64,
    /// Where the next piece starts. The text may be longer than the bytes that it stands for.
    pub end: u64,
    /// From 1.
    pub line: u64,
}

pub struct Lines<'a> {
    reader: &'a Reader<'a>,
    /// What has not been given out yet.
    rest: Range<u64>,
    line: u64,
    buffer: Vec<u8>,
    consumed: usize,
}

impl<'a> Lines<'a> {
    pub fn all(reader: &'a Reader<'a>) -> Self {
        Self { reader, rest: 0..reader.size(), line: 1, buffer: Vec::new(), consumed: 0 }
    }

    /// Those of an entry, and the blank ones after it.
    pub fn of(reader: &'a Reader<'a>, entry: &Entry) -> Self {
        Self { rest: entry.span.start..entry.next, line: entry.line, ..Self::all(reader) }
    }

    fn fill(&mut self) -> Result<()> {
        let held = self.buffer.len() - self.consumed;
        let next = self.rest.start + held as u64;
        if held <= PIECE_BYTES && next < self.rest.end {
            self.buffer.drain(..self.consumed);
            self.consumed = 0;
            self.buffer.extend(self.reader.bytes(next..self.rest.end.min(next + READ_BYTES))?);
        }
        Ok(())
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.fill() {
            return Some(Err(error));
        }
        let held = Some(&self.buffer[self.consumed..]).filter(|held| !held.is_empty())?;
        let bytes = &held[..piece_length(held)];
        let (text, offset, line) =
            (String::from_utf8_lossy(bytes).into_owned(), self.rest.start, self.line);
        self.consumed += bytes.len();
        self.rest.start += bytes.len() as u64;
        self.line += u64::from(text.ends_with('\n'));
        Some(Ok(Piece { text, offset, end: self.rest.start, line }))
    }
}

/// The number of the last line of an entry, with the blank ones after it.
pub fn last_line(reader: &Reader, entry: &Entry) -> Result<u64> {
    Ok(Lines::of(reader, entry).last().transpose()?.map_or(entry.line, |piece| piece.line))
}

/// Up to the line's end, or else to the start of a character.
fn piece_length(bytes: &[u8]) -> usize {
    match memchr::memchr(b'\n', &bytes[..bytes.len().min(PIECE_BYTES)]) {
        Some(line_break) => line_break + 1,
        None if bytes.len() <= PIECE_BYTES => bytes.len(),
        None => {
            // A character has at most three continuation bytes.
            let is_start = |at: &usize| bytes[*at] & 0xc0 != 0x80;
            (PIECE_BYTES - 3..=PIECE_BYTES).rfind(is_start).unwrap_or(PIECE_BYTES)
        }
    }
}
