//! Splits bytes into tokens without allocating.

use super::string::{unescape_literal, unhex};

/// Names and strings are as written: without their delimiters, and still escaped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Int(i64),
    Real(f64),
    Name(&'a [u8]),
    Literal(&'a [u8]),
    Hex(&'a [u8]),
    ArrayStart,
    ArrayEnd,
    DictStart,
    DictEnd,
    /// A keyword or an operator.
    Word(&'a [u8]),
}

impl<'a> Token<'a> {
    #[inline]
    pub fn number(&self) -> Option<f32> {
        match *self {
            Self::Int(value) => Some(value as f32),
            Self::Real(value) => Some(value as f32),
            _ => None,
        }
    }

    /// A string's bytes. `scratch` holds them if they had to be decoded.
    #[inline]
    pub fn string<'s>(&self, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]>
    where
        'a: 's,
    {
        scratch.clear();
        match *self {
            Self::Literal(raw) if !raw.contains(&b'\\') => return Some(raw),
            Self::Literal(raw) => unescape_literal(raw, scratch),
            Self::Hex(raw) => unhex(raw, scratch),
            _ => return None,
        }
        Some(scratch)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Regular,
    Space,
    Delimiter,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Regular; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0 | b'\t' | b'\n' | 0x0c | b'\r' | b' ' => Class::Space,
            b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%' => Class::Delimiter,
            _ => Class::Regular,
        };
        byte += 1;
    }
    classes
};

pub fn is_space(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Space
}

/// Whether the byte can be part of a name or a word.
pub fn is_regular(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Regular
}

#[derive(Clone)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    /// Whether the last token may go on in bytes that the lexer was not given.
    pub fn is_spent(&self) -> bool {
        self.at >= self.bytes.len()
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline(always)]
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|byte| !wanted(*byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[inline(always)]
    fn skip(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    #[inline(always)]
    fn literal(&mut self) -> Token<'a> {
        let (start, mut depth) = (self.at, 1u32);
        while let Some(byte) = self.peek() {
            self.at += 1;
            match byte {
                b'\\' => self.at += 1,
                b'(' => depth += 1,
                b')' if depth == 1 => return Token::Literal(&self.bytes[start..self.at - 1]),
                b')' => depth -= 1,
                _ => {}
            }
        }
        self.at = self.bytes.len();
        Token::Literal(&self.bytes[start..])
    }

    /// Appends digits to `value`, and tells how many there were.
    #[inline(always)]
    fn digits(&mut self, value: &mut i64, most: usize) -> usize {
        let mut count = 0;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            self.at += 1;
            if count < most {
                *value = *value * 10 + i64::from(digit - b'0');
                count += 1;
            }
        }
        count
    }

    #[inline(always)]
    fn number(&mut self) -> Token<'a> {
        const MAX_DIGITS: usize = 18;
        const POWERS: [f64; 10] = [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
        let mut sign = 1;
        while let Some(byte @ (b'-' | b'+')) = self.peek() {
            self.at += 1;
            sign = if byte == b'-' { -1 } else { sign };
        }
        let mut value = 0;
        let whole = self.digits(&mut value, MAX_DIGITS);
        if !self.skip(b'.') {
            return Token::Int(sign * value);
        }
        let decimals = self.digits(&mut value, (MAX_DIGITS - whole).min(POWERS.len() - 1));
        // Some writers put the sign inside: `0.00-12`.
        if value == 0 && decimals > 0 && self.skip(b'-') {
            self.digits(&mut value, 0);
        }
        Token::Real((sign * value) as f64 / POWERS[decimals])
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let byte = self.peek()?;
            match byte {
                b'0'..=b'9' | b'-' | b'+' | b'.' => return Some(self.number()),
                _ if is_regular(byte) => return Some(Token::Word(self.take_while(is_regular))),
                _ => self.at += 1,
            }
            return Some(match byte {
                b'(' => self.literal(),
                b'/' => Token::Name(self.take_while(is_regular)),
                b'[' => Token::ArrayStart,
                b']' => Token::ArrayEnd,
                b'<' if self.skip(b'<') => Token::DictStart,
                b'>' if self.skip(b'>') => Token::DictEnd,
                b'<' => {
                    let digits = self.take_while(|byte| byte != b'>');
                    self.skip(b'>');
                    Token::Hex(digits)
                }
                b'%' => {
                    self.take_while(|byte| byte != b'\n' && byte != b'\r');
                    continue;
                }
                _ => continue,
            });
        }
    }
}
