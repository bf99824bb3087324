//! The parts of a ZIP file that has lost its directory, which comes last.

use super::Bytes;
use super::package::{Entry, LOCAL_HEADER_BYTES};
use crate::meter::Meter;
use flate2::{CrcReader, bufread::DeflateDecoder};
use satchel_io::{BlockCache, Error, Result};
use std::io::Read;
use zip::CompressionMethod;

const SIZES_FOLLOW: u16 = 1 << 3;
const DEFLATED: u16 = 8;
/// The record of sizes after a part has at most so many bytes.
const MAX_SIZES_BYTES: usize = 24;
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// Each part with its name, from the first to the one that is cut.
pub fn entries(cache: &BlockCache, meter: &Meter) -> Result<Vec<(Vec<u8>, Entry)>> {
    let (mut entries, mut at) = (Vec::new(), 0);
    loop {
        let header = cache.read(at, LOCAL_HEADER_BYTES)?;
        if !header.starts_with(SIGNATURE) || header.len() < LOCAL_HEADER_BYTES {
            return Ok(entries);
        }
        let name = cache.read(at + LOCAL_HEADER_BYTES as u64, header.u16_at(26).into())?;
        meter.index(name.len())?;
        let start = at + (LOCAL_HEADER_BYTES + name.len()) as u64 + u64::from(header.u16_at(28));
        let is_deflated = header.u16_at(8) == DEFLATED;
        let mut entry = Entry {
            header_start: at,
            stored_size: header.u32_at(18).into(),
            size: header.u32_at(22).into(),
            checksum: header.u32_at(14),
            method: if is_deflated {
                CompressionMethod::Deflated
            } else {
                CompressionMethod::Stored
            },
        };
        let mut gap = 0;
        if header.u16_at(6) & SIZES_FOLLOW != 0 && is_deflated {
            measure(&mut entry, cache, start, meter)?;
            let after = cache.read(start + entry.stored_size, MAX_SIZES_BYTES + SIGNATURE.len())?;
            gap = after.windows(SIGNATURE.len()).position(|it| it == SIGNATURE).unwrap_or(0);
        }
        at = start + entry.stored_size + gap as u64;
        entries.push((name, entry));
    }
}

/// Unpacks a part to find its end. One that is cut seems longer than it is, so that its reader
/// meets the cut.
fn measure(entry: &mut Entry, cache: &BlockCache, start: u64, meter: &Meter) -> Result<()> {
    let mut bytes = CrcReader::new(DeflateDecoder::new(cache.reader(start)));
    let mut buffer = vec![0; 32 << 10];
    let is_cut = loop {
        match bytes.read(&mut buffer).map_err(Error::from) {
            Ok(0) => break false,
            Ok(count) => meter.budget.expand(count as u64).and(meter.budget.spend(count as u64))?,
            Err(error) if error.is_damage() => break true,
            Err(error) => return Err(error),
        }
    };
    entry.stored_size = bytes.get_ref().total_in();
    entry.size = bytes.get_ref().total_out() + u64::from(is_cut);
    entry.checksum = bytes.crc().sum();
    Ok(())
}
