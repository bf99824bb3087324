//! What every step of the layout looks at.

use crate::Page;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::rules::Rules;
use crate::structure::Structure;
use crate::text::{Sheet, Span, Vocabulary, Word};
use satchel_document::Area;
use satchel_io::Budget;

/// The work, about a third of a second's, after which a page is searched for no more columns or
/// tables. A table of 25 columns that fills its page takes less than a tenth of it.
const MAX_PAGE_WORK: u64 = 30_000_000;
/// How far accents and descenders reach past the em, in ems.
const OVERHANG_ABOVE: f32 = 0.15;
const OVERHANG_BELOW: f32 = 0.07;

/// One page, seen in one frame.
pub(crate) struct Scene<'a> {
    pub page: &'a Page,
    pub frame: Frame,
    pub sheet: &'a Sheet,
    /// The page's lines and the edges of its shading.
    pub rules: &'a Rules,
    /// The bounds of its curves and slopes.
    pub drawings: &'a [Rect],
    pub structure: &'a Structure,
    pub vocabulary: &'a Vocabulary,
    pub budget: &'a Budget<'a>,
    /// The work that had been spent before this page.
    pub spent_before: u64,
}

impl Scene<'_> {
    /// The box on the page that a span's letters lie in.
    pub fn area_of(&self, span: &Span) -> Area {
        let Rect { top, bottom, .. } = span.rect;
        let (top, bottom) = (top - OVERHANG_ABOVE * span.size, bottom + OVERHANG_BELOW * span.size);
        let text_bytes = self.sheet.words(span).iter().map(Word::text_bytes).sum();
        self.page.area(self.frame.page_rect(Rect { top, bottom, ..span.rect }), text_bytes)
    }

    /// Whether what is left of the page should be read line by line, which loses no text.
    pub fn is_over_work_limit(&self) -> bool {
        self.budget.spent().work - self.spent_before > MAX_PAGE_WORK
    }
}
