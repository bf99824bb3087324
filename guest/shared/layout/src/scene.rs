//! What every step of the layout looks at.

use crate::Page;
use crate::geometry::{Frame, Rect};
use crate::rules::Rules;
use crate::structure::Structure;
use crate::text::{Sheet, Vocabulary};
use satchel_io::Budget;

/// The work, about a third of a second's, after which a page is searched for no more columns or
/// tables. A table of 25 columns that fills its page takes less than a tenth of it.
const PATIENCE: u64 = 30_000_000;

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
    /// Whether what is left of the page should be read line by line, which loses no text.
    pub fn is_out_of_patience(&self) -> bool {
        self.budget.spent().work - self.spent_before > PATIENCE
    }
}
