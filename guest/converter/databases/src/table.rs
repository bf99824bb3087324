//! Writes one table: its start as Markdown, or all of it as stored values.

use satchel_document::{Block, Cell, Row, Text};
use satchel_draft::Draft;
use satchel_io::{Result, abridged};
use satchel_tables::{Standing, Value};
use std::borrow::Cow;

const SHOWN_ROWS: usize = 25;
const SHOWN_VALUE_BYTES: usize = 300;
/// A float holds whole numbers of up to 15 digits as they are. A longer one is an id.
const MAX_WHOLE: u128 = 999_999_999_999_999;
const WORK_PER_VALUE: u64 = 12;

pub struct Column {
    pub name: String,
    /// Its type, and what else the file says of it.
    pub about: String,
}

pub enum Datum<'a> {
    Null,
    Bool(bool),
    Whole(i128),
    Real(f64),
    Text(Cow<'a, str>),
}

impl<'a> Datum<'a> {
    /// Some writers do not mark their strings as such.
    pub fn of_bytes(bytes: &'a [u8]) -> Self {
        let text = str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()));
        Self::Text(text.map_or_else(|| format!("({} bytes)", bytes.len()).into(), Cow::Borrowed))
    }

    fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Bool(is_true) => Value::Bool(*is_true).to_string().into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => format!("{number:?}").trim_end_matches(".0").to_owned().into(),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }

    /// Stored numbers are floats. One that a float would change becomes text, and NaN becomes null.
    fn for_storing(self) -> Self {
        match self {
            Self::Whole(number) if number.unsigned_abs() > MAX_WHOLE => {
                Self::Text(number.to_string().into())
            }
            Self::Real(number) if number.is_nan() => Self::Null,
            Self::Real(number) if number.is_infinite() => Self::Text(number.to_string().into()),
            other => other,
        }
    }

    fn value(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Empty,
            Self::Bool(is_true) => Value::Bool(*is_true),
            Self::Whole(number) => Value::Number(*number as f64),
            Self::Real(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text),
        }
    }
}

pub struct Table<'a, 'b> {
    draft: &'a mut Draft<'b>,
    total: u64,
    count: u32,
}

impl<'a, 'b> Table<'a, 'b> {
    /// A file with one table has no `name` for it.
    pub fn begin(
        draft: &'a mut Draft<'b>,
        name: Option<&str>,
        columns: &[Column],
        total: u64,
    ) -> Result<Self> {
        if let Some(cells) = &mut draft.cells {
            if let Some(name) = name {
                cells.begin_sheet(name, false)?;
            }
            cells.begin_table("rows")?;
            columns.iter().for_each(|column| cells.add_column(&column.name));
            return Ok(Self { draft, total, count: 0 });
        }
        if let Some(name) = name {
            draft.block(&Block::heading(2, name))?;
        }
        let describe = |Column { name, about }: &Column| {
            if about.is_empty() { name.clone() } else { format!("{name} ({about})") }
        };
        let all: Vec<String> = columns.iter().map(describe).collect();
        let rows = if total == 1 { "row" } else { "rows" };
        draft.block(&Block::body(&*format!("{total} {rows}. Columns: {}.", all.join("; "))))?;
        if total > 0 {
            draft.begin_table(columns.len())?;
            draft
                .table_rows(&[row_of(columns.iter().map(|column| column.name.as_str().into()))])?;
        }
        Ok(Self { draft, total, count: 0 })
    }

    pub fn wants_more(&self) -> bool {
        self.draft.cells.is_some() || (self.count as usize) < SHOWN_ROWS
    }

    pub fn add<'c>(&mut self, row: impl Iterator<Item = Datum<'c>>) -> Result<()> {
        self.count = self.count.saturating_add(1);
        if self.draft.cells.is_none() {
            let shown = row.map(|it| abridged(&it.text(), SHOWN_VALUE_BYTES).into());
            return self.draft.table_rows(&[row_of(shown)]);
        }
        let row: Vec<Datum> = row.map(Datum::for_storing).collect();
        self.draft.budget.spend(WORK_PER_VALUE * (1 + row.len() as u64))?;
        self.draft.budget.reach(self.count.into(), self.total);
        let cells = (0..).zip(&row).map(|(column, it)| satchel_tables::Cell {
            column,
            value: it.value(),
            formula: "",
        });
        self.draft.store_row(self.count, Standing::default(), cells)
    }

    pub fn end(self) -> Result<()> {
        let Self { draft, total, count } = self;
        if u64::from(count) >= total || draft.cells.is_some() {
            return Ok(());
        }
        draft.notice(&format!(
            "These are the first {count} of {total} rows. A query reads all of them."
        ))
    }
}

fn row_of<'a>(texts: impl Iterator<Item = Cow<'a, str>>) -> Row {
    texts.map(|text| Cell::new(Text::from(&*text))).collect()
}
