//! Decides what a page's images are: a scan, pictures worth keeping, ornaments or repeats.

use crate::file::Document;
use crate::image::{File, is_skippable};
use crate::matrix::{area, union};
use crate::page_content::{Image, PageContent, Pixels};
use md5::{Digest, Md5};
use satchel_draft::Draft;
use satchel_io::{Result, warning};
use satchel_layout::{Direction, Picture, Rect};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

/// An image with a shorter side, in points or in pixels, is a bullet, an icon or a rule.
const MIN_SIDE: f32 = 20.;
const MIN_AREA: f32 = 36. * 36.;
/// The share of a page that images cover if it is a scan with stamps.
const STAMPED_SCAN_COVER: f32 = 0.6;
const FULL_COVER: f32 = 0.9;
/// A stamp is a line or two of small type.
const STAMP_GLYPHS: usize = 80;
const STAMP_SIZE: f32 = 16.;
/// The share of a page's height or width, at each edge, where scanners and courts stamp it.
const STAMP_MARGIN: f32 = 0.1;
/// Logos, which some writers store anew for each page, are smaller than this.
const MAX_COMPARED_BYTES: u64 = 256 << 10;
/// An image with this share of the area of a page's images is the scan, and the others are dropped.
const MAIN_IMAGE_SHARE: f32 = 0.95;
/// In points: how far apart the edges of two strips of one picture may be.
const STRIP_TOLERANCE: f32 = 0.8;
/// A strip is more than this many times as wide as it is high.
const MIN_STRIP_ASPECT: f32 = 3.;

pub fn warn_skipped(draft: &mut Draft, page: u32, cause: impl Display) {
    draft.outcome.warn(warning::IMAGE_SKIPPED, format!("Page {page}: {cause}"));
}

/// The share of the page that its images cover, counting overlaps twice.
fn cover(content: &PageContent) -> f32 {
    let held: f32 = content.images.iter().map(|image| area(&image.rect)).sum();
    (held + content.dropped_area) / (content.page.width * content.page.height)
}

/// Whether the page's content is in its images. It is if it has images and no text, or if images
/// cover most of it and its only text looks like a stamp: slanted, or small and in the margins.
pub fn is_scan(content: &PageContent) -> bool {
    let (page, cover) = (&content.page, cover(content));
    let is_inner =
        |at: f32, length: f32| (STAMP_MARGIN..1. - STAMP_MARGIN).contains(&(at / length));
    let mut glyphs =
        page.glyphs().filter(|(_, text)| !text.trim().is_empty()).map(|(glyph, _)| glyph);
    if cover < STAMPED_SCAN_COVER || content.has_text_layer {
        return cover * page.width * page.height >= MIN_AREA && glyphs.next().is_none();
    }
    // A slide may be a photograph with a few words on it, but lies on its side or has large type.
    let is_full_page =
        cover >= FULL_COVER && page.height > page.width && page.glyph_count() < STAMP_GLYPHS;
    glyphs.all(|glyph| {
        let is_in_body = is_inner(glyph.x, page.width) && is_inner(glyph.y, page.height);
        glyph.direction == Direction::Slanted
            || (glyph.size < STAMP_SIZE && (is_full_page || !is_in_body))
    })
}

/// The images of a scan, without a scanner's logo beside the one that matters.
pub fn scan_parts(content: &PageContent) -> &[Image] {
    let total: f32 = content.images.iter().map(|image| area(&image.rect)).sum();
    let main = content.images.iter().find(|image| area(&image.rect) > MAIN_IMAGE_SHARE * total);
    main.map_or(&content.images, std::slice::from_ref)
}

/// What has been shown so far.
#[derive(Default)]
pub struct Pictures {
    objects: BTreeSet<u32>,
    digests: BTreeSet<[u8; 16]>,
    /// The images of each picture on the present page.
    parts: Vec<Range<usize>>,
}

impl Pictures {
    /// Gives the layout those of a page's pictures that are new and no ornaments.
    pub fn choose(&mut self, document: &Document, content: &mut PageContent) {
        self.parts.clear();
        // The scan under a text layer says nothing that the text does not.
        if content.has_text_layer && cover(content) >= STAMPED_SCAN_COVER {
            return;
        }
        let mut start = 0;
        for parts in content.images.chunk_by(|a, b| are_strips(&a.rect, &b.rect)) {
            let (first, rect) = (&parts[0], union(parts.iter().map(|part| part.rect)));
            let pixels = |key| document.get(&first.dict, key).number().unwrap_or(0.);
            let (width, height) = (rect.width(), rect.height());
            let rows = pixels("Height") * parts.len() as f32;
            let is_large = width.min(height).min(pixels("Width")).min(rows) >= MIN_SIDE
                && area(&rect) >= MIN_AREA;
            let mut is_new = || match &first.pixels {
                Pixels::Stream(stream) => self.objects.insert(stream.id),
                Pixels::Inline(_) => true,
            };
            if is_large && is_new() {
                let alt = first.alt.as_deref().unwrap_or_default().into();
                content.page.pictures.push(Picture { rect, id: self.parts.len(), alt });
                self.parts.push(start..start + parts.len());
            }
            start += parts.len();
        }
    }

    /// Stores a chosen picture and returns its path, unless it is unwanted or cannot be read.
    pub fn store(
        &mut self,
        document: &Document,
        content: &PageContent,
        id: usize,
        draft: &mut Draft,
    ) -> Result<Option<String>> {
        let Some(parts) = self.parts.get(id).map(|range| &content.images[range.clone()]) else {
            return Ok(None);
        };
        if !draft.wants_image()
            || digest(document, parts).is_some_and(|it| !self.digests.insert(it))
        {
            return Ok(None);
        }
        let page = content.page.number;
        let stored = File::of(document, parts).and_then(|file| {
            draft.add_image(file.mime_type(), Some(page), |out| file.write(document, out))
        });
        match stored {
            Err(error) if is_skippable(&error) => {
                warn_skipped(draft, page, error);
                Ok(None)
            }
            other => other,
        }
    }
}

/// Whether two images are neighbouring bands of one. Printer drivers cut pictures up so.
fn are_strips(a: &Rect, b: &Rect) -> bool {
    let near = |a: f32, b: f32| (a - b).abs() < STRIP_TOLERANCE;
    let is_stacked = near(a.left, b.left)
        && near(a.right, b.right)
        && (near(a.bottom, b.top) || near(a.top, b.bottom));
    is_stacked && a.height() < a.width() / MIN_STRIP_ASPECT
}

/// A hash by which a repeated picture is recognised. `None` for one that is large or in parts.
fn digest(document: &Document, parts: &[Image]) -> Option<[u8; 16]> {
    let [image] = parts else { return None };
    let stream = match &image.pixels {
        Pixels::Inline(bytes) => return Some(Md5::digest(bytes).into()),
        Pixels::Stream(stream) => stream,
    };
    // Images of one flat colour differ only in their masks.
    let mask = document.get(&image.dict, "SMask");
    let mut hash = Md5::new();
    for stream in std::iter::once(stream).chain(mask.stream()) {
        document
            .tolerate(document.length(stream))
            .filter(|length| *length <= MAX_COMPARED_BYTES)?;
        hash.update(document.tolerate(document.stored(stream).and_then(|it| document.drain(it)))?);
    }
    Some(hash.finalize().into())
}
