//! Runs a format for its stored values, in place of its Markdown.

use crate::{Convert, Draft};
use satchel_io::{Budget, Code, Context, Folder, Result, Sink, SinkWriter, Source};
use satchel_markdown::Writer;
use satchel_tables::{Cell, CellWriter, Standing};

struct Nowhere;

impl Sink for Nowhere {
    fn write(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

/// Writes a file of cells. What comes before damage or a limit is kept, with a caveat.
pub fn store_cells(
    format: Convert,
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    scratch: &dyn Folder,
    budget: &Budget,
    sink: Box<dyn Sink>,
) -> Result<()> {
    let out = Writer::new(Box::new(Nowhere), None, &context.options.limits);
    let mut draft = Draft::new(out, mime_type, context, scratch, budget);
    draft.cells = Some(CellWriter::new(SinkWriter::new(sink)));
    if let Err(error) = format(source, &mut draft) {
        let is_partial = error.code == Code::LimitExceeded || error.is_damage();
        if !is_partial || draft.cells.as_ref().is_none_or(|cells| cells.size() == 0) {
            return Err(error);
        }
        draft.outcome.warn(error.code.as_str(), format!("The rest is missing. {error}"));
    }
    draft.report_hidden()?;
    let Some(mut cells) = draft.cells else { return Ok(()) };
    draft.outcome.warnings.iter().for_each(|warning| cells.caveat(&warning.message));
    cells.finish()
}

impl Draft<'_> {
    /// Adds a row to [`cells`](Self::cells), and counts it against the budget.
    #[inline]
    pub fn store_row<'c>(
        &mut self,
        number: u32,
        standing: Standing,
        row: impl Iterator<Item = Cell<'c>> + Clone,
    ) -> Result<()> {
        let Some(cells) = &mut self.cells else { return Ok(()) };
        let start = cells.size();
        cells.row(number, standing, row)?;
        self.budget.expand(cells.size() - start)
    }
}
