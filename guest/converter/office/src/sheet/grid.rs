//! The cells of a sheet that are waiting to be written, in buffers that are used again.

use satchel_document::{Position, Run, Style, Text, Value};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct HeldCell {
    pub at: Position,
    pub is_number: bool,
    pub value: Value,
    /// What it shows lies from `start` to `end` of the text. What it stores follows, if that
    /// differs.
    pub start: usize,
    pub end: usize,
    pub stored_end: usize,
    /// An index among the styled texts.
    pub styled: Option<u32>,
}

impl HeldCell {
    #[inline]
    pub fn new(at: Position, is_number: bool, value: Value, shown: Range<usize>) -> Self {
        let Range { start, end } = shown;
        Self { at, is_number, value, start, end, stored_end: end, styled: None }
    }
}

/// Cells that are not blank.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<HeldCell>,
    pub text: String,
    styled: Vec<Text>,
    styled_bytes: usize,
}

impl Grid {
    #[inline]
    pub fn text(&self, cell: &HeldCell) -> &str {
        &self.text[cell.start..cell.end]
    }

    #[inline]
    pub fn stored(&self, cell: &HeldCell) -> &str {
        if cell.stored_end > cell.end {
            &self.text[cell.end..cell.stored_end]
        } else {
            self.text(cell)
        }
    }

    /// Returns the index for its cell; none if it has no styles to keep.
    pub fn keep_styled(&mut self, text: Text) -> Option<u32> {
        let plain = Run::Styled { style: Style::PLAIN, link: None };
        text.runs().find(|(_, run)| **run != plain)?;
        self.styled_bytes += size_of::<Text>() + text.held_bytes();
        self.styled.push(text);
        Some(self.styled.len() as u32 - 1)
    }

    pub fn has_styles(&self) -> bool {
        !self.styled.is_empty()
    }

    pub fn styled_text(&self, cell: &HeldCell, link: Option<&str>) -> Text {
        let mut text = Text::new();
        let Some(styled) = cell.styled.and_then(|index| self.styled.get(index as usize)) else {
            text.push_linked(self.text(cell), Style::PLAIN, link);
            return text;
        };
        for (range, run) in styled.runs() {
            match run {
                Run::Styled { style, .. } => {
                    text.push_linked(&styled.as_str()[range], *style, link)
                }
                _ => return styled.clone(),
            }
        }
        text
    }

    pub fn bytes(&self) -> usize {
        self.styled_bytes + self.text.len() + self.cells.len() * size_of::<HeldCell>()
    }

    /// Some writers give cells out of order.
    pub fn sort(&mut self) {
        if !self.cells.is_sorted_by(|a, b| a.at < b.at) {
            self.cells.reverse();
            self.cells.sort_by_key(|cell| cell.at);
            self.cells.dedup_by_key(|cell| cell.at);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[HeldCell]> {
        self.cells.chunk_by(|a, b| a.at.row == b.at.row)
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.text.clear();
        self.styled.clear();
        self.styled_bytes = 0;
    }
}
