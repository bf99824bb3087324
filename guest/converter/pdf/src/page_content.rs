//! All that the interpreter found on one page: the glyphs and shapes that the layout is given, the
//! images, and the counts that tell whether the page is a scan or has text that cannot be read.

use crate::matrix::{Matrix, area};
use crate::syntax::{Dict, Stream};
use crate::visibility::Visibility;
use satchel_layout::{Page, Rect};
use std::mem::take;
use std::rc::Rc;

/// A page with more images than this is a mosaic of them.
const MAX_IMAGES: usize = 4096;
/// Inline images are copied out of the instructions, so a page keeps only this much of them.
const MAX_INLINE_BYTES: usize = 8 << 20;
/// Estimates of memory: for a glyph, shape or tag; for a link or comment, without its text; and for
/// an image or field.
const SMALL_ITEM_BYTES: usize = 48;
const TEXT_ITEM_BYTES: usize = 64;
const LARGE_ITEM_BYTES: usize = 512;

/// Where an image's bytes are.
pub enum Pixels {
    Stream(Rc<Stream>),
    /// Bytes out of the page's instructions, still filtered.
    Inline(Rc<[u8]>),
}

/// An image as drawn.
pub struct Image {
    pub dict: Dict,
    pub pixels: Pixels,
    /// From the unit square to the page.
    pub matrix: Matrix,
    /// The part that lies on the page.
    pub rect: Rect,
    pub alt: Option<Rc<str>>,
}

#[derive(Default)]
pub struct PageContent {
    pub page: Page,
    pub images: Vec<Image>,
    inline_bytes: usize,
    /// The area of the images that there was no room for.
    pub dropped_area: f32,
    /// The file specifications of attachments pinned to the page.
    pub attachments: Vec<Dict>,
    /// Glyphs whose font does not tell their text.
    pub unreadable: usize,
    /// One bit for each code of those glyphs, modulo 64. Words set many bits, and one sign that is
    /// repeated sets one.
    pub unreadable_codes: u64,
    /// Whether a glyph was drawn as U+FFFD. It may since have been removed as hidden or replaced.
    pub drew_unknown_signs: bool,
    /// Small filled shapes with curves, as letters that were turned into paths are.
    pub outlined_letters: usize,
    /// Whether there is invisible text, as OCR programs lay over a scan.
    pub has_text_layer: bool,
    pub visibility: Visibility,
    /// Whether there were words that nobody can see.
    pub has_hidden_text: bool,
    pub is_damaged: bool,
    /// The limit at which reading stopped.
    pub cut_short: Option<&'static str>,
}

impl PageContent {
    pub fn add_image(&mut self, image: Image) {
        let held = match &image.pixels {
            Pixels::Inline(bytes) => self.inline_bytes + bytes.len(),
            Pixels::Stream(_) => self.inline_bytes,
        };
        if self.images.len() < MAX_IMAGES && held <= MAX_INLINE_BYTES {
            self.inline_bytes = held;
            self.images.push(image);
        } else {
            self.dropped_area += area(&image.rect);
        }
    }

    /// Roughly how many bytes it holds.
    pub fn weight(&self) -> usize {
        let Page { shapes, links, fields, comments, tags, .. } = &self.page;
        let link_bytes: usize = links.iter().map(|it| it.target.len() + TEXT_ITEM_BYTES).sum();
        let comment_bytes: usize = comments.iter().map(|it| it.text.len() + TEXT_ITEM_BYTES).sum();
        let small_bytes = (self.page.glyph_count() + shapes.len() + tags.len()) * SMALL_ITEM_BYTES;
        let large_bytes = (self.images.len() + fields.len()) * LARGE_ITEM_BYTES;
        small_bytes + large_bytes + link_bytes + comment_bytes + self.inline_bytes
    }

    pub fn has_unknown_signs(&self) -> bool {
        self.drew_unknown_signs
            && self.page.glyphs().any(|(_, text)| text.contains(char::REPLACEMENT_CHARACTER))
    }

    /// Drops the brackets and full stops that are all that is left of a text that cannot be read.
    pub fn drop_stray_punctuation(&mut self) {
        let chars = || self.page.glyphs().flat_map(|(_, text)| text.chars());
        let visible = || chars().filter(|c| !c.is_whitespace());
        // Most glyphs are unreadable, and under a quarter of the others are letters or digits.
        if self.unreadable > 0
            && self.unreadable > visible().count()
            && visible().filter(|c| c.is_alphanumeric()).count() * 4 < visible().count()
        {
            self.page.truncate(0);
        }
    }

    /// Empties it for the next page, and keeps what is allocated.
    pub fn reset(&mut self, width: f32, height: f32) {
        *self = Self {
            page: take(&mut self.page),
            visibility: take(&mut self.visibility),
            ..Self::default()
        };
        self.visibility.clear();
        self.page.reset(width, height);
    }
}
