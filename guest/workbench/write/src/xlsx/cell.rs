//! A cell of a sheet, and the room that it needs.

use crate::columns::estimate_width;

/// In widths of a digit, which is about half an em. A longer text wraps.
const WIDTHS: std::ops::RangeInclusive<f32> = 9.0..=60.0;
const DIGIT_EMS: f32 = 0.5;
const FILTER_BUTTON_WIDTH: f32 = 3.0;

pub enum Content {
    Text(String),
    Number(f64),
}

pub struct Cell {
    pub content: Content,
    pub format: String,
    /// In ems. Only that of a number need be given.
    pub width: f32,
    pub is_bold: bool,
    pub link: Option<String>,
}

impl From<Content> for Cell {
    fn from(content: Content) -> Self {
        Self { content, format: String::new(), width: 0.0, is_bold: false, link: None }
    }
}

impl Cell {
    /// About how many lines it takes in a column of this width. Text wraps only in a column of the
    /// greatest width.
    pub fn lines(&self, width: f32) -> usize {
        let Content::Text(text) = &self.content else { return 1 };
        let wrapped = |line: &str| match width >= *WIDTHS.end() {
            true => (estimate_width(line) / DIGIT_EMS / width) as usize + 1,
            false => 1,
        };
        text.split('\n').map(wrapped).sum()
    }
}

/// The width of the column `at`, which holds its `name` and its cells in these `rows`.
pub fn column_width(name: &str, rows: &[Vec<Cell>], at: usize) -> f32 {
    let ems = |cell: &Cell| {
        if let Content::Text(text) = &cell.content { estimate_width(text) } else { cell.width }
    };
    let widest = rows
        .iter()
        .map(|row| ems(&row[at]) / DIGIT_EMS)
        .fold(estimate_width(name) / DIGIT_EMS + FILTER_BUTTON_WIDTH, f32::max);
    (widest + 2.0).clamp(*WIDTHS.start(), *WIDTHS.end())
}
