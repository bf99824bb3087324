//! The blocks that every format is mapped to.

use crate::Text;

/// What stands before a list item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker<'a> {
    Bullet,
    Number(u32),
    /// A label that Markdown has no list for, such as `a)` or `2.1.`. It is kept as text.
    Label(&'a str),
    Task {
        done: bool,
    },
    /// A further paragraph of the item before.
    Continuation,
}

/// A block with no text is skipped.
#[derive(Clone, Copy, Debug)]
pub enum Block<'a> {
    /// `level` runs from 1 to 6.
    Heading {
        level: u8,
        text: &'a Text,
    },
    Paragraph(&'a Text),
    /// `depth` starts at 0.
    Item {
        depth: u8,
        marker: Marker<'a>,
        text: &'a Text,
    },
    Quote(&'a Text),
    Code {
        language: &'a str,
        code: &'a str,
    },
    /// An equation on a line of its own, as LaTeX.
    Math(&'a str),
    /// A table held whole; the first row is its header. A merged cell's text stands in its first
    /// slot, and the slots that it covers are empty. Long tables stream through the writer.
    Table(&'a [Vec<Text>]),
    /// A footnote or comment that [`Text::push_note`] refers to.
    Note {
        label: &'a str,
        text: &'a Text,
    },
    /// Satchel's own remark about something that the content lacks.
    Notice(&'a str),
    Rule,
    Page(u32),
    Slide(u32),
}
