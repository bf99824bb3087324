//! Finds the end of a ZIP member whose length follows its bytes, as when it was streamed.

use memchr::memmem;
use satchel_io::{BlockCache, Budget, Result};

pub(crate) const LOCAL_HEADER_SIGNATURE: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_BYTES: usize = 30;
const HAS_DESCRIPTOR: u16 = 1 << 3;
const SIGNATURE: &[u8] = b"PK\x07\x08";
/// A signature, a checksum and two lengths.
const BYTES: usize = 16;
const ZIP64_BYTES: usize = 24;
const WINDOW_BYTES: usize = 4 << 10;

pub(crate) struct Descriptor {
    pub checksum: u32,
    pub packed_size: u64,
    /// Where the next member starts.
    pub end: u64,
}

/// Where the bytes of the member at `offset` start, if a descriptor follows them.
pub(crate) fn streamed_from(cache: &BlockCache, offset: u64) -> Result<Option<u64>> {
    let header = cache.read(offset, LOCAL_HEADER_BYTES)?;
    let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    if header.len() < LOCAL_HEADER_BYTES {
        return Ok(None);
    }
    let (flags, name_bytes, extra_bytes) = (field(6), field(26), field(28));
    let start = offset + LOCAL_HEADER_BYTES as u64 + u64::from(name_bytes) + u64::from(extra_bytes);
    Ok((flags & HAS_DESCRIPTOR != 0).then_some(start))
}

/// The first descriptor that states its own distance from `start`. Those of an archive inside
/// the member do not.
pub(crate) fn find(cache: &BlockCache, start: u64, budget: &Budget) -> Result<Option<Descriptor>> {
    for offset in (start..cache.size()).step_by(WINDOW_BYTES) {
        let window = cache.read(offset, WINDOW_BYTES + ZIP64_BYTES)?;
        budget.spend(window.len() as u64 / 4)?;
        for at in memmem::find_iter(&window, SIGNATURE).take_while(|at| *at < WINDOW_BYTES) {
            let (record, packed_size) = (&window[at..], offset + at as u64 - start);
            let (&[_, checksum, stated, ..], _) = record.as_chunks() else { break };
            if u32::from_le_bytes(stated) == packed_size as u32 {
                let is_short = record
                    .get(BYTES..)
                    .is_some_and(|next| next.starts_with(LOCAL_HEADER_SIGNATURE));
                let end = start + packed_size + if is_short { BYTES } else { ZIP64_BYTES } as u64;
                return Ok(Some(Descriptor {
                    checksum: u32::from_le_bytes(checksum),
                    packed_size,
                    end,
                }));
            }
        }
    }
    Ok(None)
}
