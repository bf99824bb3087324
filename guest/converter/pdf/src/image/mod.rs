//! Turns a page's images into JPEG and PNG files.
//!
//! An upright JPEG is copied, and any other upright image is streamed a row at a time. Only what
//! is turned, or made of several parts, is put together in memory.

mod bilevel;
mod canvas;
pub mod check_boxes;
mod colour;
mod photo;
mod raster;

use crate::file::{Codec, Document};
use crate::page_content::{Image, Pixels};
use crate::syntax::Dict;
use canvas::Canvas;
use png::{BitDepth, ColorType, Compression, EncodingError};
pub use raster::{DecodeHints, Raster, mask_key};
use satchel_codecs::filter::Reader;
use satchel_io::{Error, ImageTarget, Result, SinkWriter};
use std::io::Write;

/// A larger image is shrunk by a whole factor.
const MAX_EDGE: usize = ImageTarget::SCAN.max_edge as usize;

/// A file that is ready to be written.
pub enum File<'a> {
    Jpeg(Reader<'a>),
    Png(Box<Raster<'a>>),
}

impl<'a> File<'a> {
    /// One picture of all `parts`, as the reader sees them. Fails with `too-large` if it would
    /// pass a limit on images.
    pub fn of(document: &'a Document, parts: &[Image]) -> Result<Self> {
        let [image] = parts else { return Self::composed(document, parts) };
        let (mut reader, codec) = open(document, &image.pixels, &image.dict)?;
        if !codec.as_ref().is_some_and(photo::is_jpeg) {
            return Self::decoded(document, image);
        }
        if !reader.fill_buf()?.starts_with(&[0xff]) {
            return Err(Error::corrupt("An image of the PDF is damaged."));
        }
        if canvas::is_upright(image) && photo::stands_alone(document, &image.dict) {
            return Ok(Self::Jpeg(reader));
        }
        match Self::decoded(document, image) {
            Err(error) if is_skippable(&error) => Ok(Self::Jpeg(reader)),
            decoded => decoded,
        }
    }

    fn decoded(document: &'a Document, image: &Image) -> Result<Self> {
        if !canvas::is_upright(image) || canvas::is_stretched(document, image) {
            return Self::composed(document, std::slice::from_ref(image));
        }
        let mut raster = Raster::open(document, &image.pixels, &image.dict, false)?;
        raster.shrink(raster.width.max(raster.height).div_ceil(MAX_EDGE));
        Ok(Self::Png(raster.into()))
    }

    fn composed(document: &'a Document, parts: &[Image]) -> Result<Self> {
        let mut canvas = Canvas::new(document, parts);
        parts.iter().try_for_each(|part| canvas.draw(document, part))?;
        Ok(Self::Png(canvas.into_raster(document).into()))
    }

    pub fn mime_type(&self) -> &'static str {
        if matches!(self, Self::Jpeg(_)) { media::JPEG } else { media::PNG }
    }

    pub fn write(self, document: &Document, out: &mut SinkWriter) -> Result<()> {
        match self {
            Self::Jpeg(reader) => document.copy_to(reader, out),
            Self::Png(raster) => {
                write_png(*raster, out)?;
                document.budget.expand(out.size())
            }
        }
    }
}

/// Whether an error concerns one image only, so that the conversion can go on without it.
pub fn is_skippable(error: &Error) -> bool {
    error.is_damage() || error.code == satchel_io::Code::TooLarge
}

fn open<'a>(
    document: &'a Document,
    pixels: &Pixels,
    dict: &Dict,
) -> Result<(Reader<'a>, Option<Codec>)> {
    match pixels {
        Pixels::Stream(stream) => document.unfiltered(stream),
        Pixels::Inline(bytes) => {
            document.undo_filters(Box::new(std::io::Cursor::new(bytes.clone())), dict)
        }
    }
}

fn write_png(mut raster: Raster, out: &mut SinkWriter) -> Result<()> {
    let failed = |error| match error {
        EncodingError::IoError(error) => error.into(),
        other => Error::corrupt(format!("An image of the PDF cannot be written: {other}.")),
    };
    let is_bilevel = raster.keep_bilevel();
    let mut encoder = png::Encoder::new(out, raster.width as u32, raster.height as u32);
    encoder.set_color(if raster.channels() == 1 { ColorType::Grayscale } else { ColorType::Rgb });
    encoder.set_depth(if is_bilevel { BitDepth::One } else { BitDepth::Eight });
    // The fastest packer does well on all but black and white.
    encoder.set_compression(if is_bilevel { Compression::Balanced } else { Compression::Fast });
    encoder.set_filter(if is_bilevel { png::Filter::NoFilter } else { png::Filter::Up });
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer_with_size(64 << 10).map_err(failed)?;
    for _ in 0..raster.height {
        rows.write_all(raster.next_row()?)?;
    }
    rows.finish().map_err(failed)?;
    writer.finish().map_err(failed)
}
