//! Encodes a picture within a number of bytes.

use crate::errors::{damaged, explain};
use crate::shrink::{Shrinker, fitted};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, RgbImage};
use satchel_io::{Budget, Error, ImageInfo, Result};
use std::io::Write;

/// Tried in turn before the picture is made smaller.
const QUALITIES: [u8; 2] = [85, 65];
/// A picture that takes more than this as PNG is a photograph, and far smaller as JPEG.
const PNG_BYTES_PER_PIXEL: usize = 1;
const SMALL_PNG_BYTES: usize = 64 << 10;
const WORK_PER_PIXEL: u64 = 5;

pub(crate) struct Encoded {
    pub bytes: Vec<u8>,
    pub info: ImageInfo,
}

/// PNG keeps the text in a screenshot sharp, so it goes first if `prefers_png`.
pub(crate) fn within(
    mut picture: RgbImage,
    prefers_png: bool,
    max_bytes: u64,
    budget: &Budget,
) -> Result<Encoded> {
    loop {
        let (width, height) = picture.dimensions();
        let pixels = width as usize * height as usize;
        let forms = prefers_png.then_some(None).into_iter().chain(QUALITIES.map(Some));
        for quality in forms {
            budget.spend(pixels as u64 * WORK_PER_PIXEL)?;
            let (mime_type, bytes) = match quality {
                Some(quality) => (media::JPEG, jpeg(&picture, quality)?),
                None => (media::PNG, png(&picture).map_err(damaged)?),
            };
            let is_photo = bytes.len() > SMALL_PNG_BYTES.max(pixels * PNG_BYTES_PER_PIXEL);
            if bytes.len() as u64 <= max_bytes && (quality.is_some() || !is_photo) {
                let info = ImageInfo { mime_type: mime_type.into(), width, height, plain: true };
                return Ok(Encoded { bytes, info });
            }
        }
        picture = smaller(&picture)
            .ok_or_else(|| Error::limit_exceeded(format!("No image fits in {max_bytes} bytes.")))?;
    }
}

fn smaller(picture: &RgbImage) -> Option<RgbImage> {
    let size = picture.dimensions();
    let edge = Some(size.0.max(size.1) * 3 / 4).filter(|edge| *edge > 0)?;
    let mut shrinker = Shrinker::new(size, fitted(size, edge));
    picture.chunks_exact(size.0 as usize * 3).for_each(|row| shrinker.push(row, 3));
    shrinker.finish()
}

fn jpeg(picture: &RgbImage, quality: u8) -> Result<Vec<u8>> {
    let (mut bytes, (width, height)) = (Vec::new(), picture.dimensions());
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.encode(picture, width, height, ExtendedColorType::Rgb8).map_err(explain)?;
    Ok(bytes)
}

fn png(picture: &RgbImage) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(SMALL_PNG_BYTES)?;
    rows.write_all(picture)?;
    rows.finish()?;
    writer.finish()?;
    Ok(bytes)
}
