//! What a model learns of a file that does not fit, beyond its name and the tools that read it.

use satchel_blocks::{Outline, opening};
use satchel_io::Result;
use satchel_library::{Session, Subject, Text, caveat_line, unless_fault};

/// A card is small, since the cards of all files that do not fit share a twentieth of the room.
const OPENING_BYTES: usize = 600;
/// Of each level of the outline.
const MAX_HEADINGS: usize = 12;

/// The caveats, the opening and the outline.
pub(super) fn details(session: &Session, subject: &Subject) -> Result<String> {
    if let Some(details) = super::tables::details(session, subject)? {
        return Ok(details);
    }
    subject.memo(session, "card").recall_or(|| {
        let described = subject.indexed_text(session).and_then(|text| describe(&text));
        let only_caveats = |_| caveat_line(&super::notes::caveats_about_file(subject));
        Ok(unless_fault(described)?.unwrap_or_else(only_caveats))
    })
}

fn describe(text: &Text) -> Result<String> {
    let (mut start, mut outline) = (Vec::new(), Outline::new(MAX_HEADINGS));
    let reader = text.reader()?;
    for entry in text.entries(&reader, |_| true) {
        let entry = entry?;
        let room = (OPENING_BYTES - start.len()) as u64;
        start.extend(reader.bytes(entry.span.start..entry.next.min(entry.span.start + room))?);
        outline.add(&entry);
    }
    Ok(format!(
        "{}\n\nIt starts:\n{}{}",
        caveat_line(&text.caveats),
        opening(&start),
        outline.render()
    ))
}
