//! Streams a source as UTF-8, whatever it was saved in.

use crate::charset;
use crate::utf32::Utf32;
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;
use satchel_draft::Draft;
use satchel_io::{Budget, Error, Outcome, Result, Source, TRANSFER_BYTES, warning};
use std::io::{self, Read};
use std::ops::Range;

const PIECE_BYTES: usize = TRANSFER_BYTES / 2;
const HEAD_BYTES: usize = 8 << 10;
/// Switches ISO-2022-JP, which is all ASCII, to Japanese.
const JIS_ESCAPE: &[u8] = b"\x1b$B";

/// A source's text, piece by piece or through `Read`.
pub struct Decoded<'a> {
    bytes: Bytes<'a>,
    /// None while all has been ASCII. The choice waits for the first bytes that can tell.
    decoder: Option<Box<dyn Read + 'a>>,
    is_markup: bool,
    chosen: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
    guessed: Option<&'static Encoding>,
    has_errors: bool,
    buffer: Vec<u8>,
    /// What has not gone out through `Read` of the piece in the buffer.
    unread: Range<usize>,
}

impl<'a> Decoded<'a> {
    pub fn new(source: &'a dyn Source, draft: &Draft<'a>) -> Result<Self> {
        Ok(Self {
            bytes: Bytes { source, budget: draft.budget, offset: 0 },
            decoder: None,
            is_markup: false,
            chosen: charset::chosen(draft.options)?,
            declared: None,
            guessed: None,
            has_errors: false,
            buffer: Vec::new(),
            unread: 0..0,
        })
    }

    /// For HTML and XML, which may declare their encoding. Bytes that are plainly Unicode
    /// overrule it, since an editor that saves a file anew leaves the declaration as it was.
    pub fn markup(source: &'a dyn Source, draft: &Draft<'a>) -> Result<Self> {
        Ok(Self { is_markup: true, ..Self::new(source, draft)? })
    }

    pub fn next_piece(&mut self) -> Result<Option<&str>> {
        let is_first = self.bytes.offset == 0;
        if self.decoder.is_none() {
            self.read_undecided()?;
        }
        let mut is_last = self.bytes.is_at_end();
        if let Some(decoder) = &mut self.decoder {
            let length = fill(decoder, &mut self.buffer)?;
            self.unread = 0..length;
            is_last = length < min_fill(&self.buffer);
            self.has_errors |=
                memmem::find(&self.buffer[..length], "\u{fffd}".as_bytes()).is_some();
        }
        let piece =
            simdutf8::basic::from_utf8(&self.buffer[self.unread.clone()]).unwrap_or_default();
        let text = if is_first { piece.trim_start_matches('\u{feff}') } else { piece };
        let start = piece.len() - text.len();
        // DOS ends a file with a mark, and some programs pad it.
        let text = if is_last { text.trim_end_matches(['\u{1a}', '\0']) } else { text };
        self.unread = start..start + text.len();
        Ok((!piece.is_empty()).then_some(text))
    }

    /// Adds the next piece to `text`. Returns false at the end.
    pub fn append_piece(&mut self, text: &mut String) -> Result<bool> {
        let Some(piece) = self.next_piece()? else { return Ok(false) };
        text.push_str(piece);
        Ok(true)
    }

    /// Says what was guessed and what could not be read.
    pub fn report(&self, outcome: &mut Outcome) {
        if let Some(name) = self.guessed.map(Encoding::name) {
            let message = format!("The file names no encoding and was read as {name}.");
            outcome.warn(warning::ENCODING_GUESSED, message);
        }
        if self.has_errors {
            outcome
                .warn(warning::BAD_ENCODING, "Some bytes are no characters and show as \u{fffd}.");
        }
    }

    /// Leaves ASCII in the buffer, or else starts the decoder.
    fn read_undecided(&mut self) -> Result<()> {
        let is_first = self.bytes.offset == 0;
        let mut sample = self.bytes.next(PIECE_BYTES)?;
        let wide = media::wide_text(&sample[..sample.len().min(HEAD_BYTES)]).filter(|_| is_first);
        if is_first && self.is_markup {
            self.declared = charset::declared(&sample).filter(charset::is_legacy);
        }
        let encoding = match (self.chosen, wide) {
            (Some(chosen), _) => chosen,
            (None, Some(form)) => {
                if form.big_endian {
                    UTF_16BE
                } else {
                    UTF_16LE
                }
            }
            _ if !sample.is_ascii() => {
                sample.extend(self.bytes.next(PIECE_BYTES)?);
                self.detect(&sample)
            }
            _ if is_first && memmem::find(&sample, JIS_ESCAPE).is_some() => ISO_2022_JP,
            _ => {
                (self.unread, self.buffer) = (0..sample.len(), sample);
                return Ok(());
            }
        };
        let (rest, buffer_bytes) = (io::Cursor::new(sample).chain(self.bytes), self.buffer_bytes());
        let decoder: Box<dyn Read> = match wide.filter(|form| form.unit_bytes == 4) {
            Some(form) => Box::new(Utf32(rest, form)),
            // A byte order mark overrules the encoding that is given.
            None => Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .bom_override(is_first)
                    .build_with_buffer(rest, vec![0; buffer_bytes])?,
            ),
        };
        (self.decoder, self.buffer) = (Some(decoder), vec![0; buffer_bytes]);
        Ok(())
    }

    /// A byte of the file becomes at most three of UTF-8, so a small file's text fills at most
    /// half.
    fn buffer_bytes(&self) -> usize {
        self.bytes.source.size().saturating_mul(6).clamp(64, PIECE_BYTES as u64) as usize
    }

    fn detect(&mut self, sample: &[u8]) -> &'static Encoding {
        if Encoding::for_bom(sample).is_some() || charset::is_utf8(sample, self.bytes.is_at_end()) {
            return UTF_8;
        }
        self.declared.unwrap_or_else(|| self.guessed.insert(charset::guess(sample)))
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() && self.next_piece()?.is_some() {}
        let count = (&self.buffer[self.unread.clone()]).read(buffer)?;
        self.unread.start += count;
        Ok(count)
    }
}

/// Reads whole characters, until the buffer has its `min_fill` or the text ends.
fn fill(decoder: &mut dyn Read, buffer: &mut [u8]) -> Result<usize> {
    let mut length = 0;
    while length < min_fill(buffer) {
        match decoder.read(&mut buffer[length..])? {
            0 => break,
            count => length += count,
        }
    }
    Ok(length)
}

/// A source from an offset on. Reading it spends work and shows as progress.
#[derive(Clone, Copy)]
struct Bytes<'a> {
    source: &'a dyn Source,
    budget: &'a Budget<'a>,
    offset: u64,
}

impl Bytes<'_> {
    fn is_at_end(&self) -> bool {
        self.offset >= self.source.size()
    }

    fn next(&mut self, length: usize) -> Result<Vec<u8>> {
        if self.is_at_end() {
            return Ok(Vec::new());
        }
        let bytes = self.source.read(self.offset, length)?;
        if bytes.is_empty() {
            return Err(Error::storage("The file is shorter than its recorded size."));
        }
        self.budget.reach(self.offset, self.source.size());
        self.budget.spend(bytes.len() as u64)?;
        self.offset += bytes.len() as u64;
        Ok(bytes)
    }
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.next(buffer.len())?.as_slice().read(buffer)
    }
}

/// The last quarter of a buffer is not asked for, so that every read has room for whole characters.
fn min_fill(buffer: &[u8]) -> usize {
    buffer.len() * 3 / 4
}
