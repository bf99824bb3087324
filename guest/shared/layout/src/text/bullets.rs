//! Bullets that are painted as shapes, and not as glyphs.

use super::{Sheet, Word};
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::{Page, Shape};
use satchel_document::Style;
use satchel_io::{Budget, Result};
use std::ops::Range;

/// More dots than this on a page are the points of a chart.
const MAX_BULLETS: usize = 150;
/// A bullet's width in points.
const DOT_SIZES: Range<f32> = 2.0..16.0;
/// Its width in ems of its text.
const BULLET_SIZES: Range<f32> = 0.2..0.5;
/// In ems: the height of its middle above the baseline.
const BULLET_HEIGHTS: Range<f32> = 0.15..0.55;
/// In ems: how far a bullet stands from its text.
const BULLET_REACH: f32 = 1.5;
/// In points: a dot's width and height differ by less.
const ROUNDNESS: f32 = 0.5;

impl Sheet {
    /// Turns each dot or square that is painted before a line into a bullet, as browsers draw them.
    pub(super) fn read_bullets(
        &mut self,
        page: &Page,
        frame: Frame,
        budget: &Budget,
    ) -> Result<()> {
        let dot = |shape: &Shape| match *shape {
            Shape::Drawing(rect) | Shape::Fill(rect, _) => {
                let is_dot = DOT_SIZES.contains(&rect.width())
                    && (rect.width() - rect.height()).abs() < ROUNDNESS;
                is_dot.then(|| frame.rect(rect))
            }
            Shape::Rule(_) => None,
        };
        let dots: Vec<Rect> = page.shapes.iter().filter_map(dot).take(MAX_BULLETS + 1).collect();
        for dot in dots.iter().filter(|_| dots.len() <= MAX_BULLETS) {
            budget.spend(self.drawn.len() as u64)?;
            let is_near = |word: &Word| {
                BULLET_HEIGHTS.contains(&((word.baseline - dot.center_y()) / word.size))
                    && word.rect().overlap_x(*dot) > -BULLET_REACH * word.size
            };
            let near = self.drawn.iter().enumerate().filter(|(_, word)| is_near(word));
            if let Some((index, &first)) =
                near.min_by(|one, other| one.1.left.total_cmp(&other.1.left))
                && first.left > dot.right
                && BULLET_SIZES.contains(&(dot.width() / first.size))
            {
                let word = Word { left: dot.left, right: dot.right, style: Style::PLAIN, ..first };
                self.insert(index, word, "•");
            }
        }
        Ok(())
    }
}
