//! A long sheet as CSV, for an agent's tools.

use super::grid::{Cell, Grid};
use satchel_io::{Artifact, Budget, Result, SinkWriter, role};
use satchel_markdown::Draft;

pub struct Csv {
    pub path: String,
    file: SinkWriter,
    /// Rows are padded to this many fields.
    width: u32,
    line: String,
}

impl Csv {
    pub fn create(draft: &mut Draft, sheet_name: &str, width: u32) -> Result<Self> {
        let name = sheet_name.replace(['/', '\\'], "_");
        let (path, file) = draft.create_file(&format!("sheets/{name}.csv"))?;
        Ok(Self { path, file, width, line: String::new() })
    }

    pub fn row(&mut self, grid: &Grid, row: &[Cell], budget: &Budget) -> Result<()> {
        self.line.clear();
        let mut column = 0;
        for cell in row {
            self.commas(cell.at.column - column);
            column = cell.at.column;
            let text = grid.text(cell);
            // A leading apostrophe is how spreadsheets mark text.
            let mark = if would_run(text, cell.is_number) { "'" } else { "" };
            if needs_quotes(text) {
                self.quoted(mark, text);
            } else {
                self.line.push_str(mark);
                self.line.push_str(text);
            }
        }
        self.commas(self.width.saturating_sub(column + 1));
        self.line.push('\n');
        budget.expand(self.line.len() as u64)?;
        self.file.put(self.line.as_bytes())
    }

    pub fn finish(self, draft: &mut Draft) -> Result<()> {
        let size = self.file.finish()?;
        draft.outcome.artifacts.push(Artifact::new(self.path, media::CSV, role::DATA, size));
        Ok(())
    }

    fn commas(&mut self, count: u32) {
        (0..count).for_each(|_| self.line.push(','));
    }

    fn quoted(&mut self, mark: &str, text: &str) {
        self.line.extend(["\"", mark]);
        for piece in text.split_inclusive('"') {
            self.line.extend([piece, if piece.ends_with('"') { "\"" } else { "" }]);
        }
        self.line.push('"');
    }
}

/// Whether a spreadsheet that opens the CSV would take the field for a formula. A number is shown
/// as its file says, so it too can be made to call a function or another program.
fn would_run(text: &str, is_number: bool) -> bool {
    let is_figure = |byte: &u8| byte.is_ascii_digit() || b".,".contains(byte);
    match text.trim_ascii_start().as_bytes() {
        [b'=' | b'@', ..] => true,
        [b'+' | b'-', rest @ ..] if is_number => rest.iter().any(|byte| b"(|!".contains(byte)),
        [b'-', rest @ ..] => !rest.iter().all(is_figure),
        [b'+', ..] => true,
        _ => false,
    }
}

/// Without branches, so that many bytes are tested at once.
fn needs_quotes(text: &str) -> bool {
    let is_special = |byte| (byte == b',') | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    text.bytes().fold(false, |found, byte| found | is_special(byte))
}
