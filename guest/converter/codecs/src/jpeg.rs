//! The calls that decode a JPEG. They are made here alone and never inlined, because the decoder is
//! generic: each crate that called it, and each type of reader, would add a copy to the component.

use satchel_io::SourceReader;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineDecodeSession, ScanlineReadStatus};

pub type Decoder<'a> = JpegDecoder<SourceReader<'a>>;

/// Reads the headers.
#[inline(never)]
pub fn open(reader: SourceReader, options: DecoderOptions) -> Result<Decoder, DecodeErrors> {
    let mut decoder = JpegDecoder::new_with_options(reader, options);
    decoder.decode_headers().map(|()| decoder)
}

#[inline(never)]
pub fn decode(decoder: &mut Decoder) -> Result<Vec<u8>, DecodeErrors> {
    decoder.decode()
}

/// False after the last.
#[inline(never)]
pub fn read_row(
    rows: &mut ScanlineDecodeSession<SourceReader>,
    row: &mut [u8],
) -> Result<bool, DecodeErrors> {
    let status = rows.read_scanlines(row, row.len())?;
    Ok(matches!(status, ScanlineReadStatus::RowsProcessed { rows: 1 }))
}

/// The second bytes of a JPEG's markers. The first is always 0xff.
pub mod marker {
    pub const BASELINE_FRAME: u8 = 0xc0;
    /// Sequential like a baseline frame, with fewer restrictions on its tables.
    pub const EXTENDED_FRAME: u8 = 0xc1;
    pub const PROGRESSIVE_FRAME: u8 = 0xc2;
    pub const LOSSLESS_FRAME: u8 = 0xc3;
    pub const HUFFMAN_TABLES: u8 = 0xc4;
    pub const FIRST_ARITHMETIC_FRAME: u8 = 0xc9;
    pub const LAST_ARITHMETIC_FRAME: u8 = 0xcb;
    pub const FIRST_RESTART: u8 = 0xd0;
    pub const LAST_RESTART: u8 = 0xd7;
    pub const START_OF_IMAGE: u8 = 0xd8;
    pub const END_OF_IMAGE: u8 = 0xd9;
    pub const START_OF_SCAN: u8 = 0xda;
    pub const QUANTIZATION_TABLES: u8 = 0xdb;
    pub const RESTART_INTERVAL: u8 = 0xdd;
    pub const JFIF: u8 = 0xe0;
    pub const EXIF_OR_XMP: u8 = 0xe1;
    pub const IPTC: u8 = 0xed;
    pub const ADOBE: u8 = 0xee;
}
