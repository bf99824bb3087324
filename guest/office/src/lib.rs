//! Office and OpenDocument files, RTF and EPUB.

use satchel_markdown::Convert;

/// The reader for a media type, if it is one of this crate's.
pub fn format(_mime_type: &str) -> Option<Convert> {
    None
}
