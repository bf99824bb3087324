//! Media types, and telling a file's type from its bytes.

use crate::{Result, Source};

pub const BINARY: &str = "application/octet-stream";
pub const MARKDOWN: &str = "text/markdown";
pub const PDF: &str = "application/pdf";

/// The type that a name's extension suggests.
pub fn from_name(name: &str) -> Option<&'static str> {
    name.ends_with(".pdf").then_some(PDF)
}

/// The usual extension of a type, without its dot.
pub fn extension(mime_type: &str) -> Option<&'static str> {
    (mime_type == PDF).then_some("pdf")
}

/// The type of a file. The bytes decide; the name and the declared type only break ties.
pub fn sniff(source: &dyn Source, name: &str, declared: Option<&str>) -> Result<String> {
    let is_pdf = source.read(0, 4)? == b"%PDF";
    Ok(if is_pdf { PDF } else { from_name(name).or(declared).unwrap_or(BINARY) }.into())
}
