//! Mail that an editor or a shell has saved anew: as UTF-16, or with bare CR as its line end.

use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::{BlockCache, Meter, Result, Source};
use satchel_text::Decoded;
use std::io::Read;

const HEAD_BYTES: usize = 8 << 10;

/// The mail in the form in which it was sent, unless it has that already.
pub(crate) fn restore(source: &dyn Source, draft: &mut Draft) -> Result<Option<MemorySource>> {
    let head = source.read(0, HEAD_BYTES)?;
    let is_wide = media::wide_text(&head).is_some();
    if !is_wide && !has_bare_returns(&head) {
        return Ok(None);
    }
    let meter = Meter::for_pieces("A mail in UTF-16 or with CR line ends", &draft.options.limits);
    let mut bytes = Vec::new();
    if is_wide {
        let mut text = Decoded::new(source, draft)?;
        meter.watch(&mut text).read_to_end(&mut bytes)?;
        text.report(&mut draft.outcome);
    } else {
        meter.watch(BlockCache::new(source).reader(0)).read_to_end(&mut bytes)?;
    }
    if has_bare_returns(&bytes[..bytes.len().min(HEAD_BYTES)]) {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Ok(Some(MemorySource::new(bytes)))
}

fn has_bare_returns(head: &[u8]) -> bool {
    head.contains(&b'\r') && !head.contains(&b'\n')
}
