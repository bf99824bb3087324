//! Tells the tables of a sheet from one another, and from the titles and notes around them.

use super::grid::HeldCell;
use std::collections::BTreeSet;

/// More single cells than this under one another are a column, not titles.
const MAX_TITLE_LINES: usize = 5;
/// A cell further than this from all else does not belong to it.
pub const FAR_CELLS: u32 = 50;
/// Single cells are still one column with one empty row between them.
const MAX_COLUMN_STEP: u32 = 2;

type Row<'a> = &'a [HeldCell];

pub enum Section<'a> {
    /// A title or a note.
    Line(&'a HeldCell),
    /// The first row is the header. Columns that no row fills are left out.
    Table { rows: &'a [Row<'a>], columns: Vec<u32> },
}

/// `has_more` tells that further rows will follow the last section, which is then a table.
pub fn split<'a>(rows: &'a [Row<'a>], has_more: bool) -> Vec<Section<'a>> {
    let (mut sections, mut rest) = (Vec::new(), rows);
    while let Some(first) = rest.first() {
        let is_column = || {
            let is_all = sections.is_empty() && rest.len() > 1 && column_length(rest) == rest.len();
            is_all || (has_more && rest.len() == 1) || column_length(rest) > MAX_TITLE_LINES
        };
        if first.len() == 1 && !is_column() {
            sections.push(Section::Line(&first[0]));
            rest = &rest[1..];
            continue;
        }
        let mut columns = BTreeSet::new();
        let mut length = 0;
        while length == 0 || (length < rest.len() && continues(rest, length, &columns, has_more)) {
            columns.extend(rest[length].iter().map(|cell| cell.at.column));
            length += 1;
        }
        let rows;
        (rows, rest) = rest.split_at(length);
        sections.push(Section::Table { rows, columns: columns.into_iter().collect() });
    }
    sections
}

/// How many rows at the start have one cell, all in the same column and near one another.
fn column_length(rows: &[Row]) -> usize {
    let is_below = |pair: &&[Row]| {
        let is_aligned = pair[1].len() == 1 && pair[1][0].at.column == pair[0][0].at.column;
        is_aligned && distance(pair[0], pair[1]) <= MAX_COLUMN_STEP
    };
    1 + rows.windows(2).take_while(is_below).count()
}

/// Whether row `index` belongs to the table that the rows before it form.
///
/// A row right below does, unless it looks like a header under a list. After empty rows, the next
/// row with several cells decides: the table goes on if most of that row's cells are in known
/// columns, and it does not look like a new header.
fn continues(rows: &[Row], index: usize, columns: &BTreeSet<u32>, has_more: bool) -> bool {
    let (above, row) = (rows[index - 1], rows[index]);
    let is_known = |cell: &HeldCell| columns.contains(&cell.at.column);
    let is_list = columns.len() == 1;
    match distance(above, row) {
        1 => return !(is_list && row.len() > 2 && is_text(row)),
        gap if gap > FAR_CELLS && row.len() == 1 => return false,
        _ if row.len() == 1 && (is_list || row[0].is_number) => return is_known(&row[0]),
        _ => {}
    }
    // After a gap, the next full row decides: a title before it goes where it goes.
    let Some(next) = rows[index..].iter().take(MAX_TITLE_LINES).find(|row| row.len() > 1) else {
        return has_more && index + MAX_TITLE_LINES > rows.len();
    };
    let known = next.iter().filter(|cell| is_known(cell)).count();
    let is_header = is_text(next) && (known < next.len() || (index > 1 && !is_text(above)));
    !is_header && known * 2 > next.len()
}

fn distance(above: Row, below: Row) -> u32 {
    below[0].at.row - above[0].at.row
}

fn is_text(row: Row) -> bool {
    row.iter().all(|cell| !cell.is_number)
}
