//! Writes Markdown, or the rows of a query, as a file that looks like a careful person's work.
//!
//! The Markdown becomes the blocks that Satchel's readers make, and each format is written from
//! those. No file holds a date or a random id.
//!
//! DOCX and XLSX are written here: `rust_xlsxwriter` reads the system's clock, which traps in wasm,
//! and `docx-rs` numbers its elements from counters that outlive a document.

mod columns;
mod csv;
mod document;
mod docx;
mod escape;
mod html;
mod inline;
mod package;
mod parse;
mod pdf;
mod text;
mod xlsx;

pub use document::Setting;

use document::Document;
use satchel_io::{Error, Result, SinkWriter};
use satchel_tables::RowWriter;

/// Returns what to say of the file. The caller finishes `out`.
pub fn write_document(
    markdown: &str,
    mime_type: &str,
    setting: &Setting,
    out: &mut SinkWriter,
) -> Result<String> {
    let document = Document::parse(markdown, setting)?;
    let write = match mime_type {
        media::DOCX => docx::write,
        media::PDF => pdf::write,
        media::XLSX => xlsx::write,
        media::CSV => csv::write,
        media::HTML => html::write,
        media::TEXT => text::write,
        _ => return Err(unwritable(mime_type)),
    };
    write(&document, out)
}

pub fn write_rows<'a>(
    names: &[&str],
    mime_type: &str,
    out: &'a mut SinkWriter,
) -> Result<Box<dyn RowWriter + 'a>> {
    match mime_type {
        media::XLSX => Ok(Box::new(xlsx::Rows::new(names, out))),
        media::CSV => Ok(Box::new(csv::Rows::new(names, out)?)),
        _ => Err(unwritable(mime_type)),
    }
}

fn unwritable(mime_type: &str) -> Error {
    Error::unsupported(format!("This cannot be written as {mime_type}."))
}
