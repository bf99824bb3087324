//! Converts a PDF a page at a time.

use crate::annotations;
use crate::content::{Interpreter, Shared};
use crate::file::{Document, PageEntry, Pages};
use crate::outline::Outline;
use crate::sheet::Sheet;
use satchel_io::{Result, Source};
use satchel_layout::Layout;
use satchel_markdown::{Block, Draft};

/// Writes a PDF's pages as Markdown, each after its marker.
pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let document = Document::open(source, draft.options, draft.budget)?;
    let pages = Pages::find(&document, draft.options.pages.as_ref())?;
    draft.outcome.pages = Some(pages.count);
    let (shared, outline) = (Shared::new(&document), Outline::read(&document));
    let read = |entry: &PageEntry, sheet: &mut Sheet| {
        let page = entry.load(&document).unwrap_or_default();
        let mut interpreter = Interpreter::new(&document, &shared, &page, sheet);
        interpreter.draw_page(&page);
        annotations::read(&document, &page, &mut interpreter);
        let matrix = interpreter.page_matrix;
        sheet.page.number = entry.number;
        sheet
            .page
            .bookmarks
            .extend(entry.id().into_iter().flat_map(|id| outline.bookmarks(id, matrix)));
        document.check()
    };
    let (mut layout, mut sheet) = (Layout::default(), Sheet::default());
    for index in Layout::pages_to_sample(pages.chosen.len()) {
        read(&pages.chosen[index], &mut sheet)?;
        layout.sample(&sheet.page, draft.budget)?;
    }
    for entry in &pages.chosen {
        read(entry, &mut sheet)?;
        draft.block(Block::Page(entry.number))?;
        layout.write(&sheet.page, draft, &mut |_, _| Ok(None))?;
    }
    Ok(())
}
