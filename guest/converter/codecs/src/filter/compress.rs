//! Flate, LZW and run lengths.

use super::{CHUNK, Filter, Step};
use flate2::{Decompress, FlushDecompress, Status};
use satchel_io::{Error, Result};
use weezl::{BitOrder, LzwStatus, decode::Decoder};

/// The low four bits of a zlib header's first byte. Data without them is taken to have no header.
const ZLIB_DEFLATE: u8 = 8;
/// How the empty block ends that a flush writes.
const FLUSH: [u8; 4] = [0, 0, 0xff, 0xff];

fn damaged() -> Error {
    Error::corrupt("A compressed part of the file is damaged.")
}

/// Inflates without the zlib header and checksum, which writers often get wrong.
pub struct Flate {
    inflater: Decompress,
    /// Bytes of the header that are still to be skipped, once its first has been seen.
    header: Option<usize>,
    /// Whether the input so far ends with a flush, which some writers take for an end.
    is_flushed: bool,
}

impl Default for Flate {
    fn default() -> Self {
        Self { inflater: Decompress::new(false), header: None, is_flushed: true }
    }
}

impl Filter for Flate {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        match (self.header, input) {
            (None, []) => return Ok(Step::Done),
            (None, [b'\r' | b'\n', ..]) => return Ok(Step::Used(1)),
            (None, [first, ..]) if first & 0x0f == ZLIB_DEFLATE => self.header = Some(2),
            (None, _) => self.header = Some(0),
            _ => {}
        }
        if let (Some(left @ 1..), [_, ..]) = (&mut self.header, input) {
            *left -= 1;
            return Ok(Step::Used(1));
        }
        if !input.is_empty() {
            self.is_flushed = input.trim_ascii_end().ends_with(&FLUSH);
        }
        out.reserve(CHUNK);
        let before = self.inflater.total_in();
        match self.inflater.decompress_vec(input, out, FlushDecompress::None) {
            Ok(Status::StreamEnd) => Ok(Step::Done),
            Ok(_) if input.is_empty() && out.is_empty() && !self.is_flushed => Err(damaged()),
            Ok(_) => Ok(Step::Used((self.inflater.total_in() - before) as usize)),
            Err(_) => Err(damaged()),
        }
    }
}

pub struct Lzw(Decoder);

impl Lzw {
    pub fn new(changes_early: bool) -> Self {
        let new = if changes_early { Decoder::with_tiff_size_switch } else { Decoder::new };
        Self(new(BitOrder::Msb, 8))
    }
}

impl Filter for Lzw {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        out.resize(CHUNK, 0);
        let result = self.0.decode_bytes(input, out);
        out.truncate(result.consumed_out);
        match result.status.map_err(|_| damaged())? {
            LzwStatus::Done => Ok(Step::Done),
            _ => Ok(Step::Used(result.consumed_in)),
        }
    }
}

/// What the next byte is. A length below 128 announces one more than that of bytes to copy, a
/// length above it one byte to repeat, and 128 the end.
#[derive(Default)]
pub enum RunLength {
    #[default]
    Length,
    Copy(u8),
    Repeat(usize),
}

impl Filter for RunLength {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        let input = &input[..input.len().min(CHUNK / 16)];
        for &byte in input {
            *self = match (&*self, byte) {
                (Self::Length, 128) => return Ok(Step::Done),
                (Self::Length, ..128) => Self::Copy(byte),
                (Self::Length, _) => Self::Repeat(257 - usize::from(byte)),
                (Self::Copy(more), _) => {
                    out.push(byte);
                    more.checked_sub(1).map_or(Self::Length, Self::Copy)
                }
                (Self::Repeat(count), _) => {
                    out.resize(out.len() + count, byte);
                    Self::Length
                }
            };
        }
        Ok(Step::Used(input.len()))
    }
}
