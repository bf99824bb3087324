//! Sends each block to the Markdown, or to the table cell in which it stands.

use super::table::{Mode, Table};
use satchel_document::{Block, Cell, Role, Text};
use satchel_draft::Draft;
use satchel_io::Result;

/// Open tables may hold this much. Past it, a table of data is written row by row.
const HELD_BYTES: usize = 4 << 20;

pub(super) struct Flow<'a, 'd> {
    pub draft: &'a mut Draft<'d>,
    /// Outermost first. Those that are not held come before all that are.
    tables: Vec<Table>,
    held: usize,
    /// Waits for the first block, which may say the same.
    title: Option<Text>,
}

impl<'a, 'd> Flow<'a, 'd> {
    pub fn new(draft: &'a mut Draft<'d>) -> Self {
        Self { draft, tables: Vec::new(), held: 0, title: None }
    }

    pub fn set_title(&mut self, title: Text) {
        self.title = Some(title).filter(|_| !self.draft.has_text());
    }

    pub fn add(&mut self, block: Block) -> Result<()> {
        let Some(table) = self.tables.last_mut().filter(|table| table.mode != Mode::Layout) else {
            return self.write(&block);
        };
        let bytes = held_bytes(&block);
        table.add(block);
        self.hold(bytes)
    }

    pub fn begin_table(&mut self) {
        self.tables.push(Table::default());
    }

    pub fn begin_row(&mut self) -> Result<()> {
        let Some((table, outer)) = self.tables.split_last_mut() else { return Ok(()) };
        if table.mode == Mode::Held && self.held > HELD_BYTES && !table.is_layout() {
            let (above, columns) = (table.take_above(), table.columns());
            table.mode = Mode::Streaming;
            let around: Vec<Block> = outer.iter_mut().flat_map(Table::dissolve).collect();
            around.iter().chain(&above).try_for_each(|block| self.write(block))?;
            self.write_title()?;
            self.draft.begin_table(columns)?;
        }
        self.stream_rows()?;
        self.tables.last_mut().into_iter().for_each(Table::begin_row);
        self.hold(size_of::<Vec<Block>>())
    }

    pub fn begin_cell(&mut self, is_header: bool, columns: u32, rows: u32) -> Result<()> {
        let Some(table) = self.tables.last_mut() else { return Ok(()) };
        let slots = table.begin_cell(is_header, columns, rows);
        self.hold(slots * size_of::<Cell>())
    }

    pub fn end_cell(&mut self) {
        self.tables.last_mut().into_iter().for_each(Table::end_cell);
    }

    pub fn end_row_spans(&mut self) {
        self.tables.last_mut().into_iter().for_each(Table::end_row_spans);
    }

    pub fn end_table(&mut self) -> Result<()> {
        self.stream_rows()?;
        let blocks = self.tables.pop().map(Table::into_blocks).unwrap_or_default();
        let returned: usize = blocks.iter().map(held_bytes).sum();
        let is_nested = self.tables.last().is_some_and(|outer| outer.mode != Mode::Layout);
        self.held = if is_nested { self.held.saturating_sub(returned) } else { 0 };
        blocks.into_iter().try_for_each(|block| self.add(block))
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_title()
    }

    /// Counts memory. Tables that take too much between two rows can only be a page's layout.
    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.draft.budget.spend(bytes as u64 / 8)?;
        self.held += bytes;
        if self.held > HELD_BYTES * 2 {
            self.held = 0;
            let blocks: Vec<Block> = self.tables.iter_mut().flat_map(Table::dissolve).collect();
            blocks.iter().try_for_each(|block| self.write(block))?;
        }
        Ok(())
    }

    fn stream_rows(&mut self) -> Result<()> {
        let Some(table) = self.tables.last_mut().filter(|it| it.mode == Mode::Streaming) else {
            return Ok(());
        };
        self.held = 0;
        self.draft.table_rows(&table.take_rows())
    }

    fn write(&mut self, block: &Block) -> Result<()> {
        if let Block::Paragraph(Role::Heading { .. }, heading) = block {
            self.title.take_if(|title| title.as_str().trim() == heading.as_str().trim());
        }
        self.write_title()?;
        self.draft.block(block)
    }

    fn write_title(&mut self) -> Result<()> {
        let Some(text) = self.title.take() else { return Ok(()) };
        self.draft.block(&Block::heading(1, text))
    }
}

/// With what the list that holds it may take.
fn held_bytes(block: &Block) -> usize {
    4 * size_of::<Block>() + block.held_bytes()
}
