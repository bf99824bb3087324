//! The tokens of an RTF file.

use satchel_io::{Budget, Result, SourceReader};
use std::io::Read;

/// The most letters, and the most digits, in a control word.
const MAX_WORD_BYTES: usize = 32;
/// A window with this much left holds the next control word whole.
const LOOKAHEAD_BYTES: usize = 4 * MAX_WORD_BYTES;
const WINDOW_BYTES: usize = 16 << 10;

pub enum Token<'a> {
    Open,
    Close,
    /// A control word or symbol, and its number.
    Word(&'a str, Option<i32>),
    /// Text in the font's encoding, or hexadecimal data. It may end anywhere.
    Text(&'a [u8]),
    /// One byte of text, given by its code.
    Escaped(u8),
    Binary(&'a [u8]),
}

pub struct Lexer<'a> {
    reader: SourceReader<'a>,
    budget: &'a Budget<'a>,
    window: Vec<u8>,
    /// Where in the window the next token starts.
    at: usize,
    binary_left: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(reader: SourceReader<'a>, budget: &'a Budget<'a>) -> Self {
        Self { reader, budget, window: Vec::new(), at: 0, binary_left: 0 }
    }

    pub fn position(&self) -> u64 {
        self.reader.position()
    }

    pub fn next(&mut self) -> Result<Option<Token<'_>>> {
        if self.window.len() - self.at < LOOKAHEAD_BYTES {
            self.refill()?;
        }
        let rest = &self.window[self.at..];
        let (token, length) = match rest {
            [] => return Ok(None),
            _ if self.binary_left > 0 => {
                let length = self.binary_left.min(rest.len());
                self.binary_left -= length;
                (Token::Binary(&rest[..length]), length)
            }
            [b'{', ..] => (Token::Open, 1),
            [b'}', ..] => (Token::Close, 1),
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => word(rest),
            [b'\\', after @ ..] => symbol(after),
            _ => text(rest),
        };
        if let Token::Word("bin", Some(count)) = token {
            self.binary_left = usize::try_from(count).unwrap_or(0);
        }
        self.at += length;
        self.budget.spend(4 + length as u64 / 2)?;
        Ok(Some(token))
    }

    fn refill(&mut self) -> Result<()> {
        self.window.drain(..std::mem::take(&mut self.at));
        self.reader.by_ref().take(WINDOW_BYTES as u64).read_to_end(&mut self.window)?;
        Ok(())
    }
}

/// A line of text, without the line ends after it, which mean nothing.
fn text(bytes: &[u8]) -> (Token<'_>, usize) {
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let is_text = |byte: &u8| !matches!(byte, b'{' | b'}' | b'\\') && !is_line_end(byte);
    let end = run_end(bytes, 0, WINDOW_BYTES, is_text);
    (Token::Text(&bytes[..end]), run_end(bytes, end, WINDOW_BYTES, is_line_end))
}

/// `bytes` start with the word's backslash.
fn word(bytes: &[u8]) -> (Token<'_>, usize) {
    let name_end = run_end(bytes, 1, MAX_WORD_BYTES, u8::is_ascii_alphabetic);
    let digits = run_end(bytes, name_end, 1, |byte| *byte == b'-');
    let end = run_end(bytes, digits, MAX_WORD_BYTES, u8::is_ascii_digit);
    let (name, number) = str::from_utf8(&bytes[1..end]).unwrap_or_default().split_at(name_end - 1);
    (Token::Word(name, number.parse().ok()), run_end(bytes, end, 1, |byte| *byte == b' '))
}

/// `after` follows a backslash, which counts in the length.
fn symbol(after: &[u8]) -> (Token<'_>, usize) {
    match after {
        [] => (Token::Word("", None), 1),
        [b'\'', ..] => {
            let end = run_end(after, 1, 2, u8::is_ascii_hexdigit);
            let digits = str::from_utf8(&after[1..end]).unwrap_or_default();
            (Token::Escaped(u8::from_str_radix(digits, 16).unwrap_or(b'?')), 1 + end)
        }
        [b'\\' | b'{' | b'}', ..] => (Token::Text(&after[..1]), 2),
        [b'\r' | b'\n', ..] => (Token::Word("par", None), 2),
        _ => (Token::Word(str::from_utf8(&after[..1]).unwrap_or_default(), None), 2),
    }
}

/// The end of the run of up to `max` bytes from `start` that fit.
fn run_end(bytes: &[u8], start: usize, max: usize, fits: impl Fn(&u8) -> bool) -> usize {
    start + bytes[start..].iter().take(max).take_while(|byte| fits(byte)).count()
}
