//! A long sheet as CSV, for an agent's tools. It has the values as they are stored.

use super::grid::{Grid, HeldCell};
use satchel_draft::Draft;
use satchel_io::{Artifact, Budget, Result, SinkWriter, role};
use satchel_tables::would_run;

pub struct Csv {
    pub path: String,
    file: SinkWriter,
    /// Rows are padded to this many fields.
    width: u32,
    writer: csv_core::Writer,
    /// The open line takes its first `length` bytes.
    line: Vec<u8>,
    length: usize,
}

impl Csv {
    pub fn create(draft: &mut Draft, sheet_name: &str, width: u32) -> Result<Self> {
        let name = sheet_name.replace(['/', '\\'], "_");
        let (path, file) = draft.create_file(&format!("sheets/{name}.csv"))?;
        Ok(Self { path, file, width, writer: csv_core::Writer::new(), line: Vec::new(), length: 0 })
    }

    pub fn row(&mut self, grid: &Grid, row: &[HeldCell], budget: &Budget) -> Result<()> {
        let mut column = 0;
        for cell in row {
            self.end_fields(cell.at.column - column);
            column = cell.at.column;
            let text = grid.stored(cell);
            // A leading apostrophe is how spreadsheets mark text.
            match would_run(text, cell.is_number) {
                true => self.field(&format!("'{text}")),
                false => self.field(text),
            }
        }
        self.end_fields(self.width.saturating_sub(column + 1));
        self.write(0, |writer, room| writer.terminator(room).1);
        budget.expand(self.length as u64)?;
        self.file.put(&self.line[..std::mem::take(&mut self.length)])
    }

    pub fn finish(self, draft: &mut Draft) -> Result<()> {
        let size = self.file.finish()?;
        draft.outcome.artifacts.push(Artifact::new(self.path, media::CSV, role::DATA, size));
        Ok(())
    }

    fn field(&mut self, text: &str) {
        self.write(text.len(), |writer, room| writer.field(text.as_bytes(), room).2);
    }

    fn end_fields(&mut self, count: u32) {
        (0..count).for_each(|_| self.write(0, |writer, room| writer.delimiter(room).1));
    }

    /// Gives `write` room for so many bytes, were each a quote, and for the marks around them.
    #[inline(always)]
    fn write(
        &mut self,
        bytes: usize,
        write: impl FnOnce(&mut csv_core::Writer, &mut [u8]) -> usize,
    ) {
        let end = self.length + 2 * bytes + 4;
        if self.line.len() < end {
            self.line.resize(end, 0);
        }
        self.length += write(&mut self.writer, &mut self.line[self.length..]);
    }
}
