//! The grammar: finds where a value ends, without recursion.

use satchel_io::{BlockCache, Error, Result, SourceReader};
use std::{collections::BTreeMap, io::BufRead, ops::Range};

/// Far deeper than any message; it bounds the scanner's stack.
const MAX_DEPTH: usize = 4096;
/// No file part lies deeper than this, so deeper values are not worth an index entry.
const INDEXED_DEPTH: usize = 10;
/// Longer than any number that a program writes.
const MAX_LITERAL_BYTES: usize = 1024;

/// A value is large if it is at least this share of the source, so the index stays small beside it.
const LARGE_DIVISOR: u64 = 4096;
/// A shorter value is scanned again so quickly that it needs no entry.
const MIN_LARGE_BYTES: u64 = 256;
const BOM: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Scanner<'a> {
    reader: SourceReader<'a>,
    size: u64,
}

impl<'a> Scanner<'a> {
    pub fn new(cache: &'a BlockCache<'a>, offset: u64) -> Self {
        Self { reader: cache.reader(offset), size: cache.size() }
    }

    pub fn position(&self) -> u64 {
        self.reader.position()
    }

    /// Checks the whole source. Returns its value's span and the ends of its large values.
    pub fn document(mut self) -> Result<(Range<u64>, BTreeMap<u64, u64>)> {
        if self.reader.fill_buf()?.starts_with(BOM) {
            self.reader.consume(BOM.len());
        }
        let large = (self.size / LARGE_DIVISOR).max(MIN_LARGE_BYTES);
        let mut ends = BTreeMap::new();
        let root = self.value(|span| {
            if span.end - span.start >= large {
                ends.insert(span.start, span.end);
            }
        })?;
        match self.peek()? {
            None => Ok((root, ends)),
            Some(_) => Err(self.unexpected()),
        }
    }

    /// The next byte that is not white space.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.reader.fill_buf()?.first() {
                Some(b' ' | b'\t' | b'\n' | b'\r') => self.reader.consume(1),
                byte => return Ok(byte.copied()),
            }
        }
    }

    /// Steps over `byte` if it comes next.
    pub fn take(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == Some(byte);
        self.reader.consume(found.into());
        Ok(found)
    }

    /// Steps over one value, and tells `seen` of it and of those in its upper levels.
    pub fn value(&mut self, mut seen: impl FnMut(Range<u64>)) -> Result<Range<u64>> {
        // Of each array or object that is open: where it starts, and the bracket that closes it.
        let mut open: Vec<(u64, u8)> = Vec::new();
        loop {
            if matches!(open.last(), Some((_, b'}'))) {
                self.string()?;
                self.expect(b':')?;
            }
            let first = self.peek()?;
            let mut start = self.position();
            match first {
                Some(bracket @ (b'{' | b'[')) if open.len() < MAX_DEPTH => {
                    let closer = if bracket == b'{' { b'}' } else { b']' };
                    self.reader.consume(1);
                    if !self.take(closer)? {
                        open.push((start, closer));
                        continue;
                    }
                }
                Some(b'{' | b'[') => return Err(Error::corrupt("it is nested too deeply")),
                Some(b'"') => self.string()?,
                _ => self.literal()?,
            }
            // A value has ended, and with it each array or object of which it was the last.
            loop {
                if open.len() <= INDEXED_DEPTH {
                    seen(start..self.position());
                }
                let Some(&(parent, closer)) = open.last() else {
                    return Ok(start..self.position());
                };
                if self.take(b',')? {
                    break;
                }
                self.expect(closer)?;
                open.pop();
                start = parent;
            }
        }
    }

    fn string(&mut self) -> Result<()> {
        self.expect(b'"')?;
        loop {
            let bytes = self.reader.fill_buf()?;
            let (step, is_end) = match memchr::memchr2(b'"', b'\\', bytes) {
                Some(at) if bytes[at] == b'"' => (at + 1, true),
                Some(at) => (at + 2, false),
                None if bytes.is_empty() => return Err(self.unexpected()),
                None => (bytes.len(), false),
            };
            self.reader.consume(step);
            if is_end {
                return Ok(());
            }
        }
    }

    fn literal(&mut self) -> Result<()> {
        let (mut length, mut is_number, mut word) = (0, true, [0; 5]);
        while let Some(&byte @ (b'a'..=b'z' | b'0'..=b'9' | b'E' | b'+' | b'-' | b'.')) =
            self.reader.fill_buf()?.first()
            && length < MAX_LITERAL_BYTES
        {
            is_number &= byte == b'e' || !byte.is_ascii_lowercase();
            if let Some(slot) = word.get_mut(length) {
                *slot = byte;
            }
            length += 1;
            self.reader.consume(1);
        }
        match word.get(..length) {
            Some(b"true" | b"false" | b"null") => Ok(()),
            _ if is_number && matches!(word, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => Ok(()),
            _ => Err(self.unexpected()),
        }
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.take(byte)? { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Error {
        Error::corrupt(match self.position() {
            at if at >= self.size => "it ends too early".into(),
            at => format!("byte {at} is out of place"),
        })
    }
}
