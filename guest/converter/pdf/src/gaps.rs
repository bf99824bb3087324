//! Reports what the Markdown lacks: scans, text that cannot be decoded, and damage. Each gets a
//! notice on its page, and each kind one warning for the whole file.

use crate::cut::write_page;
use crate::file::{Document, PageEntry};
use crate::image::{File, is_skippable};
use crate::matrix::union;
use crate::page_content::PageContent;
use crate::pictures::{scan_parts, warn_skipped};
use satchel_draft::Draft;
use satchel_io::{
    Code, ImageTarget, NEEDS_OCR_ENDING, Outcome, PageSet, Place, Region, Result, flag, warning,
};
use satchel_layout::{Rect, Shape};

/// Fewer unreadable glyphs than this are symbols, and not words.
pub const FEW_GLYPHS: usize = 12;
/// Unreadable glyphs of fewer kinds than this are the marks of a chart or the ornaments of a
/// border.
const FEW_KINDS: u32 = 5;
/// So many filled shapes of a letter's size may be a few lines of text that were turned into paths.
const MANY_OUTLINES: usize = 80;
/// A page may have one unreadable glyph for this many that were read, without lacking words.
const GLYPHS_PER_UNREADABLE: usize = 10;
/// A page's text counts as drawn if it has this many such shapes for each glyph that was read.
const OUTLINES_PER_GLYPH: usize = 8;

#[derive(Default)]
pub struct Gaps {
    scans: Vec<u32>,
    unreadable: Vec<u32>,
    symbols: Vec<u32>,
    damaged: Vec<u32>,
}

impl Gaps {
    /// Offers a scanned page for OCR, or says that it needs it.
    pub fn scan(
        &mut self,
        document: &Document,
        entry: &PageEntry,
        content: &PageContent,
        draft: &mut Draft,
    ) -> Result<()> {
        let number = entry.number;
        let notice = format!("Page {number} is a scan and {NEEDS_OCR_ENDING}");
        // Text read from a part of the page would pass for the whole.
        if draft.options.scans && content.dropped_area == 0. {
            let stored = File::of(document, scan_parts(content)).and_then(|file| {
                let place = place_of(content, union(scan_parts(content).iter().map(|it| it.rect)));
                draft.add_scan(file.mime_type(), (number, place), &notice, |out| {
                    file.write(document, out)
                })
            });
            return match stored {
                Err(error) if is_skippable(&error) => {
                    warn_skipped(draft, number, error);
                    self.scans.push(number);
                    draft.notice(&notice)
                }
                other => other,
            };
        }
        if !offer_whole(document, entry, content, &notice, draft)? {
            self.scans.push(number);
        }
        Ok(())
    }

    /// Says so if images are wanted, and a page has more than can be held.
    pub fn images(content: &PageContent, draft: &mut Draft) {
        if content.dropped_area > 0. && (draft.options.images || draft.options.scans) {
            warn_skipped(draft, content.page.number, "It has too many images to hold.");
        }
    }

    /// Says so if a page has text that could not be decoded. The rest of it was written from
    /// `page_start` on.
    pub fn text(
        &mut self,
        document: &Document,
        entry: &PageEntry,
        content: &PageContent,
        page_start: u64,
        draft: &mut Draft,
    ) -> Result<()> {
        let (number, read) = (entry.number, content.page.glyph_count());
        let are_words = content.unreadable_codes.count_ones() >= FEW_KINDS;
        let lacks_words = (content.unreadable > read && (are_words || read < FEW_GLYPHS))
            || (are_words && content.unreadable >= FEW_GLYPHS.max(read / GLYPHS_PER_UNREADABLE));
        // Large letters cannot be told from other curves.
        let has_curves = || content.page.shapes.iter().any(|it| matches!(it, Shape::Drawing(_)));
        let is_drawn = (content.outlined_letters >= MANY_OUTLINES
            && read < content.outlined_letters / OUTLINES_PER_GLYPH)
            || (read == 0 && has_curves());
        if lacks_words || is_drawn {
            let notice =
                format!("Page {number} has text that cannot be decoded and {NEEDS_OCR_ENDING}");
            if !offer_whole(document, entry, content, &notice, draft)? {
                self.unreadable.push(number);
            } else if read > 0
                && content.page.pictures.is_empty()
                && (is_drawn || content.unreadable > read)
            {
                // OCR reads the little that was decoded once more.
                draft.let_scan_replace_from(page_start);
            }
        } else if content.unreadable > 0 || content.has_unknown_signs() {
            self.symbols.push(number);
        }
        Ok(())
    }

    /// Says so if a page could not be read to its end.
    pub fn damage(&mut self, content: &PageContent, draft: &mut Draft) -> Result<()> {
        let number = content.page.number;
        if let Some(limit) = content.cut_short {
            let message = format!(
                "The rest of page {number} is missing: it is larger than allowed ({limit})."
            );
            draft.omit(Code::LimitExceeded.as_str(), &message)?;
        } else if content.is_damaged {
            self.damaged.push(number);
            draft.notice(&format!("Page {number} is damaged, and some of it may be missing."))?;
        }
        Ok(())
    }

    pub fn report(self, outcome: &mut Outcome) {
        let (ocr, corrupt) = (Some(flag::NEEDS_OCR), Code::Corrupt);
        let kinds = [
            (
                self.scans,
                ocr,
                warning::NEEDS_OCR,
                "is a scan and holds no text",
                "are scans and hold no text",
            ),
            (
                self.unreadable,
                ocr,
                warning::NEEDS_OCR,
                "has text that cannot be decoded",
                "have text that cannot be decoded",
            ),
            (
                self.symbols,
                None,
                warning::GLYPHS_OMITTED,
                "has a few glyphs of unknown meaning",
                "have a few glyphs of unknown meaning",
            ),
            (self.damaged, Some(flag::TRUNCATED), corrupt.as_str(), "is damaged", "are damaged"),
        ];
        for (pages, flag, code, one, many) in kinds.into_iter().filter(|kind| !kind.0.is_empty()) {
            let pages: PageSet = pages.into_iter().collect();
            outcome.warn(
                code,
                format!("{} {}.", pages.label(), if pages.is_single() { one } else { many }),
            );
            if let Some(flag) = flag {
                outcome.raise(flag);
            }
        }
    }
}

/// Writes the notice. If a host reads scans, the page goes with it, for the pipeline to draw.
/// Tells whether it did.
fn offer_whole(
    document: &Document,
    entry: &PageEntry,
    content: &PageContent,
    notice: &str,
    draft: &mut Draft,
) -> Result<bool> {
    if draft.options.ocr {
        let place = place_of(content, Rect::new(0., 0., content.page.width, content.page.height));
        let offered = draft.offer_scan(media::PDF, (entry.number, place), Some(notice), |out| {
            write_page(document, entry, Region::WHOLE, ImageTarget::SCAN.max_edge, out).map(drop)
        });
        match offered {
            Err(error) if error.is_damage() => warn_skipped(draft, entry.number, error),
            other => return other.map(|()| true),
        }
    }
    draft.notice(notice).map(|()| false)
}

fn place_of(
    PageContent { page, .. }: &PageContent,
    Rect { left, top, right, bottom }: Rect,
) -> Place {
    let shares = [left / page.width, top / page.height, right / page.width, bottom / page.height];
    Place::new(
        (page.width.round() as u32, page.height.round() as u32),
        Region::new(shares.map(f64::from)),
    )
}
