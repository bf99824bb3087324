//! What the blocks of a file are read as.

use serde::{Deserialize, Serialize};

/// A paragraph, a heading, a list item, a table, or a run of the lines or rows of a long one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// `paragraph`, `heading`, `item`, `table`, `code`, `image`, `quote`, `math`, `note` or `notice`.
    #[serde(rename = "type")]
    pub kind: String,
    /// A heading's, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// Without Markdown's marks. Tabs part the cells of a row.
    pub text: String,
    /// A picture's path or URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub src: Option<String>,
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The page or slide that it starts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Its cells on that sheet, such as `A1:D20`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<String>,
    /// Empty where the format has none.
    pub boxes: Vec<PageBox>,
}

/// Blocks that follow one another, for a search index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// Markdown. Rows from the middle of a table have its header above them.
    pub text: String,
    /// An estimate.
    pub tokens: u64,
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The headings above it, the outermost first.
    pub headings: Vec<String>,
    /// The pages or slides that it is on.
    pub pages: Vec<u32>,
    /// Those of its blocks.
    pub boxes: Vec<PageBox>,
}

/// Where a quotation stands. `start` and `end` are those of the lines of Markdown that it touches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The page or slide that it starts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The cells of the block that it starts in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<String>,
    /// One for each line of the page that it touches.
    pub boxes: Vec<PageBox>,
}

/// A box in points, from the top left of the page as it is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageBox {
    /// From 1.
    pub page: u32,
    /// Its left edge.
    pub left: f32,
    /// Its top edge.
    pub top: f32,
    /// Its right edge.
    pub right: f32,
    /// Its bottom edge.
    pub bottom: f32,
}
