//! Pictures that travel inside a web page, a notebook or a mail.

use satchel_draft::Draft;
use satchel_io::{Result, warning};
use std::io::{self, Read};

/// Stores a picture and returns its path, unless pictures are not wanted or this one is damaged.
pub fn store(mime_type: &str, bytes: &mut dyn Read, draft: &mut Draft) -> Result<Option<String>> {
    let mime_type = media::essence(mime_type).filter(|mime_type| media::is_image(mime_type));
    let Some(mime_type) = mime_type.filter(|_| draft.wants_image()) else { return Ok(None) };
    let budget = draft.budget;
    let stored = draft.add_image(&mime_type, None, |file| {
        let copied = io::copy(bytes, file);
        budget.expand(file.size())?;
        Ok(copied.map(drop)?)
    });
    match stored {
        Err(error) if error.is_damage() => {
            draft.outcome.warn(warning::IMAGE_SKIPPED, "A damaged picture was left out.");
            Ok(None)
        }
        stored => stored,
    }
}
