//! A result as a pipe table of bounded size.

use rusqlite::{Result, Row, types::ValueRef};
use satchel_markdown::pipe_row;
use satchel_tables::Typed;

/// A model that needs more rows should aggregate them in the query.
const MAX_ROWS: u64 = 200;
/// Of the answer, a value takes at most this share, and so do the remarks.
const SHARE_DIVISOR: usize = 4;

pub struct Answer {
    text: String,
    remarks: String,
    max_bytes: usize,
    columns: usize,
    shown: u64,
    rows: u64,
}

impl Answer {
    pub fn new(names: &[&str], all_remarks: Vec<String>, max_bytes: u64) -> Self {
        let max_bytes = max_bytes.try_into().unwrap_or(usize::MAX);
        let remarks = listed(&all_remarks, max_bytes / SHARE_DIVISOR);
        let (text, columns) = (String::new(), names.len());
        let mut answer = Self { text, remarks, max_bytes, columns, shown: 0, rows: 0 };
        answer.text = answer.line(names.iter().map(|name| (*name).to_owned()).collect());
        answer.text += &pipe_row(names.iter().map(|_| "---"));
        answer
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        self.rows += 1;
        if self.shown + 1 < self.rows || self.shown == MAX_ROWS {
            return Ok(());
        }
        let values =
            (0..self.columns).map(|at| row.get_ref(at).map(|it| written(it, self.max_bytes)));
        let line = self.line(values.collect::<Result<_>>()?);
        if self.shown == 0 || self.text.len() + line.len() + self.remarks.len() <= self.max_bytes {
            self.text += &line;
            self.shown += 1;
        }
        Ok(())
    }

    pub fn finish(self) -> String {
        let Self { text, remarks, shown, rows, .. } = self;
        let count = match rows {
            0 => "No rows.".into(),
            1 => "1 row.".into(),
            _ if shown == rows => format!("{rows} rows."),
            _ => format!("The first {shown} of {rows} rows. For others, use LIMIT and OFFSET."),
        };
        format!("{text}\n[{count}]{remarks}")
    }

    /// The longest values are cut until the line fits.
    fn line(&self, values: Vec<String>) -> String {
        let room = self.max_bytes / SHARE_DIVISOR;
        let mut max = room;
        while max > 1 && values.iter().map(|it| it.len().min(max)).sum::<usize>() > room {
            max = max * 3 / 4;
        }
        let cut = |value: &String| match value.floor_char_boundary(max) {
            end if end < value.len() => format!("{}… (cut)", &value[..end]),
            _ => value.clone(),
        };
        pipe_row(values.iter().map(cut))
    }
}

/// Each on a line of its own, as far as they fit.
pub fn listed(remarks: &[String], max_bytes: usize) -> String {
    let mut text = String::new();
    for (done, remark) in remarks.iter().enumerate() {
        if text.len() > max_bytes {
            return format!("{text}\n[{} more such remarks.]", remarks.len() - done);
        }
        text += &format!("\n[{remark}]");
    }
    text
}

pub fn typed(value: ValueRef<'_>) -> Typed<'_> {
    match value {
        ValueRef::Null => Typed::Null,
        ValueRef::Integer(number) => Typed::Integer(number),
        ValueRef::Real(number) => Typed::Real(number),
        ValueRef::Text(text) => Typed::Text(String::from_utf8_lossy(text)),
        ValueRef::Blob(bytes) => Typed::Text(format!("({} bytes)", bytes.len()).into()),
    }
}

fn written(value: ValueRef, max_bytes: usize) -> String {
    match value {
        ValueRef::Null => "NULL".into(),
        ValueRef::Text(text) => String::from_utf8_lossy(&text[..text.len().min(max_bytes)]).into(),
        other => typed(other).to_string(),
    }
}
