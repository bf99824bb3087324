//! Streams a source as UTF-8, whatever it was saved in.

use crate::charset;
use encoding_rs::{Decoder, Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};
use media::WideText;
use satchel_io::{Budget, Error, Outcome, Result, Source, TRANSFER_BYTES};
use std::io::{self, Read};

const PIECE_BYTES: usize = TRANSFER_BYTES / 2;
const HEAD_BYTES: usize = 8 << 10;

enum State {
    /// Only ASCII so far. The choice waits for the first bytes that can tell.
    Undecided,
    Decoding(Decoder),
    Utf32(WideText),
}

/// A source's text, piece by piece or through `Read`.
pub struct Decoded<'a> {
    source: &'a dyn Source,
    budget: &'a Budget<'a>,
    is_markup: bool,
    offset: u64,
    state: State,
    declared: Option<&'static Encoding>,
    guessed: Option<&'static Encoding>,
    has_errors: bool,
    piece: String,
    /// How much of `piece` went out through `Read`.
    consumed: usize,
}

impl<'a> Decoded<'a> {
    pub fn new(source: &'a dyn Source, budget: &'a Budget<'a>) -> Self {
        Self {
            source,
            budget,
            is_markup: false,
            offset: 0,
            state: State::Undecided,
            declared: None,
            guessed: None,
            has_errors: false,
            piece: String::new(),
            consumed: 0,
        }
    }

    /// For HTML and XML, which may declare their encoding. Bytes that are plainly Unicode
    /// overrule it, since an editor that saves a file anew leaves the declaration as it was.
    pub fn markup(source: &'a dyn Source, budget: &'a Budget<'a>) -> Self {
        Self { is_markup: true, ..Self::new(source, budget) }
    }

    pub fn next_piece(&mut self) -> Result<Option<&str>> {
        self.piece.clear();
        self.consumed = 0;
        if self.offset >= self.source.size() {
            return Ok(None);
        }
        let bytes = self.source.read(self.offset, PIECE_BYTES)?;
        if bytes.is_empty() {
            return Err(Error::storage("The file is shorter than its recorded size."));
        }
        self.budget.reach(self.offset, self.source.size());
        self.budget.spend(bytes.len() as u64)?;
        let is_first = self.offset == 0;
        if is_first {
            self.read_head(&bytes);
        }
        if matches!(self.state, State::Undecided) && !bytes.is_ascii() {
            self.decide(&bytes)?;
        }
        self.offset += bytes.len() as u64;
        self.decode(&bytes);
        if is_first {
            self.consumed = self.piece.len() - self.piece.trim_start_matches('\u{feff}').len();
        }
        if self.offset >= self.source.size() {
            // DOS ends a file with a mark, and some programs pad it.
            self.piece.truncate(self.piece.trim_end_matches(['\u{1a}', '\0']).len());
        }
        Ok(Some(&self.piece[self.consumed..]))
    }

    /// Says what was guessed and what could not be read.
    pub fn report(&self, outcome: &mut Outcome) {
        if let Some(name) = self.guessed.map(Encoding::name) {
            let message = format!("The file names no encoding and was read as {name}.");
            outcome.warn("encoding-guessed", message);
        }
        if self.has_errors {
            outcome.warn("bad-encoding", "Some bytes are no characters and show as \u{fffd}.");
        }
    }

    fn read_head(&mut self, bytes: &[u8]) {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        self.declared = self.is_markup.then(|| charset::declared(bytes)).flatten();
        let is_jis = bytes.is_ascii() && memchr::memmem::find(bytes, b"\x1b$B").is_some();
        match media::wide_text(head) {
            Some(form) if form.unit_bytes == 4 => self.state = State::Utf32(form),
            Some(form) => self.start(if form.big_endian { UTF_16BE } else { UTF_16LE }),
            None if head.starts_with(b"\xef\xbb\xbf") => self.start(UTF_8),
            None if is_jis => self.start(ISO_2022_JP),
            None => {}
        }
    }

    fn decide(&mut self, bytes: &[u8]) -> Result<()> {
        let mut sample = bytes.to_vec();
        if self.offset + (bytes.len() as u64) < self.source.size() {
            sample.extend(self.source.read(self.offset + bytes.len() as u64, PIECE_BYTES)?);
        }
        let is_whole = self.offset + sample.len() as u64 == self.source.size();
        let encoding = match self.declared.filter(charset::is_legacy) {
            _ if charset::is_utf8(&sample, is_whole) => UTF_8,
            Some(declared) => declared,
            None => self.guessed.insert(charset::guess(&sample)),
        };
        self.start(encoding);
        Ok(())
    }

    fn start(&mut self, encoding: &'static Encoding) {
        self.state = State::Decoding(encoding.new_decoder_without_bom_handling());
    }

    fn decode(&mut self, bytes: &[u8]) {
        let is_last = self.offset >= self.source.size();
        match &mut self.state {
            State::Undecided => self.piece.push_str(str::from_utf8(bytes).unwrap_or_default()),
            State::Decoding(decoder) => {
                self.piece.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                self.has_errors |= decoder.decode_to_string(bytes, &mut self.piece, is_last).2;
            }
            State::Utf32(form) => {
                for character in form.units(bytes).map(char::from_u32) {
                    self.has_errors |= character.is_none();
                    self.piece.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
                }
            }
        }
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.consumed >= self.piece.len() && self.next_piece()?.is_some() {}
        let count = (&self.piece.as_bytes()[self.consumed..]).read(buffer)?;
        self.consumed += count;
        Ok(count)
    }
}
