//! The blocks that every format is mapped to.

use crate::{Cell, Row, Style, Text, check_box};

/// A block with no text is skipped.
#[derive(Clone, Debug)]
pub enum Block {
    Paragraph(Role, Text),
    /// The first row is the header. A long table is handed over row by row instead.
    Table(Vec<Row>),
    Rule,
    /// The start of a page, a slide or a sheet. The blocks after it are on it.
    Page(u32),
    Slide(u32),
    Sheet {
        name: String,
        is_hidden: bool,
    },
}

/// What a paragraph is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Body,
    /// `level` runs from 1 to 6. `label` is the heading's number, if it has one.
    Heading {
        level: u8,
        label: String,
    },
    /// `depth` starts at 0.
    Item {
        depth: u8,
        marker: Marker,
    },
    Quote,
    Code {
        language: String,
    },
    /// An equation on a line of its own, as LaTeX.
    Math,
    /// A footnote or comment that [`Text::push_note`] refers to.
    Note {
        label: String,
    },
    /// Satchel's own remark about something that the content lacks.
    Notice,
}

/// What stands before a list item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marker {
    Bullet,
    Number(u32),
    /// Any other counter, such as `a)` or `2.1.`.
    Label(String),
    Task {
        done: bool,
    },
    /// A further paragraph of the item before.
    Continuation,
}

impl Block {
    pub fn body(text: impl Into<Text>) -> Self {
        Self::Paragraph(Role::Body, text.into())
    }

    pub fn heading(level: u8, text: impl Into<Text>) -> Self {
        Self::Paragraph(Role::heading(level), text.into())
    }

    pub fn code(language: &str, code: &str) -> Self {
        Self::Paragraph(Role::Code { language: language.into() }, code.into())
    }

    /// About how much memory the block takes, for readers that must bound what they hold.
    pub fn held_bytes(&self) -> usize {
        let of_cell = |cell: &Cell| size_of::<Cell>() + cell.content.held_bytes();
        match self {
            Self::Paragraph(_, text) => text.held_bytes(),
            Self::Table(rows) => rows.iter().flatten().map(of_cell).sum(),
            _ => 0,
        }
    }
}

impl Role {
    pub const BULLET: Self = Self::Item { depth: 0, marker: Marker::Bullet };
    pub const CODE: Self = Self::Code { language: String::new() };

    pub fn heading(level: u8) -> Self {
        Self::Heading { level, label: String::new() }
    }

    /// This role for a paragraph that is also in a list.
    #[must_use]
    pub fn listed(self, depth: u8, marker: Option<Marker>) -> Self {
        match (self, marker) {
            (role, None) | (role @ Self::Heading { .. }, Some(Marker::Bullet)) => role,
            (Self::Heading { level, .. }, Some(marker)) => {
                Self::Heading { level, label: marker.text() }
            }
            (_, Some(marker)) => Self::Item { depth, marker },
        }
    }

    /// Adds a paragraph of this role to running text, with its label.
    pub fn append(&self, text: &Text, to: &mut Text) {
        match self {
            Self::Heading { label, .. } => to.push(&format!("{label} "), Style::PLAIN),
            Self::Item { marker, .. } => to.push(&format!("{} ", marker.text()), Style::PLAIN),
            Self::Math => return to.push_math(text.as_str()),
            _ => {}
        }
        to.append(text);
    }
}

impl Marker {
    /// The marker that shows as `text`; none if that is blank.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_suffix('.').filter(|rest| !rest.starts_with(['0', '+']));
        Some(match digits.and_then(|digits| digits.parse().ok()) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => return None,
            None if text == "o" || !text.contains(char::is_alphanumeric) => Self::Bullet,
            None => Self::Label(text.into()),
        })
    }

    fn text(&self) -> String {
        match self {
            Self::Bullet => "•".into(),
            Self::Number(number) => format!("{number}."),
            Self::Label(text) => text.clone(),
            Self::Task { done } => check_box(*done).into(),
            Self::Continuation => String::new(),
        }
    }
}

/// Blocks as the lines of one text, for a cell or a note.
pub fn flatten(mut blocks: Vec<Block>) -> Text {
    if let [Block::Paragraph(Role::Body, text)] = &mut blocks[..] {
        return std::mem::take(text);
    }
    let mut lines = Text::new();
    for block in &blocks {
        match block {
            Block::Paragraph(role, text) => role.append(text, &mut lines),
            Block::Table(rows) => append_rows(rows, &mut lines),
            _ => {}
        }
        lines.push("\n", Style::PLAIN);
    }
    lines
}

/// A line for each row. An empty cell keeps its place, or the next would seem to stand in it.
fn append_rows(rows: &[Row], lines: &mut Text) {
    let is_filled = |cell: &Cell| !cell.content.is_blank();
    let mut is_used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        is_used[column] |= is_filled(cell);
    }
    for row in rows {
        let end = row.iter().rposition(is_filled).map_or(0, |last| last + 1);
        let cells = row[..end].iter().zip(&is_used).filter(|(_, is_used)| **is_used);
        for (index, (cell, _)) in cells.enumerate() {
            lines.push(if index == 0 { "\n" } else { "; " }, Style::PLAIN);
            lines.append(&cell.content);
        }
    }
}
