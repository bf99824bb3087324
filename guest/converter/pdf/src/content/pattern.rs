//! Tiling patterns. However often a pattern's cell is painted, a page reads it once.

use super::Interpreter;
use crate::matrix::{Matrix, area, intersection};
use crate::syntax::{Stream, Token};
use satchel_layout::Rect;
use std::rc::Rc;

/// A cell and the area that it fills are of one size if neither is this many times the other.
const SAME_SIZE: f32 = 2.;

pub struct Pattern {
    cell: Rc<Stream>,
    /// From the pattern's space to the reader's page.
    matrix: Matrix,
}

impl Interpreter<'_> {
    /// The pattern that the last operand names. A shading is no stream, and holds no text.
    pub(super) fn pattern(&self, operands: &[Token]) -> Option<Rc<Pattern>> {
        let cell = self.document.resolve(&self.resource("Pattern", operands)).stream()?.clone();
        let matrix = self.form_matrix(&cell).then(&self.base_matrix);
        Some(Rc::new(Pattern { cell, matrix }))
    }

    /// Draws the tile in the middle of `filled`. If it is one of many, its text is a watermark.
    pub(super) fn draw_pattern(&mut self, pattern: &Pattern, filled: Rect) {
        let filled = intersection(&filled, &self.state.visible);
        if area(&filled) <= 0. || !self.patterns.insert(pattern.cell.id) {
            return;
        }
        let corners = self.document.numbers(&pattern.cell.dict, "BBox").unwrap_or_default();
        let tile = pattern.matrix.bounds(corners);
        let is_repeated = area(&filled) > SAME_SIZE * area(&tile);
        let is_picture = !is_repeated && area(&tile) < SAME_SIZE * area(&filled);

        let Self { content, state, .. } = self;
        let lengths = (content.page.shapes.len(), content.images.len());
        let sums = (content.outlined_letters, content.dropped_area);
        let was_watermark = state.text.is_watermark;
        state.text.is_watermark |= is_repeated;
        let brushes = state.brushes;
        state.brushes.enter_pattern();
        self.draw_form(&pattern.cell, self.nearest_tile(pattern, &tile, &filled));
        (self.state.text.is_watermark, self.state.brushes) = (was_watermark, brushes);
        // Hatching is no table, and a texture no picture.
        if !is_picture {
            self.content.page.shapes.truncate(lengths.0);
            self.content.images.truncate(lengths.1);
            (self.content.outlined_letters, self.content.dropped_area) = sums;
        }
    }

    /// The pattern's matrix, moved by whole steps from the first `tile` to the middle of `filled`.
    fn nearest_tile(&self, pattern: &Pattern, tile: &Rect, filled: &Rect) -> Matrix {
        let x = (filled.left + filled.right - tile.left - tile.right) / 2.;
        let y = (filled.top + filled.bottom - tile.top - tile.bottom) / 2.;
        let whole_steps = |distance: f32, key: &str| {
            let step = self.document.get(&pattern.cell.dict, key).number().unwrap_or(0.);
            Some((distance / step).round() * step).filter(|it| it.is_finite()).unwrap_or(0.)
        };
        let mut matrix = pattern.matrix;
        let (x, y) = matrix.inverse_vector(x, y);
        matrix.shift(whole_steps(x, "XStep"), whole_steps(y, "YStep"));
        matrix
    }
}
