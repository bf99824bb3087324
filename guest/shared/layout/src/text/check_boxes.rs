//! Check boxes that are drawn with lines: a small empty square beside a label, ticked if a stroke,
//! a dot or a sign is in it.

use super::{Sheet, Word};
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::rules::Rules;
use crate::shading::WHITE;
use crate::{Page, Shape};
use satchel_document::Style;
use satchel_io::{Budget, Result};
use std::ops::Range;

/// In points.
const SIDES: Range<f32> = 5.5..26.0;
/// The longer side is at most so many times the shorter.
const MAX_STRETCH: f32 = 1.25;
/// In ems of the label: how far it may stand from its box, and how large the box may be.
const MAX_DISTANCE: f32 = 3.0;
const MAX_SIDE: f32 = 2.2;
/// More squares than this on a page are a grid to write in, or the points of a chart.
const MAX_BOXES: usize = 200;
/// The marker of a chart's series has its line this near, in points, and a box in a table does not.
const LINE_REACH: f32 = 1.0;
const TICKS: &str = "xX×✓✔✗✘✕";

impl Sheet {
    /// Sets each box as a word beside its label, and takes its sides out of `rules`.
    pub(super) fn read_check_boxes(
        &mut self,
        page: &Page,
        frame: Frame,
        rules: &mut Rules,
        budget: &Budget,
    ) -> Result<()> {
        let mut squares = rules.boxes(budget)?;
        squares.retain(|rect| {
            let (short, long) = (rect.width().min(rect.height()), rect.width().max(rect.height()));
            SIDES.contains(&long) && long < MAX_STRETCH * short
        });
        for &square in squares.iter().filter(|_| squares.len() <= MAX_BOXES) {
            budget.spend((2 * self.drawn.len() + page.shapes.len() + rules.len()) as u64)?;
            let on_page = frame.page_rect(square);
            if page.fields.iter().any(|field| on_page.holds_center_of(field.rect)) {
                continue;
            }
            let is_inside = |word: &Word| square.holds_center_of(word.rect());
            let is_tick = |word: &Word| TICKS.contains(self.text(word));
            let crosses = |word: &Word| {
                word.rect().overlap_x(square).min(word.rect().overlap_y(square)) > SIDES.start / 2.0
            };
            let Some(is_marked) = mark_in(page, on_page) else { continue };
            if self.drawn.iter().any(|word| crosses(word) && !(is_inside(word) && is_tick(word))) {
                continue;
            }
            let Some((_, label)) = self.label_of(square) else { continue };
            let count = self.drawn.len();
            self.drawn.retain(|word| !is_inside(word));
            let text = if is_marked || self.drawn.len() < count { "[x]" } else { "[ ]" };
            let at = self.label_of(square).map_or(0, |(at, _)| at);
            // It reaches up to its label, so that the two stay together.
            let space = label.size / 4.0;
            let (index, left, right) = if label.left < square.left {
                (at + 1, label.right + space, square.right)
            } else {
                (at, square.left, (label.left - space).max(square.center_x()))
            };
            let style = Style::PLAIN;
            self.insert(index, Word { left, right, style, is_spaced: true, ..label }, text);
            if let Some(next) = self.drawn.get_mut(index + 1) {
                next.is_spaced = true;
            }
            rules.remove_within(square);
        }
        Ok(())
    }

    /// The nearest word on the box's line.
    fn label_of(&self, square: Rect) -> Option<(usize, Word)> {
        let distance = |word: &Word| -word.rect().overlap_x(square);
        let is_near = |word: &Word| {
            word.rect().overlap_y(square) > word.size.min(square.height()) / 2.0
                && !square.holds_center_of(word.rect())
                && self.text(word).contains(char::is_alphanumeric)
                && distance(word) < MAX_DISTANCE * word.size
                && square.height() < MAX_SIDE * word.size
        };
        let near = self.drawn.iter().copied().enumerate().filter(|(_, word)| is_near(word));
        near.min_by(|one, other| distance(&one.1).total_cmp(&distance(&other.1)))
    }
}

/// Whether a shape ticks the square. `None` if it is the key to a chart: coloured, or on a line.
fn mark_in(page: &Page, square: Rect) -> Option<bool> {
    let (inner, outer) = (square.grown(-LINE_REACH), square.grown(square.width() / 2.0));
    let mut is_marked = false;
    for shape in &page.shapes {
        match *shape {
            Shape::Fill(rect, ..WHITE) if outer.contains(rect) && rect.contains(inner) => {
                return None;
            }
            Shape::Rule(rect) if rect.overlap_x(inner).min(rect.overlap_y(inner)) >= 0.0 => {
                return None;
            }
            Shape::Drawing(rect) | Shape::Fill(rect, ..WHITE) => {
                is_marked |= outer.contains(rect) && inner.holds_center_of(rect);
            }
            _ => {}
        }
    }
    Some(is_marked)
}
