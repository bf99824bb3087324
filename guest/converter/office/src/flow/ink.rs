//! The colours of a run of text.

use satchel_document::Paint;
use satchel_io::Result;

#[derive(Clone, Copy, Default)]
pub struct Ink {
    /// Unset for the automatic colour.
    pub colour: Paint,
    pub highlight: Paint,
    pub shading: Paint,
    /// Whether an outline or a shadow shows the letters, whatever their colour.
    pub has_effect: bool,
}

impl Ink {
    #[must_use]
    pub fn or(self, parent: Self) -> Self {
        Self {
            colour: self.colour.or(parent.colour),
            highlight: self.highlight.or(parent.highlight),
            shading: self.shading.or(parent.shading),
            has_effect: self.has_effect || parent.has_effect,
        }
    }

    /// Whether the letters cannot be seen on this `background`, that of their paragraph or cell.
    /// `is_page_white` is costly, and is called only for white text with nothing else behind it.
    #[inline]
    pub fn is_invisible(
        self,
        background: Paint,
        is_page_white: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        // The automatic colour turns white on dark shading, but not under a marker pen.
        let automatic = if self.highlight == Paint::Unset { Paint::Unknown } else { Paint::BLACK };
        let colour = if self.has_effect { Paint::Unknown } else { self.colour.or(automatic) };
        match self.highlight.or(self.shading).or(background) {
            Paint::Unset => Ok(colour.is_lost_on(Paint::WHITE) && is_page_white()?),
            background => Ok(colour.is_lost_on(background)),
        }
    }
}
