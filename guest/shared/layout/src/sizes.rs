//! The type sizes of a document, from which its headings get their levels.

use crate::text::{Sheet, Span};
use satchel_document::Style;
use std::collections::BTreeMap;

/// How much text, in ems, there is of each size, in half points.
#[derive(Default)]
pub(crate) struct Sizes {
    amounts: BTreeMap<u16, f32>,
    code: f32,
    all: f32,
}

impl Sizes {
    pub fn learn(&mut self, sheet: &Sheet, spans: &[Span]) {
        for span in spans {
            let amount = span.rect.width() / span.size;
            let code = sheet.share_in(&[*span], Style::CODE);
            // Code and figures are often set smaller than the text around them.
            let weight = if code > 0.5 || sheet.is_figure(span) { 0.1 } else { 1.0 };
            *self.amounts.entry(step(span.size)).or_default() += weight * amount;
            self.code += code * amount;
            self.all += amount;
        }
    }

    /// The size of running text: the largest that a good part of the text is set in.
    pub fn body(&self) -> Option<f32> {
        let most = self.amounts.values().copied().fold(0.0, f32::max);
        let body = self
            .amounts
            .iter()
            .rfind(|(_, amount)| **amount >= most || **amount > (0.4 * most).max(150.0))?;
        Some(f32::from(*body.0) / 2.0)
    }

    /// The size of running text on a page with these spans, which may be larger than usual.
    pub fn body_among(&self, sheet: &Sheet, spans: &[Span], is_slide: bool) -> f32 {
        let mut page = Self::default();
        page.learn(sheet, spans);
        let has_title = |here: f32| spans.iter().any(|span| span.size > 1.2 * here);
        match (self.body(), page.body()) {
            (Some(usual), Some(here)) if page.all > 200.0 || (is_slide && has_title(here)) => {
                usual.max(here)
            }
            (usual, here) => usual.or(here).unwrap_or(10.0),
        }
    }

    /// Whether the whole document is in a typewriter face, which then marks no code.
    pub fn is_typed(&self) -> bool {
        self.code > 0.9 * self.all
    }

    /// The level of a heading: one more than there are clearly larger sizes.
    pub fn level(&self, size: f32) -> u8 {
        let (mut level, mut floor) = (1, size);
        let body = self.body().unwrap_or(size);
        for larger in self.amounts.range(step(size)..).map(|(step, _)| f32::from(*step) / 2.0) {
            if larger > 1.1 * floor && larger > 1.14 * body && level < 6 {
                (level, floor) = (level + 1, larger);
            }
        }
        level.max(if size > 1.14 * body { 1 } else { 2 })
    }
}

fn step(size: f32) -> u16 {
    (2.0 * size + 0.5).min(400.0) as u16
}
