//! A long sheet as CSV, for an agent's tools.

use super::grid::{Cell, Grid};
use satchel_io::{Artifact, Budget, Result, SinkWriter, media, role};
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
            if needs_quotes(text) {
                self.quoted(text);
            } else {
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

    fn quoted(&mut self, text: &str) {
        self.line.push('"');
        for piece in text.split_inclusive('"') {
            self.line.extend([piece, if piece.ends_with('"') { "\"" } else { "" }]);
        }
        self.line.push('"');
    }
}

/// Without branches, so that many bytes are tested at once.
fn needs_quotes(text: &str) -> bool {
    let is_special = |byte| (byte == b',') | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    text.bytes().fold(false, |found, byte| found | is_special(byte))
}
