//! Sends each block to the Markdown, or to the table cell in which it stands.

use super::table::{Mode, Table};
use satchel_io::Result;
use satchel_markdown::{Block, Draft, Marker, Style, Text};

/// Open tables may hold this much. Past it, a table of data is written row by row.
const HELD_BYTES: usize = 4 << 20;

/// A block that owns its text.
pub(super) enum Piece {
    Heading(u8, Text),
    Paragraph(Text),
    /// With its depth.
    Item(u8, Marker<'static>, Text),
    Quote(Text),
    /// With its language.
    Code(String, Text),
    Table(Vec<Vec<Text>>),
    Rule,
}

impl Piece {
    pub fn held_bytes(&self) -> usize {
        let held = |text: &Text| size_of::<Text>() + text.held_bytes();
        match self {
            Self::Table(rows) => rows.iter().flatten().map(held).sum(),
            _ => size_of::<Self>() * 4 + self.text().map_or(0, held),
        }
    }

    /// Adds the piece to a cell's text, where blocks can only be lines.
    pub fn append_to(&self, cell: &mut Text) {
        cell.push("\n", Style::PLAIN);
        match self {
            Self::Item(_, Marker::Number(n), _) => cell.push(&format!("{n}. "), Style::PLAIN),
            Self::Item(_, Marker::Task { done: true }, _) => cell.push("☒ ", Style::PLAIN),
            Self::Item(_, Marker::Task { done: false }, _) => cell.push("☐ ", Style::PLAIN),
            Self::Item(_, Marker::Bullet, _) => cell.push("• ", Style::PLAIN),
            Self::Table(rows) => {
                for row in rows {
                    for (index, text) in row.iter().filter(|text| !text.is_blank()).enumerate() {
                        cell.push(if index == 0 { "\n" } else { "; " }, Style::PLAIN);
                        cell.append(text);
                    }
                }
            }
            _ => {}
        }
        self.text().into_iter().for_each(|text| cell.append(text));
    }

    fn text(&self) -> Option<&Text> {
        match self {
            Self::Heading(_, text) | Self::Item(.., text) | Self::Code(_, text) => Some(text),
            Self::Paragraph(text) | Self::Quote(text) => Some(text),
            Self::Table(_) | Self::Rule => None,
        }
    }

    fn block(&self) -> Block<'_> {
        match self {
            Self::Heading(level, text) => Block::Heading { level: *level, text },
            Self::Paragraph(text) => Block::Paragraph(text),
            Self::Item(depth, marker, text) => Block::Item { depth: *depth, marker: *marker, text },
            Self::Quote(text) => Block::Quote(text),
            Self::Code(language, text) => {
                Block::Code { language, code: text.as_str().trim_start_matches('\n') }
            }
            Self::Table(rows) => Block::Table(rows),
            Self::Rule => Block::Rule,
        }
    }
}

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
        self.title = Some(title).filter(|_| !self.draft.out.has_text());
    }

    pub fn add(&mut self, piece: Piece) -> Result<()> {
        let Some(table) = self.tables.last_mut().filter(|table| table.mode != Mode::Layout) else {
            return self.write(&piece);
        };
        let bytes = piece.held_bytes();
        table.add(piece);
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
            let around: Vec<Piece> = outer.iter_mut().flat_map(Table::dissolve).collect();
            around.iter().chain(&above).try_for_each(|piece| self.write(piece))?;
            self.write_title()?;
            self.draft.out.begin_table(columns);
        }
        self.stream_rows()?;
        self.tables.last_mut().into_iter().for_each(Table::begin_row);
        self.hold(size_of::<Vec<Piece>>())
    }

    pub fn begin_cell(&mut self, is_header: bool, columns: u32, rows: u32) -> Result<()> {
        let Some(table) = self.tables.last_mut() else { return Ok(()) };
        let slots = table.begin_cell(is_header, columns, rows);
        self.hold(slots * size_of::<Text>())
    }

    pub fn end_cell(&mut self) {
        self.tables.last_mut().into_iter().for_each(Table::end_cell);
    }

    pub fn end_row_spans(&mut self) {
        self.tables.last_mut().into_iter().for_each(Table::end_row_spans);
    }

    pub fn end_table(&mut self) -> Result<()> {
        self.stream_rows()?;
        let pieces = self.tables.pop().map(Table::into_pieces).unwrap_or_default();
        let returned: usize = pieces.iter().map(Piece::held_bytes).sum();
        let is_nested = self.tables.last().is_some_and(|outer| outer.mode != Mode::Layout);
        self.held = if is_nested { self.held.saturating_sub(returned) } else { 0 };
        pieces.into_iter().try_for_each(|piece| self.add(piece))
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
            let pieces: Vec<Piece> = self.tables.iter_mut().flat_map(Table::dissolve).collect();
            pieces.iter().try_for_each(|piece| self.write(piece))?;
        }
        Ok(())
    }

    fn stream_rows(&mut self) -> Result<()> {
        let Some(table) = self.tables.last_mut().filter(|it| it.mode == Mode::Streaming) else {
            return Ok(());
        };
        self.held = 0;
        for row in table.take_rows() {
            row.iter().for_each(|cell| self.draft.out.cell(cell));
            self.draft.out.end_row()?;
        }
        Ok(())
    }

    fn write(&mut self, piece: &Piece) -> Result<()> {
        if let Piece::Heading(_, heading) = piece {
            self.title.take_if(|title| title.as_str().trim() == heading.as_str().trim());
        }
        self.write_title()?;
        self.draft.block(piece.block())
    }

    fn write_title(&mut self) -> Result<()> {
        let Some(text) = &self.title.take() else { return Ok(()) };
        self.draft.block(Block::Heading { level: 1, text })
    }
}
