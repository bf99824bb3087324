//! Files that are read as they are: plain text, Markdown, source code, XML and YAML.

pub mod charset;
mod decode;
pub mod json;
pub mod transfer;
mod utf32;

pub use decode::Decoded;

use satchel_draft::{Draft, Verbatim};
use satchel_io::{Result, Source};

pub fn plain(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    copy(Decoded::new(source, draft)?, draft, |_| Verbatim::Plain)
}

pub fn markdown(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    copy(Decoded::new(source, draft)?, draft, |_| Verbatim::Markdown)
}

/// XML is shown and never parsed, so no entity is expanded or fetched.
pub fn code(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let language = media::language(draft.mime_type).unwrap_or("xml");
    let open = if language == "xml" { Decoded::markup } else { Decoded::new };
    copy(open(source, draft)?, draft, |start| Verbatim::Code { language, start })
}

/// `kind` is shown the start of the text.
fn copy(mut text: Decoded, draft: &mut Draft, kind: impl Fn(&str) -> Verbatim<'_>) -> Result<()> {
    let start = text.next_piece()?.unwrap_or_default();
    draft.begin_verbatim(kind(start))?;
    draft.verbatim(start)?;
    while let Some(piece) = text.next_piece()? {
        draft.verbatim(piece)?;
    }
    text.report(&mut draft.outcome);
    Ok(())
}
