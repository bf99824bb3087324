//! The two codecs for black and white: CCITT fax and JBIG2.

use super::colour::Colour;
use super::raster::{Samples, check_size, encoded};
use crate::file::Document;
use crate::syntax::Dict;
use satchel_codecs::bitmap::{Bitmap, EncodingMode, Fax};
use satchel_io::{Error, Result};
use std::io::Cursor;

/// The standard's default, which is the width of an A4 fax.
const DEFAULT_FAX_COLUMNS: u32 = 1728;

/// `copies` is how many bitmaps of this size are held while it is decoded.
fn blank(document: &Document, width: usize, height: usize, copies: u64) -> Result<Bitmap> {
    let length = (width.div_ceil(8) as u64).saturating_mul(height as u64);
    check_size(document, width, height, length.saturating_mul(copies))?;
    document.budget.spend(length * copies)?;
    Ok(Bitmap::white(width, height))
}

fn samples<'a>(bitmap: Bitmap, colour: Colour) -> Result<Samples<'a>> {
    if bitmap.rows == 0 {
        return Err(damaged());
    }
    let (width, height) = (bitmap.width, bitmap.height());
    let colour = if colour.components() == 1 { colour } else { Colour::Grey };
    Ok(Samples { reader: Box::new(Cursor::new(bitmap.bytes)), width, height, bits: 1, colour })
}

fn damaged() -> Error {
    Error::corrupt("A black-and-white image of the PDF is damaged.")
}

pub fn fax<'a>(document: &Document, stated: Samples, parameters: &Dict) -> Result<Samples<'a>> {
    let flag = |key| document.get(parameters, key).bool();
    let columns = document.get(parameters, "Columns").int().unwrap_or(DEFAULT_FAX_COLUMNS);
    let mut bitmap = blank(document, columns as usize, stated.height, 1)?;
    let fax = Fax {
        has_end_of_block: flag("EndOfBlock").unwrap_or(true),
        has_ends_of_line: flag("EndOfLine").unwrap_or(false),
        has_aligned_rows: flag("EncodedByteAlign").unwrap_or(false),
        mode: match document.get(parameters, "K").int().unwrap_or(0i64) {
            ..0 => EncodingMode::Group4,
            0 => EncodingMode::Group3_1D,
            1.. => EncodingMode::Group3_2D,
        },
    };
    let bytes = encoded(document, stated.reader)?;
    document.budget.spend(bytes.len() as u64 * 4)?;
    bitmap.decode_fax(&bytes, fax);
    if flag("BlackIs1") == Some(true) {
        bitmap.invert();
    }
    samples(bitmap, stated.colour)
}

pub fn jbig2<'a>(document: &Document, stated: Samples, parameters: &Dict) -> Result<Samples<'a>> {
    let settings = hayro_jbig2::DecodeSettings { strict: false, ..Default::default() };
    let mut globals = None;
    if let Some(stream) = document.get(parameters, "JBIG2Globals").stream() {
        let bytes = encoded(document, document.decoded(stream)?)?;
        check_segments(document, &bytes)?;
        globals = Some(hayro_jbig2::Globals::new(&bytes, &settings).map_err(|_| damaged())?);
    }
    let bytes = encoded(document, stated.reader)?;
    check_segments(document, &bytes)?;
    let page = hayro_jbig2::Page::new_embedded(&bytes, globals.as_ref(), &settings);
    let page = page.map_err(|_| damaged())?;
    let mut bitmap = blank(document, page.width() as usize, page.height() as usize, 3)?;
    let (decoded, row_bytes) = (page.decode().map_err(|_| damaged())?, bitmap.width.div_ceil(8));
    for (row, words) in bitmap.bytes.chunks_exact_mut(row_bytes).zip(decoded.rows()) {
        // In JBIG2 a set bit is black, and in the bitmap white.
        let bytes = words.iter().flat_map(|word| (!word).to_be_bytes());
        row.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        bitmap.rows += 1;
    }
    samples(bitmap, stated.colour)
}

/// The decoder allocates what each region asks for, so their sizes are checked before it runs.
fn check_segments(document: &Document, mut bytes: &[u8]) -> Result<()> {
    while let Some((kind, data, rest)) = segment(bytes) {
        document.budget.spend(data.len() as u64 * 32 + 16)?;
        // The types of text, halftone, generic and refinement regions. Each starts with its size.
        let is_region = matches!(kind, 4 | 6 | 7 | 20 | 22 | 23 | 36 | 38..=40 | 42 | 43);
        if let Some((width, height)) = word(data, 0).zip(word(data, 4)).filter(|_| is_region) {
            let pixels = width as u64 * height as u64;
            check_size(document, width.max(1), height.max(1), pixels / 2)?;
            document.budget.spend(pixels)?;
        }
        bytes = rest;
    }
    Ok(())
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The first segment's type and data, and the bytes after it (ITU-T T.88, 7.2).
fn segment(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (number, flags) = (word(bytes, 0)?, *bytes.get(4)?);
    // How many other segments it refers to. The count 7 announces a long form, with a bit for each.
    let (referred, count_bytes) = match usize::from(bytes.get(5)? >> 5) {
        7 => word(bytes, 5).map(|it| it & 0x00ff_ffff).map(|count| (count, 4 + (count + 8) / 8))?,
        count => (count, 1),
    };
    let number_bytes = if number <= 256 {
        1
    } else if number <= 65_536 {
        2
    } else {
        4
    };
    let page_number_bytes = if flags & 0x40 == 0 { 1 } else { 4 };
    let at = 5 + count_bytes + referred * number_bytes + page_number_bytes;
    let (length, rest) = (word(bytes, at)?, bytes.get(at + 4..)?);
    let (data, rest) = rest.split_at(length.min(rest.len()));
    Some((flags & 0x3f, data, rest))
}
