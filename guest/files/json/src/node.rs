//! A value of a document, and the look-ups on it.

use crate::scan::Scanner;
use crate::{Document, Place, StringReader};
use satchel_io::Result;
use std::{iter, ops::Range};

/// Longer than any name, id or URL that is worth reading whole.
const SHORT_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Missing,
    Null,
    /// A number or a boolean.
    Scalar,
    String,
    Array,
    Object,
}

/// A look-up that finds nothing gives a missing node, on which further look-ups find nothing.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    pub kind: Kind,
    pub start: u64,
    pub end: u64,
}

impl<'a> Node<'a> {
    pub(crate) fn missing(document: &'a Document<'a>) -> Self {
        Self { document, kind: Kind::Missing, start: 0, end: 0 }
    }

    pub(crate) fn at(document: &'a Document<'a>, span: Range<u64>) -> Result<Self> {
        let kind = match Scanner::new(&document.cache, span.start).peek()? {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b'"') => Kind::String,
            Some(b'n') => Kind::Null,
            _ => Kind::Scalar,
        };
        Ok(Self { document, kind, start: span.start, end: span.end })
    }

    pub fn span(self) -> Range<u64> {
        self.start..self.end
    }

    pub fn size(self) -> u64 {
        self.end - self.start
    }

    /// Neither missing nor null.
    pub fn is_set(self) -> bool {
        !matches!(self.kind, Kind::Missing | Kind::Null)
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    pub fn get(self, name: &str) -> Self {
        let [value] = self.pick([name]);
        value
    }

    /// Several members in one pass. Of two with one name the last counts, as in JavaScript.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Self; N] {
        let mut found = [Self::missing(self.document); N];
        for (key, value) in self.members() {
            let key = key.text().unwrap_or_default();
            if let Some(index) = names.iter().position(|name| *name == key) {
                found[index] = value;
            }
        }
        found
    }

    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(Kind::Object);
        iter::from_fn(move || children.next().zip(children.next()))
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.children(Kind::Array)
    }

    /// The elements, each with its place among them.
    pub fn placed_elements(self) -> impl Iterator<Item = (Self, Place)> {
        let mut elements = self.elements().peekable();
        let mut previous_end = None;
        iter::from_fn(move || {
            let element = elements.next()?;
            let place = Place {
                span: element.span(),
                previous_end: previous_end.replace(element.end),
                next_start: elements.peek().map(|next| next.start),
            };
            Some((element, place))
        })
    }

    /// The elements of an array, or else the value itself.
    pub fn one_or_many(self) -> impl Iterator<Item = Self> {
        self.elements().chain((self.kind != Kind::Array).then_some(self))
    }

    /// The text of a short string.
    pub fn text(self) -> Option<String> {
        self.text_within(SHORT_BYTES)
    }

    /// The text of a string whose JSON has at most `max_bytes`.
    pub fn text_within(self, max_bytes: u64) -> Option<String> {
        (self.size() <= max_bytes).then(|| self.head(usize::MAX))?
    }

    /// The start of a string of any length.
    pub fn head(self, length: usize) -> Option<String> {
        let bytes = self.document.keep_fault(self.string()?.next(length))?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn string(self) -> Option<StringReader<'a>> {
        let reader = self.document.cache.reader(self.start + 1);
        (self.kind == Kind::String).then(|| StringReader::new(reader, self.end - 1))
    }

    pub fn number(self) -> Option<u64> {
        self.json()?.parse().ok()
    }

    /// A short value as it was written.
    pub fn json(self) -> Option<String> {
        self.json_within(SHORT_BYTES)
    }

    /// A value of at most `max_bytes` as it was written.
    pub fn json_within(self, max_bytes: u64) -> Option<String> {
        if self.kind == Kind::Missing || self.size() > max_bytes {
            return None;
        }
        let bytes = self.document.cache.read(self.start, self.size() as usize);
        Some(String::from_utf8_lossy(&self.document.keep_fault(bytes)?).into_owned())
    }

    /// The values between the brackets; for an object, keys and values in turn.
    fn children(self, kind: Kind) -> impl Iterator<Item = Self> {
        let mut position = if self.kind == kind { self.start + 1 } else { self.end };
        iter::from_fn(move || {
            let child = self.document.keep_fault(self.child_from(position))??;
            position = child.end;
            Some(child)
        })
    }

    fn child_from(self, position: u64) -> Result<Option<Self>> {
        if position >= self.end {
            return Ok(None);
        }
        let mut scanner = Scanner::new(&self.document.cache, position);
        if !scanner.take(b',')? {
            scanner.take(b':')?;
        }
        if matches!(scanner.peek()?, Some(b']' | b'}')) {
            return Ok(None);
        }
        let start = scanner.position();
        let span = match self.document.ends.get(&start) {
            Some(&end) => start..end,
            None => scanner.value(|_| {})?,
        };
        Self::at(self.document, span).map(Some)
    }
}
