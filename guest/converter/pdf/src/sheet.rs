//! All that was found on one page: what the layout is given, and what decides how to treat it.

use crate::matrix::{Matrix, area};
use crate::sight::Sight;
use crate::syntax::{Dict, Stream};
use satchel_layout::{Page, Rect};
use std::mem::take;
use std::rc::Rc;

/// A page with more images than this is a mosaic of them.
const MAX_IMAGES: usize = 4096;
const MAX_INLINE_BYTES: usize = 8 << 20;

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
pub struct Sheet {
    pub page: Page,
    pub images: Vec<Image>,
    inline_bytes: usize,
    /// The area of the images that there was no room for.
    pub dropped_area: f32,
    /// The file specifications of attachments pinned to the page.
    pub attachments: Vec<Dict>,
    /// Glyphs whose font does not tell their text.
    pub unreadable: usize,
    /// A bit for each of their codes, which tells words from one sign that is repeated.
    pub unreadable_codes: u64,
    /// Whether the sign that stands for an unknown one was drawn. It may have been taken off since.
    pub drew_unknown_signs: bool,
    /// Small filled shapes with curves, as letters that were turned into paths are.
    pub outlines: usize,
    /// Whether there is invisible text, as OCR programs lay over a scan.
    pub has_text_layer: bool,
    pub sight: Sight,
    /// Whether there were words that nobody can see.
    pub has_hidden_text: bool,
    pub is_damaged: bool,
    /// The limit at which reading stopped.
    pub cut_short: Option<&'static str>,
}

impl Sheet {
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

    /// About how much memory the sheet holds.
    pub fn weight(&self) -> usize {
        let Page { shapes, links, fields, comments, tags, .. } = &self.page;
        let texts = links
            .iter()
            .map(|it| it.target.len() + 64)
            .chain(comments.iter().map(|it| it.text.len() + 64));
        let small = self.page.glyph_count() + shapes.len() + tags.len();
        small * 48
            + (self.images.len() + fields.len()) * 512
            + texts.sum::<usize>()
            + self.inline_bytes
    }

    pub fn has_unknown_signs(&self) -> bool {
        self.drew_unknown_signs
            && self.page.glyphs().any(|(_, text)| text.contains(char::REPLACEMENT_CHARACTER))
    }

    /// Drops the brackets and full stops that are all that is left of a text that cannot be read.
    pub fn drop_debris(&mut self) {
        let chars = || self.page.glyphs().flat_map(|(_, text)| text.chars());
        let visible = || chars().filter(|c| !c.is_whitespace());
        if self.unreadable > 0
            && self.unreadable > visible().count()
            && visible().filter(|c| c.is_alphanumeric()).count() * 4 < visible().count()
        {
            self.page.truncate(0);
        }
    }

    /// Empties the sheet and keeps the page's memory.
    pub fn reset(&mut self, width: f32, height: f32) {
        *self =
            Self { page: take(&mut self.page), sight: take(&mut self.sight), ..Self::default() };
        self.sight.clear();
        self.page.reset(width, height);
    }
}
