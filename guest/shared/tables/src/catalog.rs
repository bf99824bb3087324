//! What a file of cells holds.

use crate::{FOOTER_BYTES, MARK, Value};
use satchel_io::{Result, Source};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The writer stays below this, and a reader holds it whole.
pub(crate) const MAX_CATALOG_BYTES: usize = 3 << 20;
const EXAMPLES: usize = 3;
const EXAMPLE_BYTES: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// A CSV file has one without a name, and a document has none.
    pub sheets: Vec<Sheet>,
    pub tables: Vec<Table>,
    /// What is missing or was guessed, each as a sentence.
    pub caveats: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Its bytes in parts, each with the numbers of the rows that lie there.
    pub parts: Vec<(Range<u64>, Range<u32>)>,
    /// One more than its last column.
    pub width: u32,
    pub merges: Vec<Merge>,
}

/// A cell that reaches down over several rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Merge {
    pub column: u32,
    pub first_row: u32,
    pub last_row: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Table {
    /// An index among the sheets.
    pub sheet: Option<usize>,
    /// Such as `A3:F20` or `page 4`.
    pub place: String,
    /// Those of its rows, without the header.
    pub bytes: Range<u64>,
    pub rows: u64,
    /// In the order of their indices.
    pub columns: Vec<Column>,
    pub hidden_rows: u64,
    /// With their labels.
    pub totals: Sample,
    /// What was guessed or left out, each as a sentence.
    pub caveats: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    pub index: u32,
    /// No other field of the table has it, in any case.
    pub name: String,
    pub kind: Kind,
    #[serde(skip_serializing_if = "is_default")]
    pub has_decimal_comma: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_day_first: bool,
    /// Whether it is text for the sake of values such as `00501`.
    #[serde(skip)]
    pub has_codes: bool,
    /// The values that are not of its type.
    #[serde(skip_serializing_if = "is_default")]
    pub misfits: Sample,
    /// What to say of it to whoever uses it, after its name.
    #[serde(skip_serializing_if = "is_default")]
    pub caveats: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Text,
    Integer,
    Real,
    Date,
}

/// How many there are of something, and the first few.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub count: u64,
    pub examples: Vec<String>,
}

/// A column as SQL has it. The numbers are indices among the table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Column(usize),
    /// The values that the column has as NULL, as they are written.
    Misfits(usize),
    IsHidden,
    IsTotal,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Catalog {
    /// None unless the file is one of cells, of this version.
    pub fn of(source: &dyn Source) -> Result<Option<Self>> {
        let end = source.size().saturating_sub(FOOTER_BYTES as u64);
        let footer = source.read(end, FOOTER_BYTES)?;
        let [start, MARK] = footer.as_chunks().0 else { return Ok(None) };
        let start = u64::from_le_bytes(*start);
        match end.checked_sub(start).filter(|length| *length <= MAX_CATALOG_BYTES as u64) {
            Some(length) => Ok(serde_json::from_slice(&source.read(start, length as usize)?).ok()),
            None => Ok(None),
        }
    }

    pub fn sheet_of(&self, table: &Table) -> Option<&Sheet> {
        self.sheets.get(table.sheet?)
    }
}

impl Sheet {
    /// One more than its last row.
    pub fn height(&self) -> u32 {
        self.parts.iter().map(|(_, rows)| rows.end).max().unwrap_or(0)
    }
}

impl Table {
    /// Each with its name and its type.
    pub fn fields(&self) -> Vec<(Field, String, Kind)> {
        let columns = || self.columns.iter().enumerate();
        let own = columns().map(|(at, it)| (Field::Column(at), it.name.clone(), it.kind));
        let misfits = columns().filter(|(_, it)| it.misfits.count > 0);
        let misfits = misfits.map(|(at, it)| (Field::Misfits(at), it.misfits_name(), Kind::Text));
        let flags = [
            (self.hidden_rows > 0).then(|| (Field::IsHidden, HIDDEN.into(), Kind::Integer)),
            (self.totals.count > 0).then(|| (Field::IsTotal, TOTAL.into(), Kind::Integer)),
        ];
        own.chain(misfits).chain(flags.into_iter().flatten()).collect()
    }
}

pub(crate) const HIDDEN: &str = "_hidden";
pub(crate) const TOTAL: &str = "_total";
pub(crate) const MISFITS_ENDING: &str = " (text)";

impl Column {
    pub(crate) fn misfits_name(&self) -> String {
        format!("{}{MISFITS_ENDING}", self.name)
    }
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Integer => "integer",
            Self::Real => "real",
            Self::Date => "date",
        }
    }
}

impl Sample {
    #[inline]
    pub(crate) fn add(&mut self, value: Value) {
        /// Past these, it is not worth looking for an example that differs from the others.
        const LOOKED_AT: u64 = 50;
        self.count += 1;
        if self.examples.len() < EXAMPLES && self.count <= LOOKED_AT {
            let mut example = value.to_string();
            example.truncate(example.floor_char_boundary(EXAMPLE_BYTES));
            if !self.examples.contains(&example) {
                self.examples.push(example);
            }
        }
    }
}
