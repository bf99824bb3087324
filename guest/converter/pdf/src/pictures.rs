//! Decides what a page's images are: a scan, pictures worth keeping, ornaments or repeats.

use crate::file::Document;
use crate::image::{File, is_skippable};
use crate::matrix::{area, union};
use crate::sheet::{Image, Pixels, Sheet};
use md5::{Digest, Md5};
use satchel_draft::Draft;
use satchel_io::Result;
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

pub fn warn_skipped(draft: &mut Draft, page: u32, cause: impl Display) {
    draft.outcome.warn("image-skipped", format!("Page {page}: {cause}"));
}

/// The share of the page that its images cover, counting overlaps twice.
fn cover(sheet: &Sheet) -> f32 {
    let held: f32 = sheet.images.iter().map(|image| area(&image.rect)).sum();
    (held + sheet.dropped_area) / (sheet.page.width * sheet.page.height)
}

/// Whether the page's content is in its images.
pub fn is_scan(sheet: &Sheet) -> bool {
    let (page, cover) = (&sheet.page, cover(sheet));
    let is_inner =
        |at: f32, length: f32| (STAMP_MARGIN..1. - STAMP_MARGIN).contains(&(at / length));
    let mut glyphs =
        page.glyphs().filter(|(_, text)| !text.trim().is_empty()).map(|(glyph, _)| glyph);
    if cover < STAMPED_SCAN_COVER || sheet.has_text_layer {
        return cover * page.width * page.height >= MIN_AREA && glyphs.next().is_none();
    }
    // A slide may be a photograph with a few words on it, but lies on its side or has large type.
    let is_filled_sheet =
        cover >= FULL_COVER && page.height > page.width && page.glyph_count() < STAMP_GLYPHS;
    glyphs.all(|glyph| {
        let is_in_body = is_inner(glyph.x, page.width) && is_inner(glyph.y, page.height);
        glyph.direction == Direction::Slanted
            || (glyph.size < STAMP_SIZE && (is_filled_sheet || !is_in_body))
    })
}

/// The images of a scan, without a scanner's logo beside the one that matters.
pub fn scan_parts(sheet: &Sheet) -> &[Image] {
    let total: f32 = sheet.images.iter().map(|image| area(&image.rect)).sum();
    let main = sheet.images.iter().find(|image| area(&image.rect) > 0.95 * total);
    main.map_or(&sheet.images, std::slice::from_ref)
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
    pub fn choose(&mut self, document: &Document, sheet: &mut Sheet) {
        self.parts.clear();
        // The scan under a text layer says nothing that the text does not.
        if sheet.has_text_layer && cover(sheet) >= STAMPED_SCAN_COVER {
            return;
        }
        let mut start = 0;
        for parts in sheet.images.chunk_by(|a, b| are_strips(&a.rect, &b.rect)) {
            let (first, rect) = (&parts[0], union(parts.iter().map(|part| part.rect)));
            let pixels = |key| document.get(&first.dict, key).number().unwrap_or(0.);
            let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
            let rows = pixels("Height") * parts.len() as f32;
            let is_large = width.min(height).min(pixels("Width")).min(rows) >= MIN_SIDE
                && area(&rect) >= MIN_AREA;
            if is_large
                && !matches!(&first.pixels, Pixels::Stream(it) if !self.objects.insert(it.id))
            {
                let alt = first.alt.as_deref().unwrap_or_default().into();
                sheet.page.pictures.push(Picture { rect, id: self.parts.len(), alt });
                self.parts.push(start..start + parts.len());
            }
            start += parts.len();
        }
    }

    /// Stores a chosen picture and returns its path, unless it is unwanted or cannot be read.
    pub fn store(
        &mut self,
        document: &Document,
        sheet: &Sheet,
        id: usize,
        draft: &mut Draft,
    ) -> Result<Option<String>> {
        let Some(parts) = self.parts.get(id).map(|range| &sheet.images[range.clone()]) else {
            return Ok(None);
        };
        if !draft.wants_image()
            || digest(document, parts).is_some_and(|it| !self.digests.insert(it))
        {
            return Ok(None);
        }
        let page = sheet.page.number;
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
    let near = |a: f32, b: f32| (a - b).abs() < 0.8;
    let is_stacked = near(a.left, b.left)
        && near(a.right, b.right)
        && (near(a.bottom, b.top) || near(a.top, b.bottom));
    is_stacked && a.bottom - a.top < (a.right - a.left) / 3.
}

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
