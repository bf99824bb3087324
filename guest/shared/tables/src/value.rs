//! What a cell holds, and what that is in a column of some type.

use crate::date::Date;
use crate::number::Figure;
use crate::{Column, Kind};
use std::{borrow::Cow, fmt};

/// As the file stores it. A date is a text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value<'a> {
    #[default]
    Empty,
    Text(&'a str),
    Number(f64),
    Bool(bool),
}

/// As SQL sees it.
#[derive(Clone, Debug, PartialEq)]
pub enum Typed<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(Cow<'a, str>),
}

impl Value<'_> {
    /// Nothing, or the dash that stands for nothing among figures.
    #[inline]
    pub(crate) fn is_blank(self) -> bool {
        const DASHES: [&str; 5] = ["", "-", "–", "—", "−"];
        let is_sign = |c: char| c.is_whitespace() || "$€£¥%".contains(c);
        match self {
            Self::Text(text) if text.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric) => {
                false
            }
            Self::Text(text) => text.len() < 12 && DASHES.contains(&text.trim_matches(is_sign)),
            other => other == Self::Empty,
        }
    }
}

impl fmt::Display for Value<'_> {
    /// A number has the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Bool(is_true) => f.write_str(if is_true { "TRUE" } else { "FALSE" }),
            Self::Number(number) => match format!("{number:.14e}").parse::<f64>().unwrap_or(number)
            {
                0.0 => f.write_str("0"),
                rounded if (1e-9..1e21).contains(&rounded.abs()) => write!(f, "{rounded}"),
                rounded => write!(f, "{rounded:e}"),
            },
        }
    }
}

impl fmt::Display for Typed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Integer(number) => number.fmt(f),
            Self::Real(number) => Value::Number(*number).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Column {
    /// None for a value that is not of the column's type.
    pub fn read<'a>(&self, value: Value<'a>) -> Option<Typed<'a>> {
        let number = |number: f64| match self.kind {
            Kind::Integer if number.fract() == 0.0 => Typed::Integer(number as i64),
            _ => Typed::Real(number),
        };
        match (self.kind, value) {
            (_, Value::Empty) => Some(Typed::Null),
            (Kind::Text, Value::Text(text)) => Some(Typed::Text(text.into())),
            (Kind::Text, other) => Some(Typed::Text(other.to_string().into())),
            (_, value) if value.is_blank() => Some(Typed::Null),
            (Kind::Date, Value::Text(text)) => {
                Date::of(text)?.iso(self.is_day_first).map(Typed::Text)
            }
            (Kind::Date, _) => None,
            (_, Value::Text(text)) => Figure::of(text)?.value(self.has_decimal_comma).map(number),
            (_, Value::Number(stored)) => Some(number(stored)),
            (_, Value::Bool(is_true)) => Some(number(u8::from(is_true).into())),
        }
    }
}
