//! The tokens of an RTF file.

use satchel_io::{Budget, Result, SourceReader};
use std::io::BufRead;

const MAX_WORD_BYTES: usize = 32;
const MAX_TEXT_BYTES: usize = 16 << 10;

pub enum Token<'a> {
    Open,
    Close,
    /// A control word or symbol, and its number.
    Word(&'a str, Option<i32>),
    /// Text in the font's encoding, or hexadecimal data.
    Text(&'a [u8]),
    Binary(&'a [u8]),
}

pub struct Lexer<'a> {
    reader: SourceReader<'a>,
    budget: &'a Budget<'a>,
    buffer: Vec<u8>,
    binary_left: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(reader: SourceReader<'a>, budget: &'a Budget<'a>) -> Self {
        Self { reader, budget, buffer: Vec::new(), binary_left: 0 }
    }

    pub fn position(&self) -> u64 {
        self.reader.position()
    }

    pub fn next(&mut self) -> Result<Option<Token<'_>>> {
        self.buffer.clear();
        self.budget.spend(4)?;
        if self.binary_left > 0 {
            self.binary_left -= self.take(self.binary_left.min(MAX_TEXT_BYTES), |_| true)?;
            return Ok((!self.buffer.is_empty()).then_some(Token::Binary(&self.buffer)));
        }
        if self.take(MAX_TEXT_BYTES, |byte| !matches!(byte, b'{' | b'}' | b'\\'))? > 0 {
            self.buffer.retain(|byte| !matches!(byte, b'\r' | b'\n'));
            return Ok(Some(Token::Text(&self.buffer)));
        }
        self.take(1, |_| true)?;
        Ok(match self.buffer.pop() {
            Some(b'{') => Some(Token::Open),
            Some(b'}') => Some(Token::Close),
            Some(_) => Some(self.control()?),
            None => None,
        })
    }

    fn control(&mut self) -> Result<Token<'_>> {
        let length = self.take(MAX_WORD_BYTES, |byte| byte.is_ascii_alphabetic())?;
        if length == 0 {
            return self.symbol();
        }
        self.take(1, |byte| byte == b'-')?;
        self.take(MAX_WORD_BYTES, |byte| byte.is_ascii_digit())?;
        let number =
            str::from_utf8(&self.buffer[length..]).ok().and_then(|digits| digits.parse().ok());
        self.take(1, |byte| byte == b' ')?;
        let word = str::from_utf8(&self.buffer[..length]).unwrap_or_default();
        if word == "bin" {
            self.binary_left = number.and_then(|count| usize::try_from(count).ok()).unwrap_or(0);
        }
        Ok(Token::Word(word, number))
    }

    fn symbol(&mut self) -> Result<Token<'_>> {
        self.take(1, |_| true)?;
        Ok(match self.buffer[..] {
            [b'\''] => {
                self.take(2, |byte| byte.is_ascii_hexdigit())?;
                let digits = str::from_utf8(&self.buffer[1..]).unwrap_or_default();
                self.buffer[0] = u8::from_str_radix(digits, 16).unwrap_or(b'?');
                Token::Text(&self.buffer[..1])
            }
            [b'\\' | b'{' | b'}'] => Token::Text(&self.buffer),
            [b'\r' | b'\n'] => Token::Word("par", None),
            _ => Token::Word(str::from_utf8(&self.buffer).unwrap_or_default(), None),
        })
    }

    /// Moves up to `max` bytes that fit to the buffer, and returns how many.
    fn take(&mut self, max: usize, fits: impl Fn(u8) -> bool) -> Result<usize> {
        let mut taken = 0;
        loop {
            let bytes = self.reader.fill_buf()?;
            let count = bytes.iter().take(max - taken).take_while(|byte| fits(**byte)).count();
            let is_done = count == 0 || count < bytes.len();
            self.buffer.extend_from_slice(&bytes[..count]);
            self.reader.consume(count);
            taken += count;
            if is_done {
                return self.budget.spend(taken as u64 / 2).map(|()| taken);
            }
        }
    }
}
