//! What every step of the layout looks at.

use crate::Page;
use crate::geometry::{Frame, Rect};
use crate::rules::Rules;
use crate::structure::Structure;
use crate::text::{Sheet, Vocabulary};
use satchel_io::Budget;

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
}
