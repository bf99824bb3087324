//! Files that are read as they are: plain text, Markdown, source code, XML and YAML.

pub mod charset;
mod decode;
pub mod json;
pub mod transfer;

pub use decode::Decoded;

use satchel_io::{Result, Source};
use satchel_markdown::{Draft, Writer};

pub fn plain(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    copy(Decoded::new(source, draft.budget), draft, |out, _| out.begin_plain())
}

pub fn markdown(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    copy(Decoded::new(source, draft.budget), draft, |out, _| out.begin_markdown())
}

/// XML is shown and never parsed, so no entity is expanded or fetched.
pub fn code(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let language = media::language(draft.mime_type).unwrap_or("xml");
    let open = if language == "xml" { Decoded::markup } else { Decoded::new };
    copy(open(source, draft.budget), draft, |out, start| out.begin_code(language, start))
}

/// `begin` opens the block, and is shown the start of the text.
fn copy(mut text: Decoded, draft: &mut Draft, begin: impl Fn(&mut Writer, &str)) -> Result<()> {
    let start = text.next_piece()?.unwrap_or_default();
    begin(&mut draft.out, start);
    draft.out.verbatim(start)?;
    while let Some(piece) = text.next_piece()? {
        draft.out.verbatim(piece)?;
    }
    text.report(&mut draft.outcome);
    Ok(())
}
