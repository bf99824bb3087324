//! What the readers of workbooks share: they hand over cells, and get tables and CSV.

mod cells;
mod csv;
pub mod formula;
mod grid;
mod hidden;
mod look;
mod number;
mod palette;
mod sections;
mod stored;
mod strings;
mod styles;
mod writer;

pub use cells::Value;
pub use hidden::Recoloured;
pub use look::{Font, Look, without_runs};
pub use number::{Epoch, NumberFormat, date_serial, write_percent};
pub use palette::{Palette, tinted};
pub use strings::SharedStrings;
pub use styles::CellStyles;
pub use writer::Sheet;

use crate::flow::Flow;
use satchel_document::{Block, Position, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Error, Result, warning};

/// Writes a sheet's heading. Agents find a sheet by it.
pub fn heading(flow: &mut Flow, name: &str, is_hidden: bool) -> Result<()> {
    let name = if name.trim().is_empty() { "Sheet" } else { name };
    flow.draft.cells.iter_mut().try_for_each(|cells| cells.begin_sheet(name, is_hidden))?;
    flow.block(&Block::Sheet { name: name.into(), is_hidden })
}

/// Writes one of the comments that follow a sheet's tables.
pub fn comment(flow: &mut Flow, cell: Position, author: &str, body: &str) -> Result<()> {
    let body = &without_runs(body);
    // Excel starts a note with its author's name.
    let unsigned = body.strip_prefix(author).and_then(|rest| rest.strip_prefix(':'));
    let by = if author.is_empty() { "" } else { " by " };
    let mut text = Text::from(format!("Comment on {cell}{by}{author}: ").as_str());
    flow.push(&mut text, unsigned.unwrap_or(body).trim(), Style::PLAIN, None)?;
    flow.paragraph(Role::BULLET, &text)
}

/// The cell over which a control lies, given its edges in rows and columns. Its box is at the left.
pub fn cell_under(left: f64, top: f64, bottom: f64) -> Position {
    /// A control that starts this late in a column is meant for the next.
    const COLUMN_END: f64 = 0.85;
    Position { row: top.midpoint(bottom) as u32, column: (left + 1.0 - COLUMN_END) as u32 }
}

pub fn warn_of_formulas(draft: &mut Draft) {
    let message = "Some formulas have no stored result, and are shown as they were written.";
    draft.outcome.warn(warning::FORMULAS_NOT_CALCULATED, message);
}

pub fn cell_outside_sheet() -> Error {
    Error::corrupt("A cell lies outside the sheet.")
}
