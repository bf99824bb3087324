//! Bytes in which a range that is out of place shows.

use satchel_io::{Result, Sink, Source};
use std::ops::Range;

pub const MIB: u64 = 1 << 20;
/// A prime, so that no block of a store is a multiple of it.
const PERIOD: u64 = 251;
/// No store's block size either.
const PIECE_BYTES: u64 = 700_001;

pub fn bytes(range: Range<u64>) -> Vec<u8> {
    range.map(|at| (at % PERIOD) as u8).collect()
}

pub fn pieces(Range { start, end }: Range<u64>) -> impl Iterator<Item = Vec<u8>> {
    (start..end).step_by(PIECE_BYTES as usize).map(move |at| bytes(at..end.min(at + PIECE_BYTES)))
}

pub fn fill(mut sink: Box<dyn Sink>, size: u64) -> Result<()> {
    pieces(0..size).try_for_each(|piece| sink.write(&piece))?;
    sink.finish()
}

pub fn is_in(source: &dyn Source, range: Range<u64>) -> Result<bool> {
    Ok(source.read(range.start, (range.end - range.start) as usize)? == bytes(range))
}
