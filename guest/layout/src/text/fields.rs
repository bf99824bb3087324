//! Sets the values of form fields on the page as words, so that they land beside their labels.

use super::{ASCENT, Sheet, Word, script};
use crate::geometry::{Frame, quantile};
use crate::{Page, Value};
use satchel_io::{Budget, Result};

impl Sheet {
    pub(super) fn read_fields(&mut self, page: &Page, frame: Frame, budget: &Budget) -> Result<()> {
        if page.fields.is_empty() {
            return Ok(());
        }
        let size = quantile(self.drawn.iter().map(|word| word.size), 0.5).unwrap_or(10.0);
        let printed = self.drawn.len();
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
            budget.spend((printed + value.len()) as u64)?;
            let first_line = rect.top + rect.height().min(2.5 * size) / 2.0 + (ASCENT - 0.5) * size;
            let distance = |word: &&Word| {
                (-word.rect().overlap_x(rect)).max(0.0) + 4.0 * (word.baseline - first_line).abs()
            };
            let label = self.drawn[..printed]
                .iter()
                .filter(|word| (word.baseline - first_line).abs() < 0.8 * size)
                .filter(|word| word.rect().overlap_x(rect) < size)
                .min_by(|one, other| distance(one).total_cmp(&distance(other)));
            let (baseline, size) = label.map_or((first_line, size), |at| (at.baseline, at.size));
            let start = self.text.len() as u32;
            self.has_right_to_left |= script::push_glyph_text(&mut self.text, value);
            let width = (0.5 * size * value.len() as f32).min(rect.width());
            self.drawn.push(Word {
                left: rect.left + (0.2 * size).min(width / 2.0),
                right: rect.left + width - (0.2 * size).min(width / 2.0),
                baseline,
                size,
                is_spaced: true,
                text: (start, self.text.len() as u32),
                ..Word::default()
            });
        }
        Ok(())
    }
}
