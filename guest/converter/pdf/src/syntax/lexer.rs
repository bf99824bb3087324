//! Splits bytes into tokens without allocating.

use super::string::{unescape_literal, unhex};

/// Names and strings are as written: without their delimiters, and still escaped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Int(i64),
    Real(f64),
    Name(&'a [u8]),
    /// A string in parentheses, without a backslash and with one.
    Literal(&'a [u8]),
    Escaped(&'a [u8]),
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
    #[inline(always)]
    pub fn string<'s>(&self, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]>
    where
        'a: 's,
    {
        match *self {
            Self::Literal(raw) => return Some(raw),
            Self::Escaped(raw) => unescape_literal(raw, scratch),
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

#[inline(always)]
fn is_operator(word: &[u8]) -> bool {
    !matches!(word, b"true" | b"false" | b"null")
}

/// A number whose eight bytes are all `byte`. The functions below test eight bytes at once as one
/// number (SWAR). A loop over a short token would end in a branch that no processor can predict.
const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// How many of eight bytes stand before the first parenthesis or backslash.
#[inline(always)]
fn before_delimiter(bytes: u64) -> usize {
    // `zeros` sets the top bit of the first byte that is zero. The two parentheses differ only in
    // their lowest bit, so one test finds both.
    let zeros = |bytes: u64| bytes.wrapping_sub(repeated(1)) & !bytes;
    let found = zeros((bytes | repeated(1)) ^ repeated(b')')) | zeros(bytes ^ repeated(b'\\'));
    (found & repeated(0x80)).trailing_zeros() as usize / 8
}

/// How many digits eight bytes start with, and their value.
#[inline(always)]
fn leading_digits(bytes: u64) -> (usize, u64) {
    // This turns digits into 0 to 9. Adding 118 then sets the top bit of any other byte.
    let digits = bytes ^ repeated(b'0');
    let others = (digits.wrapping_add(repeated(0x80 - 10)) | digits) & repeated(0x80);
    let count = others.trailing_zeros() / 8;
    // Shifting pads the number to eight digits with leading zeros. Three multiplications then join
    // neighbours: into numbers of two digits, of four, and of eight.
    let digits = digits.unbounded_shl(64 - 8 * count);
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (count as usize, fours.wrapping_mul(10_000 << 32 | 1) >> 32)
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
    pub fn is_at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    /// Reads tokens into `operands` up to an operator. Returns how many, and that operator unless
    /// the bytes or the room ended first. It calls nothing and is not inlined, so that its values
    /// stay in registers.
    #[inline(never)]
    pub fn instruction(&mut self, operands: &mut [Token<'a>]) -> (usize, Option<&'a [u8]>) {
        let (mut lexer, mut count, mut operator) = (self.clone(), 0, None);
        for operand in operands {
            match lexer.next() {
                Some(Token::Word(word)) if word.len() < 4 || is_operator(word) => {
                    operator = Some(word);
                    break;
                }
                Some(token) => *operand = token,
                None => break,
            }
            count += 1;
        }
        self.at = lexer.at;
        (count, operator)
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

    /// Moves past `byte` if it is next, and tells whether it was.
    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    /// The next eight bytes, the first of them lowest.
    #[inline(always)]
    fn next_eight(&self) -> Option<u64> {
        self.rest().first_chunk().map(|bytes| u64::from_le_bytes(*bytes))
    }

    #[inline(always)]
    fn literal(&mut self) -> Token<'a> {
        let (start, mut depth, mut is_escaped) = (self.at, 1u32, false);
        let end = loop {
            while let Some(bytes) = self.next_eight() {
                let plain = before_delimiter(bytes);
                self.at += plain;
                if plain < 8 {
                    break;
                }
            }
            let Some(byte) = self.peek() else {
                self.at = self.bytes.len();
                break self.at;
            };
            self.at += 1;
            match byte {
                b')' if depth == 1 => break self.at - 1,
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'\\' => (self.at, is_escaped) = (self.at + 1, true),
                _ => {}
            }
        };
        let raw = &self.bytes[start..end];
        if is_escaped { Token::Escaped(raw) } else { Token::Literal(raw) }
    }

    /// Appends digits to `value`, and tells how many there were.
    #[inline(always)]
    fn digits(&mut self, value: &mut i64, most: usize) -> usize {
        const POWERS: [i64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
        if let Some((count, digits)) = self.next_eight().map(leading_digits)
            && count < POWERS.len()
            && count <= most
        {
            self.at += count;
            *value = *value * POWERS[count] + digits as i64;
            return count;
        }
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
        let mut sign = 1 - 2 * i64::from(self.eat(b'-'));
        while let Some(byte @ (b'-' | b'+')) = self.peek() {
            self.at += 1;
            sign = if byte == b'-' { -1 } else { sign };
        }
        let mut value = 0;
        let whole = self.digits(&mut value, MAX_DIGITS);
        if !self.eat(b'.') {
            return Token::Int(sign * value);
        }
        let decimals = self.digits(&mut value, (MAX_DIGITS - whole).min(POWERS.len() - 1));
        // Some writers put the sign inside: `0.00-12`.
        if value == 0 && decimals > 0 && self.eat(b'-') {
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
                b'<' if self.eat(b'<') => Token::DictStart,
                b'>' if self.eat(b'>') => Token::DictEnd,
                b'<' => {
                    let digits = self.take_while(|byte| byte != b'>');
                    self.eat(b'>');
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
