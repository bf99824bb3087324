//! Encodes a picture within a number of bytes.

use crate::{Picture, area, fitted};
use jpeg_encoder::{ColorType, SamplingFactor};
use satchel_io::{Budget, Error, ImageInfo, Result};
use std::io::Write;

/// Tried in turn before the picture is made smaller.
const QUALITIES: [u8; 2] = [85, 65];
/// A picture that takes more than this as PNG is a photograph, and far smaller as JPEG.
const PNG_BYTES_PER_PIXEL: usize = 1;
/// Up to this size a PNG is kept, whatever it shows.
const SMALL_PNG_BYTES: usize = 64 << 10;
/// One row in so many is enough to tell a photograph from a page.
const ROW_STEP: usize = 16;
const WORK_PER_PIXEL: u64 = 3;

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub info: ImageInfo,
}

impl Picture {
    /// As a PNG, which keeps text sharp, or if it is a photograph or too large so, as a JPEG.
    pub fn encode(self, max_bytes: u64, budget: &Budget) -> Result<Encoded> {
        let mut picture = self.on_backdrop().grey_if_colourless();
        loop {
            let (width, height) = picture.size;
            let pixels = area(picture.size) as usize;
            let is_small = picture.samples.len() <= SMALL_PNG_BYTES;
            let as_png = (is_small || picture.is_mostly_flat()).then_some(None);
            for quality in as_png.into_iter().chain(QUALITIES.map(Some)) {
                budget.spend(pixels as u64 * WORK_PER_PIXEL)?;
                let (mime_type, bytes) = match quality {
                    Some(quality) => (media::JPEG, picture.jpeg(quality)?),
                    None => (media::PNG, picture.png()?),
                };
                let is_photo = bytes.len() > SMALL_PNG_BYTES.max(pixels * PNG_BYTES_PER_PIXEL);
                if bytes.len() as u64 <= max_bytes && (quality.is_some() || !is_photo) {
                    let info =
                        ImageInfo { mime_type: mime_type.into(), width, height, plain: true };
                    return Ok(Encoded { bytes, info });
                }
            }
            // Nothing fits, so try again at three quarters of the size.
            let edge = width.max(height) * 3 / 4;
            if edge == 0 {
                return Err(Error::limit_exceeded(format!("No image fits in {max_bytes} bytes.")));
            }
            picture = picture.scaled(fitted(picture.size, edge));
        }
    }

    /// As it is, without loss. Any alpha is taken as not multiplied.
    pub fn png(&self) -> Result<Vec<u8>> {
        use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.0, self.size.1);
        encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][self.channels - 1]);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        // Letters repeat, which a filter would hide from the packer.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(unwritable)?;
        let mut rows = writer.stream_writer_with_size(SMALL_PNG_BYTES).map_err(unwritable)?;
        rows.write_all(&self.samples)?;
        rows.finish().and_then(|()| writer.finish()).map_err(unwritable)?;
        Ok(bytes)
    }

    fn jpeg(&self, quality: u8) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
        // Coloured text would smear at half the resolution.
        encoder.set_sampling_factor(SamplingFactor::F_1_1);
        let colour = if self.channels == 1 { ColorType::Luma } else { ColorType::Rgb };
        let [width, height] = [self.size.0, self.size.1].map(|side| side.try_into().unwrap_or(0));
        encoder.encode(&self.samples, width, height, colour).map_err(unwritable)?;
        Ok(bytes)
    }

    /// Whether most pixels are like their neighbour, as on a page or a screen.
    fn is_mostly_flat(&self) -> bool {
        let (mut alike, mut all) = (0, 0);
        for row in self.samples.chunks_exact(self.row_bytes()).step_by(ROW_STEP) {
            alike += row.iter().zip(&row[self.channels..]).filter(|(a, b)| a == b).count();
            all += row.len();
        }
        alike * 3 >= all * 2
    }

    fn grey_if_colourless(mut self) -> Self {
        let is_grey = |[red, green, blue]: &[u8; 3]| red == green && green == blue;
        if self.channels != 3 || !self.samples.as_chunks().0.iter().all(is_grey) {
            return self;
        }
        let count = self.samples.len() / 3;
        (0..count).for_each(|index| self.samples[index] = self.samples[index * 3]);
        self.samples.truncate(count);
        Self { channels: 1, ..self }
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::corrupt(format!("The picture cannot be written: {cause}."))
}
