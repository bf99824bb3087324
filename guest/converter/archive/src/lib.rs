//! Archives. Their members are unpacked into the folder, and the pipeline converts them.

mod budgeted;
pub mod compressed;
mod descriptor;
pub mod gzip;
mod names;
pub mod tar;
pub mod zip;

use satchel_draft::Draft;
use satchel_io::{Error, Result, warning};
use std::io::Read;

/// Linux allows no more.
const MAX_PATH_BYTES: usize = 4096;
/// So much of a longer path names its entry in the notice.
const SHOWN_PATH_BYTES: usize = 100;

/// Unpacks or reports one entry. `content` is its bytes, or why they cannot be had.
pub fn add(name: &str, content: Result<&mut dyn Read>, draft: &mut Draft) -> Result<()> {
    let name = name.trim_start_matches("./");
    match content {
        _ if !is_wanted(name, draft)? => Ok(()),
        Ok(bytes) => draft.add_member(name, bytes),
        Err(reason) => draft.skip_member(name, &reason),
    }
}

/// Whether an entry of this name is to be unpacked. If a reader should know why not, that is
/// listed.
pub fn is_wanted(name: &str, draft: &mut Draft) -> Result<bool> {
    let segments = || name.split(['/', '\\']);
    if segments().any(is_system_file) {
        return Ok(false);
    }
    if name.len() > MAX_PATH_BYTES {
        let start = &name[..name.floor_char_boundary(SHOWN_PATH_BYTES)];
        draft.skip_member(start, &Error::corrupt("Its path is longer than any can be."))?;
        return Ok(false);
    }
    if segments().any(|segment| segment == "..") {
        draft.skip_member(name, &Error::forbidden("Its path leaves the archive."))?;
        return Ok(false);
    }
    if name.starts_with(['/', '\\']) || name.get(1..2) == Some(":") {
        draft.outcome.warn(warning::MEMBER_RENAMED, format!("{name}: Its path was made relative."));
    }
    Ok(true)
}

/// What macOS and Windows add to a folder unasked.
fn is_system_file(segment: &str) -> bool {
    matches!(segment, "__MACOSX" | ".DS_Store" | "Thumbs.db") || segment.starts_with("._")
}

pub fn link_refusal() -> Error {
    Error::forbidden("It is a link or a device, not a file.")
}

pub fn note_if_empty(draft: &mut Draft) -> Result<()> {
    if draft.has_text() {
        return Ok(());
    }
    draft.notice("The archive holds no files.")
}
