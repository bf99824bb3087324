//! Office, OpenDocument and iWork files, RTF and EPUB. Each format reads a source by range and
//! writes blocks to a draft as it goes.
//!
//! Libraries unpack the containers. The formats themselves are read here, because the crates that
//! do so load a file whole, or cannot be held to a work budget, or lose what a reader needs: number
//! formats, comments, and where each slide starts.
//!
//! Each format has a module of its name. What they share is in `container` (ZIP, OLE and XML),
//! `locked` (decryption), `flow` (paragraphs, lists, tables and notes), `sheet` (cells and number
//! formats) and `slides` (the order of shapes).

mod container;
mod doc;
mod docx;
mod embedded;
mod epub;
mod flow;
mod iwork;
mod locked;
mod meter;
mod odf;
mod office_art;
mod ooxml;
mod ppt;
mod pptx;
mod rtf;
mod sheet;
mod slides;
mod unsupported;
mod vsdx;
mod xls;
mod xlsx;
mod xml_spreadsheet;

pub use doc::convert as doc;
pub use epub::convert as epub;
pub use iwork::convert as iwork;
pub use locked::convert as unknown_container;
pub use odf::convert as odf;
pub use ppt::convert as ppt;
pub use rtf::{convert as rtf, write as write_rtf};
pub use vsdx::convert as vsdx;
pub use xls::convert as xls;
pub use xml_spreadsheet::convert as xml_spreadsheet;

use satchel_draft::{Convert, Draft};
use satchel_io::{Result, Source};

pub fn docx(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    package(docx::convert, source, draft)
}

pub fn pptx(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    package(pptx::convert, source, draft)
}

pub fn xlsx(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    package(xlsx::convert, source, draft)
}

/// A package that is encrypted lies in an OLE container.
fn package(convert: Convert, source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let is_locked = source.read(0, container::OLE_SIGNATURE.len())? == container::OLE_SIGNATURE;
    if is_locked { locked::convert(source, draft) } else { convert(source, draft) }
}
