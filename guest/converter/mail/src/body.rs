//! The body of an Outlook message, which may be there in three forms.

use crate::{rtf, write_plain_body};
use satchel_draft::Draft;
use satchel_io::Result;
use satchel_io::memory::MemorySource;
use satchel_web::html;

/// Each form is read only if it is needed.
pub(crate) trait Bodies {
    fn html(&mut self) -> Result<Option<String>>;
    fn plain(&mut self) -> Result<Option<String>>;
    fn rtf_size(&mut self) -> u64;
    /// Still compressed.
    fn rtf(&mut self) -> Result<Option<Vec<u8>>>;
    /// Stores the attachment that an image's `src` refers to, and returns its path.
    fn picture(&mut self, src: &str, draft: &mut Draft) -> Result<Option<String>>;
}

/// Writes the HTML body; or else the RTF, which keeps its tables too; or else the plain one.
pub(crate) fn write(bodies: &mut dyn Bodies, draft: &mut Draft) -> Result<()> {
    let (start, max_bytes) = (draft.written_bytes(), draft.options.limits.formats.max_piece_bytes);
    if let Some(markup) = bodies.html()? {
        html::write_fragment(&markup, draft, &mut |src, draft| bodies.picture(src, draft))?;
    }
    if draft.written_bytes() > start {
        return Ok(());
    }
    let plain = bodies.plain()?;
    let stream =
        if bodies.rtf_size() > max_bytes && plain.is_some() { None } else { bodies.rtf()? };
    let rtf = stream.map(|stream| rtf::decompress(&stream, max_bytes));
    let mut is_damaged = matches!(rtf, Some(None));
    if let Some(rtf) = rtf.flatten().filter(|rtf| plain.is_none() || !rtf::is_from_text(rtf)) {
        match satchel_office::write_rtf(&MemorySource::new(rtf), draft, &mut |src, draft| {
            bodies.picture(src, draft)
        }) {
            Err(error) if error.is_damage() && draft.written_bytes() == start => is_damaged = true,
            Err(error) if error.is_damage() => {
                draft.omit("corrupt", "The end of the mail's body is damaged.")?
            }
            other => other?,
        }
    }
    match plain {
        _ if draft.written_bytes() > start => Ok(()),
        Some(plain) => write_plain_body(&plain, draft),
        None if is_damaged => draft.omit("corrupt", "The mail's body cannot be read."),
        None => Ok(()),
    }
}
