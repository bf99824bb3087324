//! The type sizes of a document, from which its headings get their levels.

use crate::DEFAULT_TYPE_SIZE;
use crate::flow::LARGE;
use crate::text::{Sheet, Span};
use satchel_document::Style;
use std::collections::BTreeMap;

/// What code and figures count for, against running text.
const MINOR_WEIGHT: f32 = 0.1;
/// A size larger than the commonest is the body's if it has this share of that one's text.
const MIN_BODY_SHARE: f32 = 0.4;
/// In ems: such a size also needs this much text, which is a paragraph.
const MIN_BODY_AMOUNT: f32 = 150.0;
/// A slide's title has so many times the size of its text.
const TITLE_SIZE: f32 = 1.2;
/// In ems: a page with this much text may have a body size of its own.
const PAGE_AMOUNT: f32 = 200.0;
/// The share of a typed document that is in a typewriter face.
const TYPED: f32 = 0.9;
/// Each level of headings is so many times as large as the next.
const LEVEL_STEP: f32 = 1.1;
/// In half points: all larger type counts as one size.
const MAX_HALF_POINTS: f32 = 400.0;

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
            let weight = if code > 0.5 || sheet.is_figure(span) { MINOR_WEIGHT } else { 1.0 };
            *self.amounts.entry(half_points(span.size)).or_default() += weight * amount;
            self.code += code * amount;
            self.all += amount;
        }
    }

    /// The size of running text: the largest that a good part of the text is set in.
    pub fn body(&self) -> Option<f32> {
        let most = self.amounts.values().copied().fold(0.0, f32::max);
        let body = self.amounts.iter().rfind(|(_, amount)| {
            **amount >= most || **amount > (MIN_BODY_SHARE * most).max(MIN_BODY_AMOUNT)
        })?;
        Some(f32::from(*body.0) / 2.0)
    }

    /// The size of running text on a page with these spans, which may be larger than usual.
    pub fn body_among(&self, sheet: &Sheet, spans: &[Span], is_slide: bool) -> f32 {
        let mut page = Self::default();
        page.learn(sheet, spans);
        let has_title = |here: f32| spans.iter().any(|span| span.size > TITLE_SIZE * here);
        match (self.body(), page.body()) {
            (Some(usual), Some(here))
                if page.all > PAGE_AMOUNT || (is_slide && has_title(here)) =>
            {
                usual.max(here)
            }
            (usual, here) => usual.or(here).unwrap_or(DEFAULT_TYPE_SIZE),
        }
    }

    /// Whether the whole document is in a typewriter face, which then marks no code.
    pub fn is_typed(&self) -> bool {
        self.code > TYPED * self.all
    }

    /// The level of a heading: one more than there are clearly larger sizes.
    pub fn level(&self, size: f32) -> u8 {
        let (mut level, mut floor) = (1, size);
        let body = self.body().unwrap_or(size);
        for larger in self
            .amounts
            .range(half_points(size)..)
            .map(|(half_points, _)| f32::from(*half_points) / 2.0)
        {
            if larger > LEVEL_STEP * floor && larger > LARGE * body && level < 6 {
                (level, floor) = (level + 1, larger);
            }
        }
        level.max(if size > LARGE * body { 1 } else { 2 })
    }
}

fn half_points(size: f32) -> u16 {
    (2.0 * size + 0.5).min(MAX_HALF_POINTS) as u16
}
