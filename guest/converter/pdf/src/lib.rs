//! Reads PDF files by range: converts them to Markdown, and cuts pages out of them.
//!
//! Objects are loaded when they are needed, one page is held at a time, and an image's bytes are
//! touched only if the image is wanted. `satchel-layout` turns each page into blocks.

mod annotations;
mod attachments;
mod cache;
mod content;
mod convert;
mod crypt;
mod cut;
mod file;
mod font;
mod gaps;
mod image;
mod markup;
mod matrix;
mod outline;
mod pictures;
mod sheet;
mod sight;
mod structure;
mod syntax;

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
