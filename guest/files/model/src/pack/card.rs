//! What a model learns of a file that does not fit, beyond its name and the tools that read it.

use satchel_blocks::{Outline, opening};
use satchel_io::Result;
use satchel_library::{Session, Subject, Text, caveat_line, unless_fault};

const OPENING_BYTES: usize = 600;
const MAX_HEADINGS: usize = 12;

/// The caveats, the opening and the outline.
pub(super) fn details(session: &Session, subject: &Subject) -> Result<String> {
    if let Some(details) = super::tables::details(session, subject)? {
        return Ok(details);
    }
    let memo = subject.memo(session, "card");
    if let Some(details) = memo.recall()? {
        return Ok(details);
    }
    let described = unless_fault(subject.indexed_text(session).and_then(|text| describe(&text)))?;
    let details =
        described.unwrap_or_else(|_| caveat_line(&super::notes::caveats_about_file(subject)));
    memo.note(&details).map(|()| details)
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
