//! Reads PDF files by range: converts them to Markdown, and cuts pages out of them.
//!
//! Objects are loaded when they are needed, one page is held at a time, and an image's bytes are
//! touched only if the image is wanted.
//!
//! From the bottom up: `syntax` parses objects, `file` finds and decrypts them, and `content` runs
//! a page's instructions, with `font` to decode its strings. The result is a `PageContent`, from
//! which `visibility` removes hidden text and which `satchel-layout` turns into blocks. `convert`
//! drives these steps, and `cut` writes pages as a new PDF.

mod annotations;
mod attachments;
mod cache;
mod content;
mod convert;
mod crypt;
mod cut;
mod fields;
mod file;
mod font;
mod gaps;
mod image;
mod markup;
mod matrix;
mod outline;
mod page_content;
mod pictures;
mod structure;
mod syntax;
mod visibility;

pub use convert::convert;
pub use cut::{cut, cut_page};

use file::{Document, Pages};
use satchel_io::{Budget, Options, PageSet, PdfInfo, Result, Source};

/// Reads no more than the tree of pages.
pub fn count_pages(source: &dyn Source, options: &Options, budget: &Budget) -> Result<u32> {
    let document = Document::open(source, options, budget)?;
    Ok(Pages::find(&document, Some(&PageSet::range(1, 1)))?.count)
}

/// Counts a PDF's pages, and tells whether it is encrypted or damaged. Fails with `encrypted` if
/// the password in `options` does not open it.
pub fn inspect(source: &dyn Source, options: &Options, budget: &Budget) -> Result<PdfInfo> {
    let document = Document::open(source, options, budget)?;
    let pages = Pages::find(&document, None)?;
    for page in pages.chosen.iter().filter_map(|entry| entry.load(&document)) {
        document.contents(&page);
    }
    document.verify()?;
    Ok(PdfInfo {
        pages: pages.count,
        encrypted: document.is_encrypted(),
        damaged: document.is_damaged(),
    })
}
