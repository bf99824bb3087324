//! The streaming Markdown writer. It writes the index in the same pass.

use crate::Fence;
use crate::escape::{escape, longest_backticks, plain_length};
use crate::inline::{Inline, Place, note_reference};
use crate::recorder::Recorder;
use crate::verbatim::{self, Verbatim};
use satchel_document::index::{self, Entry, IndexWriter, Kind};
use satchel_document::{Block, Cell, CellText, Marker, Origin, Role, Row, Run, Text};
use satchel_io::{Error, Limits, Result, Sink};
use std::fmt::Write;

/// The buffer goes to the sink once it holds this much, since each call to the host is costly.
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
    Table {
        start: u64,
        columns: usize,
    },
    Verbatim(Verbatim),
}

/// Writes blocks to a sink as they come. It holds one buffer, never the document.
pub struct Writer<'a> {
    sink: Box<dyn Sink>,
    recorder: Recorder<'a>,
    buffer: String,
    flushed: u64,
    open: Open,
    has_text: bool,
    cells: u64,
    max_cells: u64,
    max_bytes: u64,
}

impl<'a> Writer<'a> {
    /// A writer that is held to the limits on output and on cells.
    pub fn new(sink: Box<dyn Sink>, index: Option<IndexWriter<'a>>, limits: &Limits) -> Self {
        Self {
            sink,
            recorder: Recorder::new(index),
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

    /// Whether a list, table or code block is still open.
    pub fn is_inside_block(&self) -> bool {
        !matches!(self.open, Open::Nothing)
    }

    pub fn is_inside_table(&self) -> bool {
        matches!(self.open, Open::Table { .. })
    }

    /// Writes a block whole.
    pub fn block(&mut self, block: &Block, origin: &Origin) -> Result<()> {
        match block {
            Block::Paragraph(role, text) => self.paragraph(role, text, origin),
            Block::Table(rows) => self.table(rows, origin),
            Block::Rule => self.line(Kind::Rule, format_args!("---"), origin),
            Block::Page(number) => self.marker(Kind::Page, "page", *number),
            Block::Slide(number) => self.marker(Kind::Slide, "slide", *number),
            Block::Sheet { name, is_hidden } => {
                let text =
                    Text::from(&*format!("{name}{}", if *is_hidden { " (hidden)" } else { "" }));
                self.text_block("## ", &text, Place::Heading, entry(Kind::Sheet, name, origin))
            }
        }
    }

    /// As [`block`](Self::block), but borrows the text, so that a reader can reuse its buffer.
    pub fn paragraph(&mut self, role: &Role, text: &Text, origin: &Origin) -> Result<()> {
        let of = |kind| entry(kind, text.as_str(), origin);
        match role {
            Role::Body => {
                let kind = if is_picture(text) { Kind::Image } else { Kind::Paragraph };
                self.text_block("", text, Place::Block(""), of(kind))
            }
            Role::Heading { level, label } if !label.is_empty() => {
                let mut labelled = Text::new();
                role.append(text, &mut labelled);
                self.paragraph(&Role::heading(*level), &labelled, origin)
            }
            Role::Heading { level, .. } => {
                let level = (*level).clamp(1, 6);
                let opener = &"###### "[6 - usize::from(level)..];
                self.text_block(opener, text, Place::Heading, of(Kind::Heading(level)))
            }
            Role::Item { depth, marker } => self.item((*depth).into(), marker, text, origin),
            Role::Quote => self.text_block("> ", text, Place::Block("> "), of(Kind::Quote)),
            Role::Note { label } => {
                let opener = note_reference(label) + ": ";
                self.text_block(&opener, text, Place::Block("    "), of(Kind::Note))
            }
            Role::Code { .. } | Role::Math if text.as_str().trim().is_empty() => Ok(()),
            Role::Code { language } => {
                self.begin_code(language, text.as_str(), origin)?;
                self.verbatim(text.as_str().trim_end())?;
                self.end_block()
            }
            Role::Math => {
                let latex = text.as_str().trim().replace(['\n', '\r'], " ").replace('<', "< ");
                self.line(Kind::Math, format_args!("$${latex}$$"), origin)
            }
            Role::Notice => {
                self.line(Kind::Notice, format_args!("*[{}]*", escape(text.as_str())), origin)
            }
        }
    }

    /// Starts a table whose first row is its header. Short rows are padded. Renderers hide the
    /// cells past `columns`, so count them first.
    pub fn begin_table(&mut self, columns: usize) -> Result<()> {
        self.begin_block(Kind::Table)?;
        self.open = Open::Table { start: self.offset(), columns };
        Ok(())
    }

    /// Adds a row to the open table, and holds that to the limits.
    #[inline]
    pub fn row<'c>(
        &mut self,
        cells: impl Iterator<Item = Cell<CellText<'c>>>,
        origin: &Origin,
    ) -> Result<()> {
        let Open::Table { start, columns } = self.open else { return Ok(()) };
        let (is_header, mut written) = (self.offset() == start, 0);
        for cell in cells {
            push_cell(&mut self.buffer, cell.content);
            written += 1;
        }
        let width = columns.max(written).max(1);
        self.buffer.extend(std::iter::repeat_n("| ", width - written));
        self.buffer.push_str("|\n");
        if is_header {
            self.buffer.extend(std::iter::repeat_n("| --- ", width));
            self.buffer.push_str("|\n");
        }
        self.recorder.row(self.recorder.unseen(&self.buffer, self.flushed), start, origin)?;
        self.cells += width as u64;
        if self.cells > self.max_cells {
            return Err(Error::limit_exceeded("The file has more cells than allowed (maxCells)."));
        }
        self.check_size_and_flush()
    }

    /// Starts a code block whose text comes through [`verbatim`](Self::verbatim).
    /// The fence is made longer than any in `start`, which is as much of the text as is at hand.
    pub fn begin_code(&mut self, language: &str, start: &str, origin: &Origin) -> Result<()> {
        let fence = Fence::backticks(longest_backticks(start).clamp(2, MAX_FENCE - 1) + 1);
        let language = language.replace(|c: char| !c.is_alphanumeric() && !"+#-".contains(c), "");
        self.begin_verbatim(verbatim::Kind::Code(fence), origin)?;
        let _ = writeln!(self.buffer, "{fence}{language}");
        Ok(())
    }

    /// Starts plain text that comes through [`verbatim`](Self::verbatim) and keeps its lines.
    pub fn begin_plain(&mut self) -> Result<()> {
        self.begin_verbatim(verbatim::Kind::Plain { in_paragraph: false }, &Origin::NONE)
    }

    /// Starts text that is Markdown already and comes through [`verbatim`](Self::verbatim).
    pub fn begin_markdown(&mut self) -> Result<()> {
        self.begin_verbatim(verbatim::Kind::Markdown(None), &Origin::NONE)
    }

    /// The next piece of the open code, Markdown or plain text; it may end anywhere.
    pub fn verbatim(&mut self, mut text: &str) -> Result<()> {
        while !text.is_empty()
            && let Open::Verbatim(verbatim) = &mut self.open
        {
            let (piece, rest) = text.split_at(text.floor_char_boundary(STEP_BYTES));
            verbatim.push(piece, &mut self.buffer);
            text = rest;
            self.recorder.verbatim(self.recorder.unseen(&self.buffer, self.flushed))?;
            self.check_size_and_flush()?;
        }
        Ok(())
    }

    /// Ends the open list, table or code block. Starting another block does so too.
    pub fn end_block(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.open, Open::Nothing) {
            Open::Nothing | Open::List(_) => return Ok(()),
            Open::Table { .. } => {}
            Open::Verbatim(verbatim) => {
                verbatim.finish(&mut self.buffer);
                self.recorder.verbatim(self.recorder.unseen(&self.buffer, self.flushed))?;
            }
        }
        self.recorder.end_block()
    }

    /// Lets a closing notice be written after the output limit has struck.
    pub fn lift_limit(&mut self) {
        self.max_bytes = u64::MAX;
    }

    /// Makes the file appear. Returns its size, and its index for the caller to finish.
    pub fn finish(mut self) -> Result<(u64, Option<IndexWriter<'a>>)> {
        self.end_block()?;
        self.flush()?;
        self.sink.finish()?;
        Ok((self.flushed, self.recorder.into_index()))
    }

    fn begin_block(&mut self, kind: Kind) -> Result<()> {
        self.end_block()?;
        self.has_text |= kind != Kind::Notice && !kind.is_marker();
        if self.offset() > 0 {
            self.gap();
        }
        Ok(())
    }

    fn gap(&mut self) {
        self.buffer.push('\n');
        self.recorder.gap();
    }

    fn begin_verbatim(&mut self, kind: verbatim::Kind, origin: &Origin) -> Result<()> {
        self.begin_block(Kind::Paragraph)?;
        self.recorder.begin_verbatim(origin);
        self.open = Open::Verbatim(Verbatim::new(kind));
        Ok(())
    }

    fn marker(&mut self, kind: Kind, unit: &str, number: u32) -> Result<()> {
        self.recorder.page = Some(number);
        self.line(kind, format_args!("<!-- {unit} {number} -->"), &Origin::NONE)
    }

    fn line(&mut self, kind: Kind, line: std::fmt::Arguments, origin: &Origin) -> Result<()> {
        self.begin_block(kind)?;
        let _ = writeln!(self.buffer, "{line}");
        self.record(entry(kind, "", origin))
    }

    fn text_block(&mut self, opener: &str, text: &Text, place: Place, entry: Entry) -> Result<()> {
        if text.is_blank() {
            return Ok(());
        }
        self.begin_block(entry.kind)?;
        self.text_line(opener, text, place);
        self.record(entry)
    }

    fn text_line(&mut self, opener: &str, text: &Text, place: Place) {
        self.buffer.push_str(opener);
        Inline::new(&mut self.buffer, place).text(text);
        self.buffer.push('\n');
    }

    fn item(&mut self, depth: usize, marker: &Marker, text: &Text, origin: &Origin) -> Result<()> {
        if text.is_blank() {
            return Ok(());
        }
        let is_continuation = *marker == Marker::Continuation;
        let mut widths = match &mut self.open {
            Open::List(widths) => std::mem::take(widths),
            _ if is_continuation => return self.paragraph(&Role::Body, text, origin),
            _ => {
                self.begin_block(Kind::Item)?;
                Vec::new()
            }
        };
        let is_first_child = depth >= widths.len() && !widths.is_empty();
        widths.truncate(depth + usize::from(is_continuation));
        let mut opener = " ".repeat(widths.iter().sum());
        let (label, width) = match marker {
            Marker::Bullet => ("- ".into(), 2),
            Marker::Number(number) => (format!("{number}. "), number.to_string().len() + 2),
            // Markdown has no such list, so the label is kept as text.
            Marker::Label(label) => (format!("- {} ", escape(label)), 2),
            Marker::Task { done } => (if *done { "- [x] " } else { "- [ ] " }.into(), 2),
            Marker::Continuation => (String::new(), 0),
        };
        // Only a list that starts at 1 can follow its parent's line directly.
        let starts_late =
            is_first_child && matches!(marker, Marker::Number(number) if *number != 1);
        if is_continuation || starts_late {
            self.gap();
        }
        let indent = " ".repeat(opener.len() + width);
        opener.push_str(&label);
        self.text_line(&opener, text, Place::Block(&indent));
        widths.extend((width > 0).then_some(width));
        self.open = Open::List(widths);
        self.record(entry(Kind::Item, "", origin))
    }

    fn table(&mut self, rows: &[Row], origin: &Origin) -> Result<()> {
        if rows.iter().flatten().all(|cell| cell.content.is_blank()) {
            return Ok(());
        }
        self.begin_table(rows.iter().map(Vec::len).max().unwrap_or(0))?;
        for (index, row) in rows.iter().enumerate() {
            let area = origin.areas.get(index).filter(|area| area.text_bytes > 0);
            let origin = Origin { areas: area.into_iter().copied().collect(), cells: origin.cells };
            self.row(row.iter().map(Cell::borrowed), &origin)?;
        }
        self.end_block()
    }

    fn record(&mut self, entry: Entry) -> Result<()> {
        self.recorder.block(self.recorder.unseen(&self.buffer, self.flushed), entry)?;
        self.check_size_and_flush()
    }

    fn check_size_and_flush(&mut self) -> Result<()> {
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

fn entry(kind: Kind, text: &str, origin: &Origin) -> Entry {
    let title = if kind.heading_level().is_some() { index::title(text) } else { String::new() };
    Entry { kind, title, origin: origin.clone(), ..Entry::default() }
}

fn is_picture(text: &Text) -> bool {
    let mut runs = text.runs();
    matches!((runs.next(), runs.next()), (Some((_, Run::Image(_))), None))
}

#[inline]
fn push_cell(out: &mut String, text: CellText) {
    out.push_str("| ");
    let start = out.len();
    match text {
        CellText::Plain(text) if plain_length(text.as_bytes()) == text.len() => out.push_str(text),
        CellText::Plain(text) => Inline::new(out, Place::Cell).plain(text),
        CellText::Styled(text) => Inline::new(out, Place::Cell).text(text),
    }
    if out.len() > start {
        out.push(' ');
    }
}

/// One line of a pipe table, in which each text shows as it is.
pub fn pipe_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    cells.into_iter().for_each(|cell| push_cell(&mut line, CellText::Plain(cell.as_ref())));
    line + "|\n"
}
