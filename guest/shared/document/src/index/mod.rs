//! The index beside a text: where each block is in it, what it is, and where it came from.
//!
//! ```text
//! segment, segment, …   the entries for some 32 KB of text each, readable by themselves
//! directory             for each segment: where it is, and which lines, pages and headings it has
//! footer                where the directory starts, the size of the text, and the format's mark
//! ```
//!
//! The agent can write where an index lies. So it holds no path, all in it is checked as it is
//! read, and whoever finds it wrong reads the text instead. For the same reason the format can
//! change freely with its mark: an index of another version only costs the boxes and the time.

mod codec;
mod reader;
mod writer;

pub use reader::Index;
pub use writer::IndexWriter;

use crate::Origin;
use std::ops::{Range, RangeInclusive};

/// A block that has grown past this size is continued in a new entry, from its next line on.
pub const RUN_BYTES: u64 = 8 << 10;
/// No entry is longer, with the blank lines after it. So a reader can hold any whole.
pub const MAX_ENTRY_BYTES: u64 = 128 << 10;
/// An entry keeps this much of a heading's text.
pub const MAX_TITLE_BYTES: usize = 200;

/// Ends the file. The digit is the format's version.
const MARK: [u8; 8] = *b"satchix1";
const FOOTER_BYTES: usize = 24;

/// A block, or a run of the lines or rows of a long one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub kind: Kind,
    /// Its bytes in the text, with the last line's end.
    pub span: Range<u64>,
    /// Where the next entry starts; only blank lines lie between. Set when entries are read.
    pub next: u64,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The page or slide that it is on.
    pub page: Option<u32>,
    /// The start of a heading's text, or the name of a sheet or a member.
    pub title: String,
    /// Where the table starts that these rows belong to. Its first two lines are the header.
    pub table_start: Option<u64>,
    pub origin: Origin,
}

/// What an entry is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Paragraph,
    Heading(u8),
    /// The heading of a sheet.
    Sheet,
    /// The heading under which a member's text follows.
    Member,
    Item,
    Quote,
    Code,
    Math,
    Note,
    Notice,
    Image,
    Table,
    Rule,
    Page,
    Slide,
    /// Empty lines at the start, or very many of them.
    Blank,
}

/// The part of a text that some entries cover, and enough of them to pass them by unread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub span: Range<u64>,
    pub lines: RangeInclusive<u64>,
    /// The lowest and the highest, with 0 for text on no page.
    pub pages: RangeInclusive<u32>,
    pub has_headings: bool,
    /// Its bytes in the index.
    stored: Range<u64>,
}

impl Kind {
    pub fn heading_level(self) -> Option<u8> {
        match self {
            Self::Heading(level) => Some(level),
            Self::Sheet | Self::Member => Some(2),
            _ => None,
        }
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::Page | Self::Slide)
    }
}

/// As much of a heading's text as an entry keeps, on one line.
pub fn title(text: &str) -> String {
    let text = text.trim_start();
    let start = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
    start.split_whitespace().collect::<Vec<_>>().join(" ")
}
