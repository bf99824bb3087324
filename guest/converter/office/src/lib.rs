//! Office and OpenDocument files, RTF and EPUB. Each format reads a source by range and writes
//! blocks to a draft as it goes.
//!
//! Libraries unpack the containers. The formats themselves are read here, because the crates that
//! do so load a file whole, or cannot be held to a work budget, or lose what a reader needs:
//! number formats, comments, and where each slide starts.

mod container;
mod doc;
mod docx;
mod embedded;
mod epub;
mod flow;
mod meter;
mod odf;
mod office_art;
mod ooxml;
mod ppt;
mod pptx;
mod rtf;
mod sheet;
mod slides;
mod xls;
mod xlsx;
mod xml_spreadsheet;

pub use doc::convert as doc;
pub use docx::convert as docx;
pub use epub::convert as epub;
pub use odf::convert as odf;
pub use ppt::convert as ppt;
pub use pptx::convert as pptx;
pub use rtf::{convert as rtf, write as write_rtf};
pub use xls::convert as xls;
pub use xlsx::convert as xlsx;
pub use xml_spreadsheet::convert as xml_spreadsheet;

use satchel_draft::Draft;
use satchel_io::{BlockCache, Result, Source};

/// An OLE container of no known format is a password-protected Office file, or else an asset.
pub fn unknown_container(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), meter::Meter::new(draft));
    container::Ole::open(&cache, &meter)?;
    draft.outcome.raise(satchel_io::flag::ASSET_ONLY);
    Ok(())
}
