//! The tables of texts and slides, and the sheets that are embedded in them.

use super::Reader;
use super::repeats::{self, CELL_BYTES};
use crate::container::Xml;
use crate::flow::Table;
use satchel_document::Block;
use satchel_io::Result;

/// Equal cells side by side, after some empty ones.
struct Run {
    skipped: u32,
    count: u32,
    blocks: Vec<Block>,
}

impl Run {
    fn columns(&self) -> u64 {
        u64::from(self.skipped) + u64::from(self.count)
    }

    /// What each of the cells holds, which is more than it writes.
    fn cell_bytes(&self) -> u64 {
        self.blocks.iter().map(|block| (block.held_bytes() + size_of::<Block>()) as u64).sum()
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn table(&mut self, xml: &mut Xml) -> Result<()> {
        let (element, mut table, mut notices) = (xml.depth(), Table::default(), Vec::new());
        // The columns of the widest row so far, to which the others are padded.
        let mut width = 0;
        while xml.find(element, "table-row")? {
            let (count, outer) = (repeats::rows(xml), self.flow.background);
            self.flow.background = self.styles.fill(xml).unwrap_or_default().or(outer);
            let runs = self.table_row(xml)?;
            self.flow.background = outer;
            if runs.iter().all(|run| run.blocks.is_empty()) {
                continue;
            }
            width = width.max(runs.iter().map(Run::columns).sum());
            let texts: u64 = runs.iter().map(|run| u64::from(run.count) * run.cell_bytes()).sum();
            let count = self.allowed_rows(count, texts + width * CELL_BYTES, &mut notices)?;
            (0..count.max(1)).try_for_each(|_| self.write_table_row(&runs, &mut table))?;
        }
        table.finish(self.flow)?;
        self.flow.replay(notices)
    }

    /// An embedded sheet repeats an empty cell up to its last column, which is not shown.
    fn table_row(&mut self, xml: &mut Xml) -> Result<Vec<Run>> {
        let (row, mut runs, mut skipped) = (xml.depth(), Vec::new(), 0u32);
        while xml.child(row)? {
            let count = repeats::columns(xml).max(1);
            self.flow.begin_capture();
            if xml.name() == "table-cell" {
                self.with_background(self.styles.fill(xml).unwrap_or_default(), |reader| {
                    reader.blocks(xml)
                })?;
            }
            let blocks = self.flow.end_capture();
            if blocks.is_empty() && count > 1 {
                skipped = skipped.saturating_add(count);
                continue;
            }
            let run = Run { skipped: std::mem::take(&mut skipped), count, blocks };
            xml.meter.repeat(count, run.cell_bytes() + CELL_BYTES)?;
            self.flow.hold(0)?;
            runs.push(run);
        }
        Ok(runs)
    }

    fn write_table_row(&mut self, runs: &[Run], table: &mut Table) -> Result<()> {
        for run in runs {
            table.skip(self.flow, run.skipped as usize)?;
            for _ in 0..run.count {
                self.flow.hold(run.cell_bytes() as usize)?;
                table.cell(self.flow, run.blocks.clone(), 1)?;
            }
        }
        table.end_row(self.flow)
    }
}
