//! The streaming Markdown writer.

use crate::escape::{escape, longest_backticks, plain_length};
use crate::inline::{Inline, Place, note_reference};
use crate::verbatim::{Kind, Verbatim};
use crate::{Block, Marker, Text};
use satchel_io::{Error, Limits, Result, Sink};
use std::fmt::Write;

const FLUSH_BYTES: usize = 256 << 10;
/// Long text is checked against the output limit this often.
const STEP_BYTES: usize = 16 << 10;
/// Some renderers count a fence's length in a byte.
const MAX_FENCE: usize = 255;

/// What is being written piece by piece. Any new block ends it.
enum Open {
    Nothing,
    /// The width of the marker at each depth, which is how far its children are indented.
    List(Vec<usize>),
    Table(Table),
    Verbatim(Verbatim),
}

struct Table {
    columns: usize,
    cells_in_row: usize,
    has_header: bool,
}

/// Writes blocks to a sink as they come. It holds one buffer, never the document.
pub struct Writer {
    sink: Box<dyn Sink>,
    buffer: String,
    flushed: u64,
    open: Open,
    has_text: bool,
    cells: u64,
    max_cells: u64,
    max_bytes: u64,
}

impl Writer {
    /// A writer that is held to the limits on output and on cells.
    pub fn new(sink: Box<dyn Sink>, limits: &Limits) -> Self {
        Self {
            sink,
            buffer: String::new(),
            flushed: 0,
            open: Open::Nothing,
            has_text: false,
            cells: 0,
            max_cells: limits.convert.max_cells,
            max_bytes: limits.convert.max_output_bytes,
        }
    }

    /// Bytes written so far. Between blocks, this is just past a line's end.
    pub fn offset(&self) -> u64 {
        self.flushed + self.buffer.len() as u64
    }

    /// Whether anything of the file has been written, markers and notices aside.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    /// Writes a block whole.
    pub fn block(&mut self, block: Block) -> Result<()> {
        let had_text = self.has_text;
        match block {
            Block::Heading { level, text } => {
                let opener = &"###### "[6 - usize::from(level.clamp(1, 6))..];
                self.text_block(opener, text, Place::Heading);
            }
            Block::Paragraph(text) => self.text_block("", text, Place::Block("")),
            Block::Quote(text) => self.text_block("> ", text, Place::Block("> ")),
            Block::Note { label, text } => {
                self.text_block(&(note_reference(label) + ": "), text, Place::Block("    "));
            }
            Block::Item { depth, marker, text } => self.item(depth.into(), marker, text),
            Block::Code { language, code } => self.code(language, code)?,
            Block::Math(latex) if latex.trim().is_empty() => {}
            Block::Math(latex) => {
                let latex = latex.trim().replace(['\n', '\r'], " ").replace('<', "< ");
                self.line(format_args!("$${latex}$$"));
            }
            Block::Table(rows) => self.table(rows)?,
            Block::Notice(message) => self.line(format_args!("*[{}]*", escape(message))),
            Block::Rule => self.line(format_args!("---")),
            Block::Page(number) => self.line(format_args!("<!-- page {number} -->")),
            Block::Slide(number) => self.line(format_args!("<!-- slide {number} -->")),
        }
        if matches!(block, Block::Notice(_) | Block::Page(_) | Block::Slide(_)) {
            self.has_text = had_text;
        }
        self.settle()
    }

    /// Writes a heading without styles.
    pub fn heading(&mut self, level: u8, text: &str) -> Result<()> {
        self.block(Block::Heading { level, text: &text.into() })
    }

    /// Writes a paragraph without styles.
    pub fn paragraph(&mut self, text: &str) -> Result<()> {
        self.block(Block::Paragraph(&text.into()))
    }

    /// Starts a table whose first row is its header. Short rows are padded. Renderers hide the
    /// cells past `columns`, so count them first.
    pub fn begin_table(&mut self, columns: usize) {
        self.begin_block();
        self.open = Open::Table(Table { columns, cells_in_row: 0, has_header: false });
    }

    /// Adds a cell to the open table's row.
    pub fn cell(&mut self, text: &Text) {
        self.cell_with(|out| Inline::new(out, Place::Cell).text(text));
    }

    /// As [`cell`](Self::cell), for text without styles.
    pub fn plain_cell(&mut self, text: &str) {
        self.cell_with(|out| match plain_length(text.as_bytes()) == text.len() {
            true => out.push_str(text),
            false => Inline::new(out, Place::Cell).plain(text),
        });
    }

    /// Ends the row, and holds the table to the limits.
    pub fn end_row(&mut self) -> Result<()> {
        self.finish_row();
        if self.cells > self.max_cells {
            return Err(Error::limit_exceeded("The file has more cells than allowed (maxCells)."));
        }
        self.settle()
    }

    /// Starts a code block whose text comes through [`verbatim`](Self::verbatim).
    /// The fence is made longer than any in `start`, which is as much of the text as is at hand.
    pub fn begin_code(&mut self, language: &str, start: &str) {
        let length = longest_backticks(start).clamp(2, MAX_FENCE - 1) + 1;
        let language = language.replace(|c: char| !c.is_alphanumeric() && !"+#-".contains(c), "");
        self.line(format_args!("{}{language}", "`".repeat(length)));
        self.open = Open::Verbatim(Verbatim::new(Kind::Code(length)));
    }

    /// Starts plain text that comes through [`verbatim`](Self::verbatim) and keeps its lines.
    pub fn begin_plain(&mut self) {
        self.begin_block();
        self.open = Open::Verbatim(Verbatim::new(Kind::Plain { in_paragraph: false }));
    }

    /// Starts text that is Markdown already and comes through [`verbatim`](Self::verbatim).
    pub fn begin_markdown(&mut self) {
        self.begin_block();
        self.open = Open::Verbatim(Verbatim::new(Kind::Markdown(None)));
    }

    /// The next piece of the open code, Markdown or plain text; it may end anywhere.
    pub fn verbatim(&mut self, mut text: &str) -> Result<()> {
        while !text.is_empty()
            && let Open::Verbatim(verbatim) = &mut self.open
        {
            let (piece, rest) = text.split_at(text.floor_char_boundary(STEP_BYTES));
            verbatim.push(piece, &mut self.buffer);
            text = rest;
            self.settle()?;
        }
        Ok(())
    }

    /// Ends the open list, table or code block. Starting another block does so too.
    pub fn end_block(&mut self) {
        if matches!(&self.open, Open::Table(table) if table.cells_in_row > 0) {
            self.finish_row();
        }
        if let Open::Verbatim(verbatim) = std::mem::replace(&mut self.open, Open::Nothing) {
            verbatim.finish(&mut self.buffer);
        }
    }

    /// Whether a list, table or code block is still open.
    pub(crate) fn is_inside_block(&self) -> bool {
        !matches!(self.open, Open::Nothing)
    }

    /// Lets a closing notice be written after the output limit has struck.
    pub(crate) fn lift_limit(&mut self) {
        self.max_bytes = u64::MAX;
    }

    /// Makes the file appear, and returns its size.
    pub fn finish(mut self) -> Result<u64> {
        self.end_block();
        self.flush()?;
        self.sink.finish()?;
        Ok(self.flushed)
    }

    fn begin_block(&mut self) {
        self.end_block();
        self.has_text = true;
        if self.offset() > 0 {
            self.buffer.push('\n');
        }
    }

    fn line(&mut self, line: std::fmt::Arguments) {
        self.begin_block();
        let _ = writeln!(self.buffer, "{line}");
    }

    fn text_block(&mut self, opener: &str, text: &Text, place: Place) {
        if !text.is_blank() {
            self.begin_block();
            self.text_line(opener, text, place);
        }
    }

    fn text_line(&mut self, opener: &str, text: &Text, place: Place) {
        self.buffer.push_str(opener);
        Inline::new(&mut self.buffer, place).text(text);
        self.buffer.push('\n');
    }

    fn item(&mut self, depth: usize, marker: Marker, text: &Text) {
        if text.is_blank() {
            return;
        }
        let mut widths = match &mut self.open {
            Open::List(widths) => std::mem::take(widths),
            _ if marker == Marker::Continuation => {
                return self.text_block("", text, Place::Block(""));
            }
            _ => {
                self.begin_block();
                Vec::new()
            }
        };
        let is_first_child = depth >= widths.len() && !widths.is_empty();
        widths.truncate(depth + usize::from(marker == Marker::Continuation));
        let mut opener = " ".repeat(widths.iter().sum());
        let (label, width) = match marker {
            Marker::Bullet => ("- ".into(), 2),
            Marker::Number(number) => (format!("{number}. "), number.to_string().len() + 2),
            Marker::Label(label) => (format!("- {} ", escape(label)), 2),
            Marker::Task { done } => (if done { "- [x] " } else { "- [ ] " }.into(), 2),
            Marker::Continuation => (String::new(), 0),
        };
        // Only a list that starts at 1 can follow its parent's line directly.
        let starts_late = is_first_child && matches!(marker, Marker::Number(number) if number != 1);
        if marker == Marker::Continuation || starts_late {
            self.buffer.push('\n');
        }
        let indent = " ".repeat(opener.len() + width);
        opener.push_str(&label);
        self.text_line(&opener, text, Place::Block(&indent));
        widths.extend((width > 0).then_some(width));
        self.open = Open::List(widths);
    }

    fn code(&mut self, language: &str, code: &str) -> Result<()> {
        if !code.trim().is_empty() {
            self.begin_code(language, code);
            self.verbatim(code.trim_end())?;
            self.end_block();
        }
        Ok(())
    }

    fn table(&mut self, rows: &[Vec<Text>]) -> Result<()> {
        if rows.iter().flatten().all(Text::is_blank) {
            return Ok(());
        }
        self.begin_table(rows.iter().map(Vec::len).max().unwrap_or(0));
        for row in rows {
            row.iter().for_each(|cell| self.cell(cell));
            self.end_row()?;
        }
        self.end_block();
        Ok(())
    }

    #[inline]
    fn cell_with(&mut self, write: impl FnOnce(&mut String)) {
        if let Open::Table(table) = &mut self.open {
            table.cells_in_row += 1;
            self.buffer.push_str("| ");
            let start = self.buffer.len();
            write(&mut self.buffer);
            if self.buffer.len() > start {
                self.buffer.push(' ');
            }
        }
    }

    fn finish_row(&mut self) {
        let Open::Table(table) = &mut self.open else { return };
        let written = std::mem::take(&mut table.cells_in_row);
        let width = table.columns.max(written).max(1);
        self.buffer.extend(std::iter::repeat_n("| ", width - written));
        self.buffer.push_str("|\n");
        if !std::mem::replace(&mut table.has_header, true) {
            self.buffer.extend(std::iter::repeat_n("| --- ", width));
            self.buffer.push_str("|\n");
        }
        self.cells += width as u64;
    }

    fn settle(&mut self) -> Result<()> {
        if self.offset() > self.max_bytes {
            return Err(Error::limit_exceeded("The text is longer than allowed (maxOutputBytes)."));
        }
        if self.buffer.len() >= FLUSH_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        for chunk in self.buffer.as_bytes().chunks(satchel_io::TRANSFER_BYTES) {
            self.sink.write(chunk)?;
        }
        self.flushed += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }
}
