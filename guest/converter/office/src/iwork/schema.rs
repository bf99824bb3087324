//! The numbers of the fields that are read, with a module for each kind of message. Apple publishes
//! no schema, so the names are ours.

pub mod pages {
    pub const FLOATING: u64 = 3;
    pub const BODY: u64 = 4;
}

pub mod sheet {
    pub const NAME: u64 = 1;
    pub const SHAPES: u64 = 2;
    pub const IS_HIDDEN: u64 = 25;
}

/// An entry in the tree of a presentation's slides.
pub mod slide_node {
    pub const CHILDREN: u64 = 1;
    pub const SLIDE: u64 = 2;
    pub const IS_HIDDEN: u64 = 4;
}

pub mod slide {
    pub const TITLE: u64 = 5;
    pub const SHAPES: u64 = 7;
    pub const NOTES: u64 = 27;
}

pub mod story {
    pub const TEXT: u64 = 3;
    pub const PARAGRAPH_STYLES: u64 = 5;
    pub const LIST_DEPTHS: u64 = 6;
    pub const LIST_STYLES: u64 = 7;
    pub const CHARACTER_STYLES: u64 = 8;
    pub const ATTACHMENTS: u64 = 9;
    pub const LINKS: u64 = 11;
    pub const FOOTNOTES: u64 = 16;
    pub const INSERTIONS: u64 = 21;
    pub const DELETIONS: u64 = 22;
}

/// What a style says of characters.
pub mod character {
    pub const BOLD: u64 = 1;
    pub const ITALIC: u64 = 2;
    pub const SCRIPT: u64 = 10;
    pub const STRIKE: u64 = 12;
}

pub mod table {
    pub const STORE: u64 = 4;
    pub const NAME: u64 = 8;
}

/// Where a table's cells are, and the lists that they refer to.
pub mod store {
    pub const TILES: u64 = 3;
    pub const STRINGS: u64 = 4;
    pub const STORIES: u64 = 17;
    pub const FORMATS: u64 = 22;
}

pub mod list {
    pub const ENTRIES: u64 = 3;
    pub const SEGMENTS: u64 = 4;
}

pub mod list_entry {
    pub const KEY: u64 = 1;
    pub const STRING: u64 = 3;
    pub const FORMAT: u64 = 6;
    pub const STORY: u64 = 9;
}

pub mod tile {
    pub const ROWS: u64 = 5;
}

/// A row has its cells in one run of bytes, and the offset of each column's cell in another.
pub mod row {
    pub const NUMBER: u64 = 1;
    pub const OLD_CELLS: u64 = 3;
    pub const OLD_OFFSETS: u64 = 4;
    pub const CELLS: u64 = 6;
    pub const OFFSETS: u64 = 7;
    /// Whether offsets count in units of four bytes.
    pub const HAS_WIDE_OFFSETS: u64 = 8;
}

pub mod format {
    pub const KIND: u64 = 1;
    pub const DECIMALS: u64 = 2;
    pub const CURRENCY: u64 = 3;
    pub const IS_GROUPED: u64 = 5;
}

/// The data of a chart.
pub mod grid {
    pub const ROW_NAMES: u64 = 1;
    pub const COLUMN_NAMES: u64 = 2;
    pub const ROWS: u64 = 3;
}
