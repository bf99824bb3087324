//! `read_upload` with a `range`: addresses, stored values and formulas.

use crate::{Input, max_answer_bytes};
use satchel_document::Position;
use satchel_io::{Error, Result, Source};
use satchel_library::{Cells, caveat_line};
use satchel_markdown::pipe_row;
use satchel_tables::formula::COLUMNS;
use satchel_tables::{Rows, Sheet, Value};
use std::collections::{BTreeMap, BTreeSet};

/// What a cell takes in the answer beside its text.
const CELL_BYTES: usize = 4;
const LISTED_SHEETS: usize = 40;

#[derive(Default)]
struct Row {
    is_hidden: bool,
    values: BTreeMap<u32, String>,
    formulas: BTreeMap<u32, String>,
}

/// The first rows of a range, as many as an answer holds.
#[derive(Default)]
struct Window {
    rows: BTreeMap<u32, Row>,
    bytes: usize,
    seen_columns: BTreeSet<u32>,
    /// The first row that found no room.
    end: Option<u32>,
}

pub(crate) fn read(input: &Input, range: &str) -> Result<String> {
    let (session, subject) = (input.session, input.subject_or_member()?);
    let (own_sheet, range) =
        range.rsplit_once('!').map_or((None, range), |(sheet, range)| (Some(sheet), range));
    let malformed = || Error::invalid_argument("\"range\" must be like D7, B2:F20, C:C or 3:9.");
    let (mut first, last) = corners(range.trim()).ok_or_else(malformed)?;
    first.row = first.row.max(input.cursor()?.saturating_sub(1).try_into().unwrap_or(u32::MAX));
    let cells = subject.has_cells().then(|| subject.cells(session)).transpose()?;
    let Some(cells) = cells.filter(|cells| !cells.catalog.sheets.is_empty()) else {
        let name = &subject.name;
        return Err(Error::unsupported(format!(
            "{name} has no sheets. Use \"pages\" or \"lines\", or query_upload."
        )));
    };
    let wanted = own_sheet
        .map(|it| it.trim().trim_matches('\'').replace("''", "'"))
        .or(input.text("sheet")?);
    let sheet = choose_sheet(&cells, wanted.as_deref())?;
    let window = Window::read(&*cells.open()?, sheet, (first, last), max_answer_bytes(session))?;

    let of_sheet =
        if sheet.name.is_empty() { String::new() } else { format!(", sheet {:?}", sheet.name) };
    let used =
        Position { row: sheet.height().saturating_sub(1), column: sheet.width.saturating_sub(1) };
    let head = format!("[{}{of_sheet}, {}. Its last cell is {used}.]", subject.name, range.trim());
    let more = window.end.map(|row| {
        format!("\n[More follows. Call again with \"cursor\": {}.]", u64::from(row) + 1)
    });
    Ok(format!(
        "{head}\n{}{}{}",
        window.write(&cells, sheet),
        caveat_line(&cells.caveats()),
        more.unwrap_or_default()
    ))
}

fn corners(range: &str) -> Option<(Position, Position)> {
    let (one, other) = range.split_once(':').unwrap_or((range, range));
    let whole_columns = || {
        let [one, other] = [one, other].map(|it| Position::parse(&format!("{it}1")));
        Some((one?, Position { row: u32::MAX, ..other? }))
            .filter(|_| range.contains(':') && !range.contains(char::is_numeric))
    };
    let whole_rows = || {
        let [one, other] = [one, other].map(|it| Position::parse(&format!("A{it}")));
        Some((one?, Position { column: COLUMNS, ..other? }))
            .filter(|_| !range.contains(char::is_alphabetic))
    };
    let (one, other) = Position::parse_range(range).or_else(whole_columns).or_else(whole_rows)?;
    let corner = |pick: fn(u32, u32) -> u32| Position {
        row: pick(one.row, other.row),
        column: pick(one.column, other.column),
    };
    Some((corner(u32::min), corner(u32::max)))
}

/// Without a name, it is the first that a person sees.
fn choose_sheet<'a>(cells: &'a Cells, wanted: Option<&str>) -> Result<&'a Sheet> {
    let sheets = &cells.catalog.sheets;
    let found = match wanted.filter(|_| sheets.iter().any(|it| !it.name.is_empty())) {
        Some(wanted) => {
            sheets.iter().find(|it| it.name.trim().to_lowercase() == wanted.trim().to_lowercase())
        }
        None => sheets.iter().min_by_key(|it| (it.is_hidden, it.parts.is_empty())),
    };
    found.ok_or_else(|| {
        let names: Vec<_> =
            sheets.iter().take(LISTED_SHEETS).map(|it| format!("{:?}", it.name)).collect();
        Error::not_found(format!("There is no such sheet. The sheets: {}.", names.join(", ")))
    })
}

impl Window {
    fn read(
        file: &dyn Source,
        sheet: &Sheet,
        (first, last): (Position, Position),
        max_bytes: usize,
    ) -> Result<Self> {
        let mut window = Self::default();
        for (bytes, numbers) in &sheet.parts {
            let is_past = |end: u32| numbers.start >= end;
            if numbers.end <= first.row
                || numbers.start > last.row
                || window.end.is_some_and(is_past)
            {
                continue;
            }
            let mut rows = Rows::new(bytes.clone());
            while let Some(row) = rows.next(file)? {
                if (first.row..=last.row).contains(&row.number)
                    && window.end.is_none_or(|end| row.number < end)
                {
                    window.add(row, first.column..=last.column, max_bytes);
                }
            }
        }
        Ok(window)
    }

    fn add(
        &mut self,
        row: satchel_tables::Row,
        columns: std::ops::RangeInclusive<u32>,
        max_bytes: usize,
    ) {
        for cell in row.cells().filter(|cell| columns.contains(&cell.column)) {
            let own = self.rows.entry(row.number).or_default();
            self.seen_columns.insert(cell.column);
            own.is_hidden |= row.standing.is_hidden;
            self.bytes -= own.bytes();
            let cut = |text: String| match text.floor_char_boundary(max_bytes / 2) {
                end if end < text.len() => format!("{}… (cut)", &text[..end]),
                _ => text,
            };
            own.values.extend(
                (cell.value != Value::Empty).then(|| (cell.column, cut(cell.value.to_string()))),
            );
            own.formulas.extend(
                (!cell.formula.is_empty()).then(|| (cell.column, cut(cell.formula.into()))),
            );
            let is_full = own.bytes() > max_bytes;
            self.bytes += own.bytes();
            if is_full {
                own.values.insert(cell.column + 1, "… (the rest of the row is cut)".into());
                self.bytes = self.rows.values().map(Row::bytes).sum();
                break;
            }
        }
        while self.bytes + self.blank_bytes() > max_bytes && self.rows.len() > 1 {
            let Some((number, row)) = self.rows.pop_last() else { break };
            (self.bytes, self.end) = (self.bytes - row.bytes(), Some(number));
        }
    }

    fn columns(&self) -> BTreeSet<u32> {
        self.rows
            .values()
            .flat_map(|row| row.values.keys().chain(row.formulas.keys()))
            .copied()
            .collect()
    }

    /// What the bars of the table and the numbers of its rows take.
    fn blank_bytes(&self) -> usize {
        (self.seen_columns.len() + 5) * 2 * self.rows.len()
    }

    /// Rows and columns that are empty are left out. A column's letter has its name, if the header is.
    fn write(&self, cells: &Cells, sheet: &Sheet) -> String {
        let (columns, Some(top)) = (self.columns(), self.rows.keys().next()) else {
            return "These cells are empty.".into();
        };
        let is_around = |it: &&satchel_tables::Table| {
            let corners = Position::parse_range(&it.place)
                .filter(|(first, last)| first.row < *top && *top <= last.row);
            corners.is_some()
                && cells.catalog.sheet_of(it).is_some_and(|it| std::ptr::eq(it, sheet))
        };
        let named =
            cells.catalog.tables.iter().find(is_around).map_or(&[][..], |table| &table.columns);
        let head = |column: &u32| {
            let letters = Position::column_letters(*column);
            let name = named.iter().find(|it| it.index == *column && it.name != letters);
            name.map_or(letters.clone(), |it| format!("{letters} ({})", it.name))
        };
        let mut text = pipe_row([String::new()].into_iter().chain(columns.iter().map(head)));
        text += &pipe_row(vec!["---"; columns.len() + 1]);
        let mut formulas = String::new();
        for (number, row) in &self.rows {
            let label = format!(
                "{}{}",
                u64::from(*number) + 1,
                if row.is_hidden { " (hidden)" } else { "" }
            );
            let values =
                columns.iter().map(|column| row.values.get(column).map_or("", String::as_str));
            text += &pipe_row([&*label].into_iter().chain(values));
            for (column, formula) in &row.formulas {
                formulas += &format!(
                    "\n- {}: {}",
                    Position { row: *number, column: *column },
                    code(formula)
                );
            }
        }
        text + &if formulas.is_empty() {
            "\nNone of these has a formula.".into()
        } else {
            format!("\nFormulas:{formulas}")
        }
    }
}

impl Row {
    fn bytes(&self) -> usize {
        let formulas = self.formulas.values().map(|it| it.len() + 4 * CELL_BYTES);
        self.values.values().map(|it| it.len() + CELL_BYTES).chain(formulas).sum()
    }
}

/// As a code span, which needs no backslash before each `*`.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", text.replace(char::is_control, " "))
}
