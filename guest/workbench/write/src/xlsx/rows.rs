//! A query's result as a workbook.

use super::book::Book;
use super::cell::{Cell, Content};
use super::values::{GENERAL_DIGITS, MAX_DIGITS, date};
use crate::{RowWriter, columns::estimate_width};
use satchel_io::{Result, SinkWriter};
use satchel_tables::{Typed, formula::ROWS};

/// The columns are fitted to the rows that take so much.
const HELD_BYTES: usize = 1 << 20;

pub struct Rows<'a> {
    book: Book<'a>,
    header: Vec<String>,
    /// A sheet's first rows, until it is begun.
    held: Vec<Vec<Cell>>,
    held_bytes: usize,
    is_streaming: bool,
}

impl<'a> Rows<'a> {
    pub fn new(names: &[&str], out: &'a mut SinkWriter) -> Self {
        let header = names.iter().map(|name| (*name).into()).collect();
        Self { book: Book::new(out), header, held: Vec::new(), held_bytes: 0, is_streaming: false }
    }

    fn begin_sheet(&mut self) -> Result<()> {
        (self.is_streaming, self.held_bytes) = (true, 0);
        self.book.begin_sheet("", Some(&self.header), &std::mem::take(&mut self.held))
    }
}

impl RowWriter for Rows<'_> {
    /// What a sheet cannot hold goes on to the next.
    fn row(&mut self, values: &[Typed]) -> Result<()> {
        self.is_streaming &= self.book.rows() < ROWS;
        let mut cells: Vec<_> = values.iter().map(cell).collect();
        if self.is_streaming {
            return self.book.row(&cells);
        }
        for (cell, text) in cells.iter_mut().zip(values.iter().map(Typed::to_string)) {
            let max_bytes = if cell.format.is_empty() { GENERAL_DIGITS + 1 } else { usize::MAX };
            cell.width = estimate_width(&text[..text.floor_char_boundary(max_bytes)]);
            self.held_bytes += size_of::<Cell>() + text.len();
        }
        self.held.push(cells);
        if self.held_bytes > HELD_BYTES { self.begin_sheet() } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if !self.is_streaming {
            self.begin_sheet()?;
        }
        self.book.finish(None)
    }
}

fn cell(value: &Typed) -> Cell {
    let has_digits = |number: &i64, count: usize| number.unsigned_abs() >= 10_u64.pow(count as u32);
    match value {
        Typed::Integer(number) if !has_digits(number, MAX_DIGITS) => {
            let format =
                if has_digits(number, GENERAL_DIGITS) { "0".into() } else { String::new() };
            Cell { format, ..Content::Number(*number as f64).into() }
        }
        Typed::Real(number) if number.is_finite() => Content::Number(*number).into(),
        Typed::Text(text) if let Some((serial, format)) = date(text) => {
            Cell { format, ..Content::Number(serial).into() }
        }
        Typed::Text(text) => Content::Text(text.to_string()).into(),
        other => Content::Text(other.to_string()).into(),
    }
}
