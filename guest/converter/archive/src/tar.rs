//! Tar files, read once from front to back.

use crate::budgeted::Budgeted;
use crate::{add, link_refusal, note_if_empty};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Meter, Result, Source};
use satchel_text::charset;
use std::io::{self, Read};
use tar::{Archive, EntryType};

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    unpack(&mut BlockCache::new(source).reader(0), draft)
}

pub(crate) fn unpack(bytes: &mut dyn Read, draft: &mut Draft) -> Result<()> {
    let meter = Meter::for_pieces("A tar header", &draft.options.limits);
    let mut archive = Archive::new(meter.watch(Budgeted::new(bytes, draft.budget)));
    for entry in archive.entries()? {
        let mut entry = entry?;
        meter.lift();
        let name = charset::decode(&entry.path_bytes(), None);
        match entry.header().entry_type() {
            EntryType::Directory | EntryType::XGlobalHeader => {}
            _ if name.ends_with('/') => {}
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let left = entry.size();
                add(&name, Ok(&mut ExactLength { bytes: &mut entry, left }), draft)?;
            }
            _ => add(&name, Err(link_refusal()), draft)?,
        }
        // What was not unpacked is passed over here, or it would count as the next header.
        io::copy(&mut Budgeted::new(&mut entry, draft.budget), &mut io::sink())?;
        meter.reset();
    }
    note_if_empty(draft)
}

/// Fails if an entry ends early, which the library takes for its end.
struct ExactLength<'a> {
    bytes: &'a mut dyn Read,
    left: u64,
}

impl Read for ExactLength<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.left = self.left.saturating_sub(count as u64);
        if count == 0 && self.left > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(count)
    }
}
