//! The cells of a table.

use crate::Text;

/// One slot for each column. A merged cell stands in its first slot, and those that it covers are
/// empty.
pub type Row = Vec<Cell>;

/// `Content` is what the cell shows: blocks while a table is built, then one text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell<Content = Text> {
    pub content: Content,
    pub value: Value,
    pub span: Span,
}

/// What a cell holds, whatever it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value {
    /// Just what it shows.
    #[default]
    Text,
    Number(f64),
    Bool(bool),
}

/// How many slots a cell takes each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub columns: u16,
    pub rows: u16,
}

/// The content of a cell that streams by, so that a million rows allocate nothing.
#[derive(Clone, Copy, Debug)]
pub enum CellText<'a> {
    Plain(&'a str),
    Styled(&'a Text),
}

impl<Content> Cell<Content> {
    /// A cell of one slot, whose value is its text.
    pub fn new(content: Content) -> Self {
        Self { content, value: Value::Text, span: Span::default() }
    }

    pub fn map<Other>(self, change: impl FnOnce(Content) -> Other) -> Cell<Other> {
        Cell { content: change(self.content), value: self.value, span: self.span }
    }
}

impl Cell {
    pub fn borrowed(&self) -> Cell<CellText<'_>> {
        Cell { content: CellText::Styled(&self.content), value: self.value, span: self.span }
    }
}

impl Span {
    /// Browsers allow no wider cell, and other programs far less.
    pub const MAX_COLUMNS: u32 = 1000;

    /// The nearest span that can be.
    pub fn new(columns: u32, rows: u32) -> Self {
        let rows = rows.clamp(1, u16::MAX.into()) as u16;
        Self { columns: columns.clamp(1, Self::MAX_COLUMNS) as u16, rows }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self { columns: 1, rows: 1 }
    }
}

impl From<CellText<'_>> for Text {
    fn from(text: CellText) -> Self {
        match text {
            CellText::Plain(plain) => plain.into(),
            CellText::Styled(styled) => styled.clone(),
        }
    }
}
