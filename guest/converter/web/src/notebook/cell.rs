//! What is read of a notebook's cell.

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// An empty output takes three bytes in the file and a hundred in memory.
const MAX_ITEMS: usize = 50_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Cell {
    pub cell_type: String,
    pub source: Lines,
    pub outputs: BoundedList<Output>,
    pub attachments: BoundedList<Bundle>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Output {
    pub text: Lines,
    pub data: Option<Box<Bundle>>,
    pub ename: Lines,
    pub evalue: Lines,
}

/// One result in several forms.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Bundle {
    #[serde(rename = "image/png")]
    pub png: Lines,
    #[serde(rename = "image/jpeg")]
    pub jpeg: Lines,
    #[serde(rename = "text/markdown")]
    pub markdown: Lines,
    #[serde(rename = "text/latex")]
    pub latex: Lines,
    #[serde(rename = "text/html")]
    pub html: Lines,
    #[serde(rename = "text/plain")]
    pub plain: Lines,
}

/// Text that is stored as one string or as a list of its lines.
#[derive(Default)]
pub(super) struct Lines(pub String);

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Lines {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Self, A::Error> {
        while let Some(line) = lines.next_element::<String>()? {
            self.0.push_str(&line);
        }
        Ok(self)
    }
}

/// The items of a list, or of an object with their keys.
#[derive(Default)]
pub(super) struct BoundedList<T>(pub Vec<(String, T)>);

impl<T> BoundedList<T> {
    fn push<E: Error>(&mut self, item: (String, T)) -> Result<(), E> {
        if self.0.len() == MAX_ITEMS {
            return Err(E::custom("a cell has too many outputs"));
        }
        self.0.push(item);
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for BoundedList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for BoundedList<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.push((String::new(), item))?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.push(entry)?;
        }
        Ok(self)
    }
}
