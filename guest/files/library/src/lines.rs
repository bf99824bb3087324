//! Reads Markdown line by line in bounded pieces, and knows the page that each is on.

use satchel_io::{PageSet, Result, Source, TRANSFER_BYTES};
use satchel_uploads::landmarks::marker;

/// A longer line comes in several pieces.
const PIECE_BYTES: usize = 2 << 10;
const READ_BYTES: usize = TRANSFER_BYTES / 4;

/// A line, or a part of a long one.
pub struct Piece {
    /// With the line break, if it ends in one. Bytes that are not UTF-8 are replaced.
    pub text: String,
    pub offset: u64,
    /// Where the next piece starts. The text may be longer than the bytes that it stands for.
    pub end: u64,
    /// From 1.
    pub line: u64,
    pub starts_line: bool,
    /// The page or slide of the last marker, this piece included.
    pub page: Option<u32>,
    pub is_marker: bool,
}

pub struct Lines<'a> {
    source: &'a dyn Source,
    /// Whether markers count. In a file without pages they are only text.
    is_paged: bool,
    /// Other pages are passed over. What stands before the first is not.
    chosen: Option<&'a PageSet>,
    buffer: Vec<u8>,
    consumed: usize,
    offset: u64,
    line: u64,
    starts_line: bool,
    page: Option<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a dyn Source, is_paged: bool, chosen: Option<&'a PageSet>) -> Self {
        let (buffer, page) = (Vec::new(), None);
        Self {
            source,
            is_paged,
            chosen,
            buffer,
            consumed: 0,
            offset: 0,
            line: 0,
            starts_line: true,
            page,
        }
    }

    pub fn next(&mut self) -> Result<Option<Piece>> {
        while let Some(piece) = self.read_piece()? {
            if self.chosen.zip(piece.page).is_none_or(|(chosen, page)| chosen.contains(page)) {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    fn read_piece(&mut self) -> Result<Option<Piece>> {
        self.fill()?;
        let rest = &self.buffer[self.consumed..];
        if rest.is_empty() {
            return Ok(None);
        }
        let bytes = &rest[..piece_length(rest)];
        let text = String::from_utf8_lossy(bytes).into_owned();
        let (offset, starts_line) = (self.offset, self.starts_line);
        let marker = (self.is_paged && starts_line).then(|| Some(marker(&text)?.1)).flatten();
        self.consumed += bytes.len();
        self.offset += bytes.len() as u64;
        self.line += u64::from(starts_line);
        self.starts_line = text.ends_with('\n');
        self.page = marker.or(self.page);
        let (line, page, is_marker) = (self.line, self.page, marker.is_some());
        Ok(Some(Piece { text, offset, end: self.offset, line, starts_line, page, is_marker }))
    }

    fn fill(&mut self) -> Result<()> {
        let held = self.buffer.len() - self.consumed;
        let next = self.offset + held as u64;
        if held <= PIECE_BYTES && next < self.source.size() {
            self.buffer.drain(..self.consumed);
            self.consumed = 0;
            self.buffer.extend(self.source.read(next, READ_BYTES)?);
        }
        Ok(())
    }
}

/// Up to the line's end, or else to the start of a character.
fn piece_length(bytes: &[u8]) -> usize {
    match memchr::memchr(b'\n', &bytes[..bytes.len().min(PIECE_BYTES)]) {
        Some(line_break) => line_break + 1,
        None if bytes.len() <= PIECE_BYTES => bytes.len(),
        None => {
            let is_start = |at: &usize| bytes[*at] & 0xc0 != 0x80;
            (PIECE_BYTES - 3..=PIECE_BYTES).rfind(is_start).unwrap_or(PIECE_BYTES)
        }
    }
}
