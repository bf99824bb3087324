//! Tables as DOC and RTF give them: paragraphs that say how deep in tables they stand, and marks
//! that end cells and rows.

use super::{Flow, Table};
use satchel_io::Result;

/// Deeper tables are read as part of the one around them.
const MAX_DEPTH: usize = 16;

/// The open tables, the outermost first. Each is capturing a cell.
#[derive(Default)]
pub struct MarkedTables(Vec<Table>);

impl MarkedTables {
    /// Opens or finishes tables until `depth` are open.
    pub fn set_depth(&mut self, flow: &mut Flow, depth: usize) -> Result<()> {
        while self.0.len() < depth.min(MAX_DEPTH) {
            self.0.push(Table::default());
            flow.begin_capture();
        }
        for mut table in self.0.drain(depth.min(MAX_DEPTH)..).rev() {
            end_last_cell(&mut table, flow)?;
            table.finish(flow)?;
        }
        Ok(())
    }

    pub fn end_cell(&mut self, flow: &mut Flow) -> Result<()> {
        let Some(table) = self.0.last_mut() else { return Ok(()) };
        let blocks = flow.end_capture();
        flow.begin_capture();
        table.cell(flow, blocks, 1)
    }

    /// `edges` tells where each cell of the row ends.
    pub fn end_row(&mut self, flow: &mut Flow, edges: &[i32]) -> Result<()> {
        let Some(table) = self.0.last_mut() else { return Ok(()) };
        end_last_cell(table, flow)?;
        table.set_edges(edges);
        table.end_row(flow)?;
        flow.begin_capture();
        Ok(())
    }
}

/// Keeps text that no cell mark has followed.
fn end_last_cell(table: &mut Table, flow: &mut Flow) -> Result<()> {
    let blocks = flow.end_capture();
    if blocks.is_empty() { Ok(()) } else { table.cell(flow, blocks, 1) }
}
