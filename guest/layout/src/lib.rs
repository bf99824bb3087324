//! Turns the glyphs and shapes of a PDF page into Markdown blocks, by geometry alone.

mod geometry;
mod page;

pub use geometry::Rect;
pub use page::{
    Bookmark, Comment, Direction, Face, Field, Glyph, Link, Page, Picture, Role, Shape, Tag, Value,
};

use satchel_io::{Budget, Result};
use satchel_markdown::Draft;

/// Stores the picture with this id and gives its path, or `None` to leave it out.
pub type StorePicture<'a> = dyn FnMut(&mut Draft, usize) -> Result<Option<String>> + 'a;

/// Lays out one document: [`sample`](Self::sample) some pages, then [`write`](Self::write) each.
#[derive(Default)]
pub struct Layout {}

impl Layout {
    /// Which pages to sample, as ascending indices into the `count` pages to be written.
    pub fn pages_to_sample(count: usize) -> Vec<usize> {
        (0..count.min(8)).collect()
    }

    /// Learns type sizes and running headers from a page. Only its glyphs are looked at.
    pub fn sample(&mut self, page: &Page, budget: &Budget) -> Result<()> {
        budget.spend(page.glyph_count() as u64)
    }

    /// Writes a page's blocks, without its marker.
    pub fn write(&mut self, page: &Page, draft: &mut Draft, _: &mut StorePicture) -> Result<()> {
        draft.out.paragraph(page.text())
    }
}
