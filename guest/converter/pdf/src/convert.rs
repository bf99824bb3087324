//! Converts a PDF a page at a time.

use crate::content::{Interpreter, Shared};
use crate::file::{Document, PageEntry, Pages};
use crate::gaps::{FEW_GLYPHS, Gaps};
use crate::image::check_boxes;
use crate::outline::Outline;
use crate::page_content::PageContent;
use crate::pictures::{self, Pictures};
use crate::syntax::Dict;
use crate::{annotations, attachments};
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Code, HiddenText, Result, Source, flag, warning};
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
        attached: Vec::new(),
        keeps_hidden: draft.options.hidden_text == HiddenText::Keep,
    };
    let written = converter.write_pages(&pages.chosen, draft);
    converter.gaps.report(&mut draft.outcome);
    written?;
    if pages.is_capped {
        return Err(Pages::cap_error(document));
    }
    if document.is_rebuilt() {
        draft.outcome.warn(
            warning::REPAIRED,
            "The PDF is damaged, and was read by searching for its parts.",
        );
    }
    if pages.may_lack_some {
        draft.omit(
            Code::Corrupt.as_str(),
            "The PDF is damaged or cut off, and pages may be missing.",
        )?;
    }
    if document.is_xfa_form() {
        draft.omit(
            Code::Unsupported.as_str(),
            "The PDF is an XFA form, whose own pages cannot be read.",
        )?;
    }
    attachments::write(document, converter.attached, draft.options.pages.is_none(), draft)
}

struct Converter<'a> {
    document: &'a Document<'a>,
    shared: Shared,
    outline: Outline,
    layout: Layout,
    pictures: Pictures,
    gaps: Gaps,
    /// The files that are attached to the pages written so far.
    attached: Vec<Dict>,
    keeps_hidden: bool,
}

impl Converter<'_> {
    /// The layout first samples some pages, to learn what the document's body text, headers and
    /// footers look like. Then each page is read and written in turn.
    fn write_pages(&mut self, entries: &[PageEntry], draft: &mut Draft) -> Result<()> {
        let (mut content, mut kept, mut kept_bytes) = (PageContent::default(), BTreeMap::new(), 0);
        for index in Layout::pages_to_sample(entries.len()) {
            self.read(&entries[index], &mut content)?;
            self.layout.sample(&content.page, draft.budget)?;
            if kept_bytes + content.weight() <= MAX_KEPT_BYTES || entries.len() == 1 {
                kept_bytes += content.weight();
                content.visibility = Default::default();
                kept.insert(index, std::mem::take(&mut content));
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            draft.budget.reach(index as u64, entries.len() as u64);
            match kept.remove(&index) {
                Some(sampled) => content = sampled,
                None => self.read(entry, &mut content)?,
            }
            self.write(entry, &mut content, draft)?;
        }
        Ok(())
    }

    fn read(&self, entry: &PageEntry, content: &mut PageContent) -> Result<()> {
        let document = self.document;
        let losses = document.losses();
        let page = entry.load(document).unwrap_or_default();
        let mut interpreter = Interpreter::new(document, &self.shared, &page, content);
        interpreter.draw_page(&page);
        annotations::read(document, &page, &mut interpreter);
        let matrix = interpreter.page_matrix;
        let bookmarks = entry.id().into_iter().flat_map(|id| self.outline.bookmarks(id, matrix));
        content.page.bookmarks.extend(bookmarks);
        content.page.number = entry.number;
        // Invisible text is all that can be read of letters that are drawn in some other way.
        let has_unreadable = content.unreadable > FEW_GLYPHS || content.dropped_area > 0.;
        let (has_hidden, work) =
            content.visibility.apply(&mut content.page, has_unreadable, self.keeps_hidden);
        content.has_hidden_text = has_hidden;
        document.spend(work);
        content.drop_stray_punctuation();
        content.page.straighten();
        content.is_damaged = page.is_empty() || document.losses() > losses;
        check_boxes::read(document, content);
        document.check()
    }

    fn write(
        &mut self,
        entry: &PageEntry,
        content: &mut PageContent,
        draft: &mut Draft,
    ) -> Result<()> {
        let Self { document, layout, pictures, gaps, attached, .. } = self;
        draft.block(&Block::Page(content.page.number))?;
        let page_start = draft.written_bytes();
        let is_scan = pictures::is_scan(content);
        if !is_scan {
            pictures.choose(document, content);
        }
        if !content.page.pictures.is_empty() {
            draft.outcome.raise(flag::EMBEDDED_IMAGES);
        }
        layout.write(&content.page, draft, &mut |draft, id| {
            pictures.store(document, content, id, draft)
        })?;
        if content.has_hidden_text {
            draft.note_hidden();
            draft.report_hidden()?;
        }
        Gaps::images(content, draft);
        if is_scan {
            gaps.scan(document, entry, content, draft)?;
        } else {
            gaps.text(document, entry, content, page_start, draft)?;
        }
        if attached.len() <= attachments::max_entries(document) {
            attached.append(&mut content.attachments);
        }
        gaps.damage(content, draft)?;
        document.check()
    }
}
