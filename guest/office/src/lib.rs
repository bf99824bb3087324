//! Office and OpenDocument files, RTF and EPUB. Each format reads a source by range and writes
//! blocks to a draft as it goes.
//!
//! Libraries unpack the containers. The formats themselves are read here, because the crates that
//! do so load a file whole, or cannot be held to a work budget, or lose what a reader needs:
//! number formats, comments, and where each slide starts.

mod container;
mod doc;
mod docx;
mod epub;
mod flow;
mod latex;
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

use satchel_io::{BlockCache, Result, Source, media};
use satchel_markdown::{Convert, Draft};

/// The reader for a media type, if it is one of this crate's.
pub fn format(mime_type: &str) -> Option<Convert> {
    Some(match mime_type {
        media::DOCX => docx::convert,
        media::XLSX | media::XLSM | media::XLSB => xlsx::convert,
        media::PPTX => pptx::convert,
        media::XLS => xls::convert,
        media::DOC => doc::convert,
        media::PPT => ppt::convert,
        media::ODT | media::ODS | media::ODP => odf::convert,
        media::RTF => rtf::convert,
        media::EPUB => epub::convert,
        media::OLE => unknown_container,
        _ => return None,
    })
}

/// An OLE container of no known format is a password-protected Office file, or else an asset.
fn unknown_container(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), meter::Meter::new(draft));
    container::Ole::open(&cache, &meter)?;
    draft.outcome.raise(satchel_io::flag::ASSET_ONLY);
    Ok(())
}
