//! What a compressed stream holds: a tar file, or one member.

use crate::tar;
use satchel_draft::Draft;
use satchel_io::Result;
use satchel_io::memory::MemorySource;
use satchel_io::names::{safe_name, split_extension};
use std::io::Read;

const TAR_HEADER_BYTES: u64 = 512;

/// `stored` is the name that the file had when it was packed, if the format keeps that.
pub fn unpack(bytes: &mut dyn Read, stored: Option<&[u8]>, draft: &mut Draft) -> Result<()> {
    let mut head = Vec::new();
    bytes.take(TAR_HEADER_BYTES).read_to_end(&mut head)?;
    let name = inner_name(draft.filename, stored);
    let is_tar = media::sniff(&MemorySource::new(&*head), &name, None)? == media::TAR;
    let mut bytes = head.chain(bytes);
    if is_tar { tar::unpack(&mut bytes, draft) } else { draft.add_member(&name, &mut bytes) }
}

/// The outer name without its ending, or else the stored one.
fn inner_name(outer: &str, stored: Option<&[u8]>) -> String {
    let (stem, extension) = split_extension(outer);
    safe_name(&match (extension.to_ascii_lowercase().as_str(), stored) {
        (".tgz" | ".tbz" | ".tbz2" | ".txz" | ".tzst", _) => format!("{stem}.tar"),
        (".svgz", _) => format!("{stem}.svg"),
        (_, Some(stored)) if !stem.contains('.') => String::from_utf8_lossy(stored).into(),
        _ => stem.into(),
    })
}
