//! `read_upload` with a `range`: addresses, stored values and formulas.

mod window;

use crate::{Input, max_answer_bytes, more_text};
use satchel_document::Position;
use satchel_io::{Error, Result};
use satchel_library::{Cells, caveat_line};
use satchel_tables::Sheet;
use satchel_tables::formula::COLUMNS;
use window::Window;

/// So many sheets are named to a model that asked for one that does not exist.
const LISTED_SHEETS: usize = 40;

pub(crate) fn read(input: &Input, range: &str) -> Result<String> {
    let (session, subject) = (input.session, input.subject_or_member()?);
    let (own_sheet, range) =
        range.rsplit_once('!').map_or((None, range), |(sheet, range)| (Some(sheet), range));
    let malformed = || Error::invalid_argument("\"range\" must be like D7, B2:F20, C:C or 3:9.");
    let (mut first, last) = corners(range.trim()).ok_or_else(malformed)?;
    // The cursor is a row's number, from 1.
    let cursor_row = input.cursor()?.saturating_sub(1).try_into().unwrap_or(u32::MAX);
    first.row = first.row.max(cursor_row);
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
    let more = window.end.map(|row| more_text(u64::from(row) + 1)).unwrap_or_default();
    let (table, caveats) = (window.write(&cells, sheet), caveat_line(&cells.caveats()));
    Ok(format!("{head}\n{table}{caveats}{more}"))
}

/// The top left and the bottom right of a cell, a range, whole columns or whole rows.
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
