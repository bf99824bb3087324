//! Converts a PDF a page at a time.

use crate::content::{Interpreter, Shared};
use crate::file::{Document, PageEntry, Pages};
use crate::gaps::{FEW_GLYPHS, Gaps};
use crate::image::check_boxes;
use crate::outline::Outline;
use crate::pictures::{self, Pictures};
use crate::sheet::Sheet;
use crate::syntax::Dict;
use crate::{annotations, attachments};
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Code, HiddenText, Result, Source, flag};
use satchel_layout::Layout;
use std::collections::BTreeMap;

/// Sampled pages are kept, and so not read twice, while they hold no more bytes than this.
const MAX_KEPT_BYTES: usize = 4 << 20;

/// Writes a PDF's pages as Markdown, each after its marker.
pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let document = &Document::open(source, draft.options, draft.budget)?;
    let pages = Pages::find(document, draft.options.pages.as_ref())?;
    draft.outcome.pages = Some(pages.count);
    let mut converter = Converter {
        document,
        shared: Shared::new(document),
        outline: Outline::read(document, &pages),
        layout: Layout::default(),
        pictures: Pictures::default(),
        gaps: Gaps::default(),
        pinned: Vec::new(),
        keeps_hidden: draft.options.hidden_text == HiddenText::Keep,
    };
    let written = converter.write_pages(&pages.chosen, draft);
    converter.gaps.report(&mut draft.outcome);
    written?;
    if pages.is_capped {
        return Err(Pages::cap_error(document));
    }
    if document.is_rebuilt() {
        draft
            .outcome
            .warn("repaired", "The PDF is damaged, and was read by searching for its parts.");
    }
    if pages.may_lack_some {
        draft.omit(
            Code::Corrupt.as_str(),
            "The PDF is damaged or cut off, and pages may be missing.",
        )?;
    }
    if document.get(&document.catalog(), "NeedsRendering").bool() == Some(true) {
        draft.omit(
            Code::Unsupported.as_str(),
            "The PDF is an XFA form, whose own pages cannot be read.",
        )?;
    }
    attachments::write(document, converter.pinned, draft.options.pages.is_none(), draft)
}

struct Converter<'a> {
    document: &'a Document<'a>,
    shared: Shared,
    outline: Outline,
    layout: Layout,
    pictures: Pictures,
    gaps: Gaps,
    pinned: Vec<Dict>,
    keeps_hidden: bool,
}

impl Converter<'_> {
    fn write_pages(&mut self, entries: &[PageEntry], draft: &mut Draft) -> Result<()> {
        let (mut sheet, mut kept, mut kept_bytes) = (Sheet::default(), BTreeMap::new(), 0);
        for index in Layout::pages_to_sample(entries.len()) {
            self.read(&entries[index], &mut sheet)?;
            self.layout.sample(&sheet.page, draft.budget)?;
            if kept_bytes + sheet.weight() <= MAX_KEPT_BYTES || entries.len() == 1 {
                kept_bytes += sheet.weight();
                sheet.sight = Default::default();
                kept.insert(index, std::mem::take(&mut sheet));
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            draft.budget.reach(index as u64, entries.len() as u64);
            match kept.remove(&index) {
                Some(sampled) => sheet = sampled,
                None => self.read(entry, &mut sheet)?,
            }
            self.write(entry, &mut sheet, draft)?;
        }
        Ok(())
    }

    fn read(&self, entry: &PageEntry, sheet: &mut Sheet) -> Result<()> {
        let document = self.document;
        let losses = document.losses();
        let page = entry.load(document).unwrap_or_default();
        let mut interpreter = Interpreter::new(document, &self.shared, &page, sheet);
        interpreter.draw_page(&page);
        annotations::read(document, &page, &mut interpreter);
        let matrix = interpreter.page_matrix;
        let bookmarks = entry.id().into_iter().flat_map(|id| self.outline.bookmarks(id, matrix));
        sheet.page.bookmarks.extend(bookmarks);
        sheet.page.number = entry.number;
        // Invisible text is all that can be read of letters that are drawn in some other way.
        let has_unreadable = sheet.unreadable > FEW_GLYPHS || sheet.dropped_area > 0.;
        let (has_hidden, work) =
            sheet.sight.apply(&mut sheet.page, has_unreadable, self.keeps_hidden);
        sheet.has_hidden_text = has_hidden;
        document.spend(work);
        sheet.drop_debris();
        sheet.page.straighten();
        sheet.is_damaged = page.is_empty() || document.losses() > losses;
        check_boxes::read(document, sheet);
        document.check()
    }

    fn write(&mut self, entry: &PageEntry, sheet: &mut Sheet, draft: &mut Draft) -> Result<()> {
        let Self { document, layout, pictures, gaps, pinned, .. } = self;
        draft.block(&Block::Page(sheet.page.number))?;
        let page_start = draft.written_bytes();
        let is_scan = pictures::is_scan(sheet);
        if !is_scan {
            pictures.choose(document, sheet);
        }
        if !sheet.page.pictures.is_empty() {
            draft.outcome.raise(flag::EMBEDDED_IMAGES);
        }
        layout.write(&sheet.page, draft, &mut |draft, id| {
            pictures.store(document, sheet, id, draft)
        })?;
        if sheet.has_hidden_text {
            draft.note_hidden();
            draft.report_hidden()?;
        }
        Gaps::images(sheet, draft);
        if is_scan {
            gaps.scan(document, entry, sheet, draft)?;
        } else {
            gaps.text(document, entry, sheet, page_start, draft)?;
        }
        if pinned.len() <= attachments::most_entries(document) {
            pinned.append(&mut sheet.attachments);
        }
        gaps.damage(sheet, draft)?;
        document.check()
    }
}
