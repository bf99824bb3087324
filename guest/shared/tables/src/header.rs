//! Decides how many of a table's first rows are its header, and names the columns.

use crate::catalog::{HIDDEN, MISFITS_ENDING, TOTAL};
use crate::{Cell, Column, Kind, Row, Typed, Value};
use satchel_document::Position;
use std::collections::HashSet;

/// A header has a row of names, and at most one more that groups them.
pub(crate) const MAX_HEADER_ROWS: usize = 2;
const MAX_NAME_BYTES: usize = 80;
/// Such a number over a column of numbers is its name.
const YEARS: std::ops::RangeInclusive<f64> = 1900.0..=2100.0;

/// How many of a table's first `rows` are its header. `columns` have their types from the rows
/// after these.
pub(crate) fn header_rows(rows: &[Row], columns: &[Column]) -> usize {
    let [first, second] = rows else { return rows.len().min(1) };
    let (names, values) = count_names_and_values(*first, columns);
    if names == 0 && values > 0 {
        return 0;
    }
    let (names, values) = count_names_and_values(*second, columns);
    let has_nothing_above = |cell: Cell| !first.cells().any(|above| above.column == cell.column);
    if values == 0 && names > 1 && second.cells().any(has_nothing_above) { 2 } else { 1 }
}

/// Among a row's cells in columns of numbers or dates: how many look like names, and how many like
/// values.
fn count_names_and_values(row: Row, columns: &[Column]) -> (usize, usize) {
    let (mut names, mut values) = (0, 0);
    for cell in row.cells().filter(|cell| !cell.value.is_blank()) {
        let Ok(at) = columns.binary_search_by_key(&cell.column, |it| it.index) else { continue };
        match columns[at].read(cell.value) {
            _ if columns[at].kind == Kind::Text => {}
            None => names += 1,
            Some(Typed::Integer(number)) if YEARS.contains(&(number as f64)) => names += 1,
            Some(Typed::Real(number)) if number.fract() == 0.0 && YEARS.contains(&number) => {
                names += 1
            }
            Some(_) => values += 1,
        }
    }
    (names, values)
}

/// Names the columns by their header. In a header of two rows, a name in the upper one also applies
/// to the columns to its right, up to the next name.
pub(crate) fn name_columns(header: &[Row], columns: &mut [Column]) {
    let mut rows: Vec<_> = header.iter().map(|row| row.cells().peekable()).collect();
    let mut above = Value::Empty;
    for column in columns.iter_mut() {
        let mut own = rows.iter_mut().map(|cells| {
            while cells.next_if(|cell| cell.column < column.index).is_some() {}
            cells.next_if(|cell| cell.column == column.index).map(|cell| cell.value)
        });
        let (upper, lower) = (own.next().flatten(), own.next().flatten());
        above = upper.or(lower.and(Some(above))).unwrap_or_default();
        column.name = format!("{} {above} {}", column.name, lower.unwrap_or_default());
    }
    make_distinct(columns);
}

fn make_distinct(columns: &mut [Column]) {
    let mut taken = HashSet::from([HIDDEN.to_owned(), TOTAL.to_owned()]);
    for column in columns {
        let words = column.name.split(|c: char| c.is_whitespace() || c.is_control());
        let mut wanted = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
        wanted.truncate(wanted.floor_char_boundary(MAX_NAME_BYTES));
        let letters = Position::column_letters(column.index);
        let mut name = if wanted.is_empty() { letters.clone() } else { wanted };
        let keys = |name: &str| ["", MISFITS_ENDING].map(|ending| name.to_lowercase() + ending);
        while keys(&name).iter().any(|key| taken.contains(key)) {
            name += &format!(" {letters}");
        }
        taken.extend(keys(&name).into_iter().take(1 + usize::from(column.misfits.count > 0)));
        column.name = name;
    }
}
