//! What the readers of workbooks share: they hand over cells, and get tables and CSV.

mod csv;
mod grid;
mod number;
mod sections;
mod strings;
mod styles;
mod writer;

pub use number::{Epoch, NumberFormat, date_serial};
pub use strings::SharedStrings;
pub use styles::CellStyles;
pub use writer::{Sheet, Value};

use crate::flow::Flow;
use satchel_document::{Block, Position, Role, Style, Text};
use satchel_io::{Error, Result};

/// Writes a sheet's heading. Agents find a sheet by it.
pub fn heading(flow: &mut Flow, name: &str, is_hidden: bool) -> Result<()> {
    let name = if name.trim().is_empty() { "Sheet" } else { name };
    flow.block(&Block::Sheet { name: name.into(), is_hidden })
}

/// Writes one of the comments that follow a sheet's tables.
pub fn comment(flow: &mut Flow, cell: Position, author: &str, body: &str) -> Result<()> {
    // Excel starts a note with its author's name.
    let unsigned = body.strip_prefix(author).and_then(|rest| rest.strip_prefix(':'));
    let by = if author.is_empty() { "" } else { " by " };
    let mut text = Text::from(format!("Comment on {cell}{by}{author}: ").as_str());
    flow.push(&mut text, unsigned.unwrap_or(body).trim(), Style::PLAIN, None)?;
    flow.paragraph(Role::BULLET, &text)
}

pub fn outside_error() -> Error {
    Error::corrupt("A cell lies outside the sheet.")
}
