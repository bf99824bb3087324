//! What a model learns of a file that does not fit, beyond its name and the tools that read it.

use satchel_io::Result;
use satchel_library::{Session, Subject, Text, caveat_line, unless_fault};
use satchel_uploads::{Outline, opening};

const OPENING_BYTES: usize = 600;
const MAX_HEADINGS: usize = 12;

/// The caveats, the opening and the outline.
pub(super) fn details(session: &Session, subject: &Subject) -> Result<String> {
    let memo = subject.memo(session, "card");
    if let Some(details) = memo.recall()? {
        return Ok(details);
    }
    let described = unless_fault(subject.text(session).and_then(|text| describe(&text)))?;
    let details =
        described.unwrap_or_else(|_| caveat_line(&super::notes::caveats_about_file(subject)));
    memo.note(&details).map(|()| details)
}

fn describe(text: &Text) -> Result<String> {
    let (mut start, mut outline) = (Vec::new(), Outline::new(MAX_HEADINGS));
    let (mut lines, mut line) = (text.lines(), 0);
    while let Some(piece) = lines.next()? {
        start.extend(piece.text.bytes().take(OPENING_BYTES - start.len()));
        // The lines of pages that are left out still count.
        (line + 1..piece.line).for_each(|_| outline.feed(b"\n"));
        outline.feed(piece.text.as_bytes());
        line = piece.line;
    }
    outline.feed(b"\n");
    Ok(format!(
        "{}\n\nIt starts:\n{}{}",
        caveat_line(&text.caveats),
        opening(&start),
        outline.render()
    ))
}
