//! The parts of a ZIP file that has lost its directory, which comes last.

use super::local_header::{LOCAL_HEADER_BYTES, LocalHeader, SIGNATURE};
use super::package::Entry;
use crate::meter::Meter;
use flate2::{CrcReader, bufread::DeflateDecoder};
use satchel_io::{BlockCache, Error, Result};
use std::io::Read;
use zip::CompressionMethod;

/// The record of sizes after a part has at most so many bytes.
const MAX_SIZES_BYTES: usize = 24;

/// Each part with its name, from the first to the one that is cut.
pub fn entries(cache: &BlockCache, meter: &Meter) -> Result<Vec<(Vec<u8>, Entry)>> {
    let (mut entries, mut at) = (Vec::new(), 0);
    loop {
        let Some(header) = LocalHeader::read(cache, at)?.filter(|it| it.is_complete) else {
            return Ok(entries);
        };
        let name = cache.read(at + LOCAL_HEADER_BYTES as u64, header.name_bytes)?;
        meter.count_entry(name.len())?;
        let start = at + (LOCAL_HEADER_BYTES + name.len() + header.extra_bytes) as u64;
        let LocalHeader { stored_size, size, checksum, method, .. } = header;
        let mut entry = Entry { header_start: at, stored_size, size, checksum, method };
        let mut gap = 0;
        if header.sizes_follow && method == CompressionMethod::Deflated {
            measure(&mut entry, cache, start, meter)?;
            let after = cache.read(start + entry.stored_size, MAX_SIZES_BYTES + SIGNATURE.len())?;
            gap = after.windows(SIGNATURE.len()).position(|it| it == SIGNATURE).unwrap_or(0);
        }
        at = start + entry.stored_size + gap as u64;
        entries.push((name, entry));
    }
}

/// Unpacks a part to find its sizes and checksum. One that is cut off is given one byte more than
/// it has, so that its reader later runs into the damage and reports it.
fn measure(entry: &mut Entry, cache: &BlockCache, start: u64, meter: &Meter) -> Result<()> {
    let mut bytes = CrcReader::new(DeflateDecoder::new(cache.reader(start)));
    let mut buffer = vec![0; 32 << 10];
    let is_truncated = loop {
        match bytes.read(&mut buffer).map_err(Error::from) {
            Ok(0) => break false,
            Ok(count) => meter.budget.expand(count as u64).and(meter.budget.spend(count as u64))?,
            Err(error) if error.is_damage() => break true,
            Err(error) => return Err(error),
        }
    };
    entry.stored_size = bytes.get_ref().total_in();
    entry.size = bytes.get_ref().total_out() + u64::from(is_truncated);
    entry.checksum = bytes.crc().sum();
    Ok(())
}
