//! The values of form fields, which become words beside their labels.

use super::{ASCENT, Sheet, Word};
use crate::DEFAULT_TYPE_SIZE;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::statistics::quantile;
use crate::{Page, Value};
use satchel_io::{Budget, Result};

/// A label on another line counts as so many times as far off.
const DROP_WEIGHT: f32 = 4.0;
/// In ems: how far a label's baseline is from that of its field.
const MAX_LABEL_DROP: f32 = 0.8;
/// In ems: a taller field has several lines, and its value starts at the top.
const FIELD_HEIGHT: f32 = 2.5;
/// In ems: the margin within a field.
const FIELD_INSET: f32 = 0.2;
/// In ems: a value has no glyphs to measure, so each byte of it counts as an average letter.
const BYTE_WIDTH: f32 = 0.5;

impl Sheet {
    /// Sets each field's value as a word, as if it had been drawn along with its label.
    pub(super) fn read_fields(&mut self, page: &Page, frame: Frame, budget: &Budget) -> Result<()> {
        if page.fields.is_empty() {
            return Ok(());
        }
        let size =
            quantile(self.drawn.iter().map(|word| word.size), 0.5).unwrap_or(DEFAULT_TYPE_SIZE);
        for field in &page.fields {
            let value = match &field.value {
                Value::Text(text) => text.trim(),
                Value::Check(true) => "[x]",
                Value::Check(false) => "[ ]",
            };
            let rect = frame.rect(field.rect);
            if value.is_empty() || !rect.is_finite() {
                continue;
            }
            budget.spend((self.drawn.len() + value.len()) as u64)?;
            let baseline =
                rect.top + rect.height().min(FIELD_HEIGHT * size) / 2.0 + (ASCENT - 0.5) * size;
            let width = (BYTE_WIDTH * size * value.len() as f32).min(rect.width());
            let inset = (FIELD_INSET * size).min(width / 2.0);
            let (left, right) = (rect.left + inset, rect.left + width - inset);
            let mut word = Word { left, right, baseline, size, is_spaced: true, ..Word::default() };
            let mut index = self.drawn.len();
            if let Some((at, label)) = self.label_beside(&word, rect) {
                (word.baseline, word.size, word.tag) = (label.baseline, label.size, label.tag);
                index = at + usize::from(label.left < left);
            }
            self.insert(index, word, value);
        }
        Ok(())
    }

    /// The nearest word on the line of a field's value.
    fn label_beside(&self, value: &Word, field: Rect) -> Option<(usize, Word)> {
        let drop = |word: &Word| (word.baseline - value.baseline).abs();
        let distance =
            |word: &Word| (-word.rect().overlap_x(field)).max(0.0) + DROP_WEIGHT * drop(word);
        let words = self.drawn.iter().copied().enumerate();
        words
            .filter(|(_, word)| {
                drop(word) < MAX_LABEL_DROP * value.size
                    && word.rect().overlap_x(field) < value.size
            })
            .min_by(|one, other| distance(&one.1).total_cmp(&distance(&other.1)))
    }
}
