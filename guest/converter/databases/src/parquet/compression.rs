//! Decompresses one page, within a bound on its size.

use super::pages::{PAGE_LIMIT, too_large};
use parquet::basic::Compression;
use parquet::errors::Result;
use satchel_io::Error;
use satchel_lent::noted;
use std::io::{self, Read};

/// LZ4 blocks do not state their size, so room is made in steps, from so many times the packed
/// size.
const LZ4_FIRST_GUESS: usize = 4;
/// Appends at most `max_bytes` to `out`.
pub fn unpack(
    compression: Compression,
    packed: &[u8],
    max_bytes: u64,
    out: &mut Vec<u8>,
) -> Result<()> {
    let start = out.len();
    let grow = |out: &mut Vec<u8>, size: usize| {
        (size as u64 <= max_bytes)
            .then(|| out.resize(start + size, 0))
            .ok_or_else(|| too_large(PAGE_LIMIT))
    };
    let stream: Box<dyn Read> = match compression {
        Compression::GZIP(_) => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        Compression::BROTLI(_) => Box::new(brotli_decompressor::Decompressor::new(packed, 4 << 10)),
        Compression::ZSTD(_) => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
        }
        Compression::SNAPPY => {
            grow(out, snap::raw::decompress_len(packed).map_err(io::Error::from)?)?;
            snap::raw::Decoder::new()
                .decompress(packed, &mut out[start..])
                .map_err(io::Error::from)?;
            return Ok(());
        }
        Compression::LZ4_RAW => {
            let mut size = packed.len();
            loop {
                // Once the bound itself was too small, one byte more makes `grow` fail.
                size = if size as u64 >= max_bytes {
                    size + 1
                } else {
                    (LZ4_FIRST_GUESS * size).min(max_bytes as usize)
                };
                grow(out, size)?;
                match lz4_flex::block::decompress_into(packed, &mut out[start..]) {
                    Err(lz4_flex::block::DecompressError::OutputTooSmall { .. }) => {}
                    count => {
                        out.truncate(start + count.map_err(io::Error::other)?);
                        return Ok(());
                    }
                }
            }
        }
        other => {
            let message = format!(
                "The Parquet file is packed with {other}, which cannot be read. Write it with Snappy or zstd."
            );
            return Err(io::Error::from(noted(Error::unsupported(message))).into());
        }
    };
    match stream.take(max_bytes + 1).read_to_end(out)? as u64 {
        size if size > max_bytes => Err(too_large(PAGE_LIMIT)),
        _ => Ok(()),
    }
}
