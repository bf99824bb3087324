//! Decodes a scan to grey pixels.

use crate::Grey;
use satchel_io::{BlockCache, Error, ImageTarget, Result, Source};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

const MAX_EDGE: usize = ImageTarget::SCAN.max_edge as usize;

impl Grey {
    pub(crate) fn decode(source: &dyn Source, mime_type: &str) -> Result<Self> {
        let cache = BlockCache::small(source);
        let picture = if mime_type == media::JPEG { jpeg(&cache) } else { png(&cache) }?;
        if picture.pixels.is_empty() { Err(damaged("it is empty")) } else { Ok(picture) }
    }
}

fn jpeg(cache: &BlockCache) -> Result<Grey> {
    let options = DecoderOptions::default()
        .set_max_width(MAX_EDGE)
        .set_max_height(MAX_EDGE)
        .jpeg_set_out_colorspace(ColorSpace::Luma);
    let mut decoder = JpegDecoder::new_with_options(cache.reader(0), options);
    let pixels = decoder.decode().map_err(damaged)?;
    Ok(Grey { width: decoder.dimensions().map_or(1, |(width, _)| width), pixels })
}

fn png(cache: &BlockCache) -> Result<Grey> {
    let mut decoder = png::Decoder::new(cache.reader(0));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    if width.max(height) > MAX_EDGE || reader.info().interlaced {
        return Err(damaged("it is not one that Satchel drew"));
    }
    let channels = reader.output_color_type().0.samples();
    let mut pixels = Vec::with_capacity(width * height);
    while let Some(row) = reader.next_row().map_err(damaged)? {
        pixels.extend(row.data().chunks_exact(channels).map(|pixel| match *pixel {
            [red, green, blue, ..] => {
                // Luma by the weights of BT.601, in 256ths.
                ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
            }
            _ => pixel[0],
        }));
    }
    Ok(Grey { width, pixels })
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::corrupt(format!("The scan cannot be decoded: {cause}."))
}
