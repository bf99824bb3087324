//! The calls that decode a JPEG. Each crate that made them itself would add a copy of the decoder to
//! the component, and so would each type of reader.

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
