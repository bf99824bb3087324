//! Builds objects from tokens, as leniently as viewers do.

use super::object::Name;
use super::{Dict, Id, Lexer, Object, Token};
use satchel_io::{Error, Result};
use std::rc::Rc;

/// Real files nest a dozen deep; the stack holds a few thousand.
const MAX_DEPTH: u32 = 64;
/// Roughly the memory that a parsed value holds.
const VALUE_BYTES: usize = 48;

type Decrypt<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

/// Smaller than an [`Error`], so that a value comes back in registers.
enum ParseError {
    TooManyValues,
    TooDeep,
}

type Parsed<T> = std::result::Result<T, ParseError>;

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        match error {
            ParseError::TooManyValues => Self::limit_exceeded(
                "An object of the PDF has more values than allowed (maxObjectValues).",
            ),
            ParseError::TooDeep => Self::corrupt("An object of the PDF is nested without end."),
        }
    }
}

pub struct Parser<'a> {
    pub lexer: Lexer<'a>,
    /// Applied to each string.
    pub decrypt: Option<Decrypt<'a>>,
    values: u64,
    max_values: u64,
}

impl<'a> Parser<'a> {
    pub fn new(bytes: &'a [u8], max_values: u64) -> Self {
        Self { lexer: Lexer::new(bytes), decrypt: None, values: 0, max_values }
    }

    /// About how much memory the objects parsed so far hold.
    pub fn weight(&self) -> usize {
        self.values as usize * VALUE_BYTES + self.lexer.at
    }

    /// Reads `12 0 obj`.
    pub fn header(&mut self) -> Option<(Id, u16)> {
        match (self.lexer.next()?, self.lexer.next()?, self.lexer.next()?) {
            (
                Token::Int(id),
                Token::Int(generation),
                Token::Word([b'o', b'b', b'j', rest @ ..]),
            ) => {
                self.lexer.at -= rest.len();
                Some((id.try_into().ok()?, generation as u16))
            }
            _ => None,
        }
    }

    pub fn object(&mut self) -> Result<Object> {
        let Some(token) = self.lexer.next() else { return Ok(Object::Null) };
        Ok(self.value(token, 0)?)
    }

    /// Reads the entries of a dictionary whose start has been read.
    pub fn entries(&mut self) -> Result<Dict> {
        Ok(self.dict(0)?)
    }

    #[inline(always)]
    fn value(&mut self, token: Token<'a>, depth: u32) -> Parsed<Object> {
        self.values += 1;
        if self.values > self.max_values {
            return Err(ParseError::TooManyValues);
        }
        if depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        Ok(match token {
            Token::Int(number) => self.reference(number).map_or(Object::Int(number), Object::Ref),
            Token::Real(number) => Object::Real(number),
            Token::Name(raw) => Object::Name(Name::unescaped(raw)),
            Token::Literal(_) | Token::Escaped(_) | Token::Hex(_) => self.string(token),
            Token::ArrayStart => Object::Array(self.array(depth + 1)?),
            Token::DictStart => Object::Dict(self.dict(depth + 1)?),
            Token::Word(b"true") => Object::Bool(true),
            Token::Word(b"false") => Object::Bool(false),
            Token::Word(_) | Token::ArrayEnd | Token::DictEnd => Object::Null,
        })
    }

    fn string(&self, token: Token) -> Object {
        let mut scratch = Vec::new();
        let bytes = token.string(&mut scratch).unwrap_or_default();
        Object::String(self.decrypt.map_or_else(|| bytes.into(), |it| it(bytes).into()))
    }

    /// Reads the `0 R` that makes the number before it a reference.
    #[inline(always)]
    fn reference(&mut self, number: i64) -> Option<Id> {
        let rest = self.lexer.rest().trim_ascii_start();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let after = rest[digits..].trim_ascii_start().strip_prefix(b"R").filter(|_| digits > 0)?;
        self.lexer.at += self.lexer.rest().len() - after.len();
        number.try_into().ok()
    }

    /// The next token, unless it shows that a closing bracket was left out.
    #[inline(always)]
    fn inner_token(&mut self) -> Option<Token<'a>> {
        let before = self.lexer.at;
        let token = self.lexer.next()?;
        if matches!(token, Token::Word(b"endobj" | b"stream" | b"startxref" | b"ID")) {
            self.lexer.at = before;
            return None;
        }
        Some(token)
    }

    fn array(&mut self, depth: u32) -> Parsed<Rc<[Object]>> {
        let mut items = Vec::with_capacity(8);
        while let Some(token) = self.inner_token().filter(|token| !matches!(token, Token::ArrayEnd))
        {
            items.push(self.value(token, depth)?);
        }
        Ok(items.into())
    }

    fn dict(&mut self, depth: u32) -> Parsed<Dict> {
        let mut entries = Vec::with_capacity(8);
        let mut key = None;
        while let Some(token) = self.inner_token().filter(|token| !matches!(token, Token::DictEnd))
        {
            match (key.take(), token) {
                (Some(key), _) => entries.push((key, self.value(token, depth)?)),
                (None, Token::Name(raw)) => key = Some(Name::unescaped(raw)),
                (None, _) => {}
            }
        }
        Ok(Dict::new(entries))
    }
}
