//! Decodes a picture at a reduced size, in bounded memory.

use crate::errors::{damaged, explain, explain_jpeg, explain_png, explain_tiff, too_much_memory};
use crate::header::Header;
use crate::shrink::{Shrinker, fitted};
use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, tiff::TiffDecoder, webp::WebPDecoder};
use image::{DynamicImage, ImageDecoder};
use satchel_io::{BlockCache, Budget, Error, Limits, Result};
use tiff::{ColorType, decoder::ChunkType, tags::Tag};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

/// Bytes for each pixel of the result: itself, its turned copy, and its encoding.
const RESULT_BYTES: u64 = 9;
/// Bytes for each pixel that a JPEG decodes to, and as many again for what is made of it.
const JPEG_BYTES: u64 = 6;
const WORK_PER_PIXEL: u64 = 3;

struct Job<'a> {
    cache: &'a BlockCache<'a>,
    header: &'a Header,
    max_edge: u32,
    memory: u64,
    budget: &'a Budget<'a>,
}

/// The picture as stored, with no edge over `max_edge`, and smaller still if memory demands it.
pub(crate) fn shrunk(
    cache: &BlockCache,
    header: &Header,
    max_edge: u32,
    limits: &Limits,
    budget: &Budget,
) -> Result<DynamicImage> {
    let job = Job { cache, header, max_edge, memory: limits.convert.max_image_memory, budget };
    let shrinker = match header.mime_type {
        media::JPEG => job.jpeg()?,
        media::PNG => job.png()?,
        media::TIFF => job.tiff()?,
        _ => job.whole()?,
    };
    Ok(shrinker.finish().ok_or_else(|| damaged("rows are missing"))?.into())
}

/// The decoder of a type that is decoded whole.
pub(crate) fn open<'a>(
    cache: &'a BlockCache,
    mime_type: &str,
) -> Result<Box<dyn ImageDecoder + 'a>> {
    let reader = cache.reader(0);
    Ok(match mime_type {
        media::GIF => Box::new(GifDecoder::new(reader).map_err(explain)?),
        media::WEBP => Box::new(WebPDecoder::new(reader).map_err(explain)?),
        media::BMP => Box::new(BmpDecoder::new(reader).map_err(explain)?),
        _ => Box::new(TiffDecoder::new(reader).map_err(explain)?),
    })
}

impl Job<'_> {
    /// The decoder scales by 1/2, 1/4 or 1/8 as it goes.
    fn jpeg(&self) -> Result<Shrinker> {
        let Header { width, height, kept_quarter_samples, .. } = *self.header;
        let kept = self.header.pixels() * kept_quarter_samples / 2;
        let needed = |by: &u32| kept + self.header.pixels() / u64::from(by * by) * JPEG_BYTES;
        let is_sharp = |by: &u32| *by == 1 || width.max(height).div_ceil(*by) >= self.max_edge;
        let affordable = [1, 2, 4, 8].into_iter().filter(|by| needed(by) <= self.memory);
        let Some(by) = affordable.clone().rfind(is_sharp).or(affordable.clone().next()) else {
            return Err(match kept {
                0 => too_much_memory(),
                _ => Error::limit_exceeded(
                    "A progressive JPEG of this size takes more memory than allowed \
                     (maxImageMemory). Save it smaller, or as a baseline JPEG.",
                ),
            });
        };
        self.budget.spend(self.header.pixels() + self.cache.size())?;
        let scales =
            [None, Some(JpegScale::Half), Some(JpegScale::Quarter), Some(JpegScale::Eighth)];
        let options = DecoderOptions::default()
            .set_max_width(u16::MAX.into())
            .set_max_height(u16::MAX.into())
            .set_strict_mode(true)
            .jpeg_set_scale(scales[by.ilog2() as usize]);
        let mut decoder = JpegDecoder::new_with_options(self.cache.reader(0), options);
        decoder.decode_headers().map_err(explain_jpeg)?;
        let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
        let (space, channels) = if is_grey { (ColorSpace::Luma, 1) } else { (ColorSpace::RGB, 3) };
        decoder.set_options(options.jpeg_set_out_colorspace(space));
        let pixels = decoder.decode().map_err(explain_jpeg)?;
        let (width, height) =
            decoder.output_dimensions().ok_or_else(|| damaged("it has no size"))?;
        drop(decoder);
        self.shrink(&pixels, (width as u32, height as u32), channels)
    }

    /// Rows stream through, unless they are interlaced.
    fn png(&self) -> Result<Shrinker> {
        /// The decoder and the shrinker each hold a few rows of up to 8 bytes a pixel.
        const ROW_BYTES_PER_PIXEL: u64 = 48;
        let size = (self.header.width, self.header.height);
        self.afford(u64::from(size.0) * ROW_BYTES_PER_PIXEL)?;
        let limits = png::Limits { bytes: usize::try_from(self.memory / 2).unwrap_or(usize::MAX) };
        let mut decoder = png::Decoder::new_with_limits(self.cache.reader(0), limits);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(explain_png)?;
        let channels = reader.output_color_type().0.samples();
        if reader.info().interlaced {
            let mut pixels = vec![0; self.afford(self.header.pixels() * channels as u64)?];
            self.budget.spend(self.header.pixels() * WORK_PER_PIXEL)?;
            reader.next_frame(&mut pixels).map_err(explain_png)?;
            return self.shrink(&pixels, size, channels);
        }
        let mut shrinker = self.shrinker(size, 0);
        while let Some(row) = reader.next_row().map_err(explain_png)? {
            self.budget.spend(u64::from(size.0) * WORK_PER_PIXEL)?;
            shrinker.push(row.data(), channels);
        }
        Ok(shrinker)
    }

    /// What scanners write streams through strip by strip; rarer layouts are decoded whole.
    fn tiff(&self) -> Result<Shrinker> {
        let mut decoder =
            tiff::decoder::Decoder::new(self.cache.reader(0)).map_err(explain_tiff)?;
        let planes = decoder.find_tag_unsigned(Tag::PlanarConfiguration).map_err(explain_tiff)?;
        let channels = match decoder.colortype().map_err(explain_tiff)? {
            _ if planes == Some(2u16) || decoder.get_chunk_type() != ChunkType::Strip => {
                return self.whole();
            }
            ColorType::Gray(8) => 1,
            ColorType::RGB(8) => 3,
            ColorType::RGBA(8) => 4,
            _ => return self.whole(),
        };
        let Header { width, height, .. } = *self.header;
        let row_bytes = self.afford(u64::from(width) * channels as u64)?;
        let strip_bytes = |rows: u32| self.afford(row_bytes as u64 * u64::from(rows.min(height)));
        let mut strip = vec![0; strip_bytes(decoder.chunk_dimensions().1)?];
        let mut shrinker = self.shrinker((width, height), strip.len() as u64);
        for index in 0..decoder.strip_count().map_err(explain_tiff)? {
            self.budget.spend(strip.len() as u64)?;
            decoder.read_chunk_bytes(index, &mut strip).map_err(explain_tiff)?;
            strip.chunks_exact(row_bytes).for_each(|row| shrinker.push(row, channels));
        }
        Ok(shrinker)
    }

    fn whole(&self) -> Result<Shrinker> {
        let mut decoder = open(self.cache, self.header.mime_type)?;
        let (colour, size) = (decoder.color_type(), decoder.dimensions());
        let bytes = decoder.total_bytes();
        // What each decoder holds beside the pixels that it hands over.
        let extra = match self.header.mime_type {
            media::BMP => 0,
            media::WEBP if !self.header.has_more_frames => self.header.pixels() * 2,
            media::WEBP => self.header.pixels() * 10,
            _ => bytes,
        };
        self.afford(bytes.saturating_add(extra))?;
        self.budget.spend(self.header.pixels() * WORK_PER_PIXEL)?;
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(self.memory);
        decoder.set_limits(limits).map_err(explain)?;
        let mut pixels = vec![0; bytes as usize];
        decoder.read_image_boxed(&mut pixels).map_err(explain)?;
        match colour.bytes_per_pixel() / colour.channel_count() {
            1 => {}
            2 => reduce(&mut pixels, |sample| (u16::from_ne_bytes(sample) >> 8) as u8),
            _ => reduce(&mut pixels, |sample| (f32::from_ne_bytes(sample) * 255.0) as u8),
        }
        self.shrink(&pixels, size, colour.channel_count().into())
    }

    fn shrink(&self, pixels: &[u8], size: (u32, u32), channels: usize) -> Result<Shrinker> {
        let mut shrinker = self.shrinker(size, pixels.len() as u64);
        for row in pixels.chunks_exact((size.0 as usize * channels).max(1)) {
            self.budget.spend(size.0.into())?;
            shrinker.push(row, channels);
        }
        Ok(shrinker)
    }

    /// `held` bytes are taken already.
    fn shrinker(&self, size: (u32, u32), held: u64) -> Shrinker {
        /// No JPEG can be wider.
        const MAX_EDGE: u32 = 65_000;
        let room = self.memory.saturating_sub(held).max(self.memory / 4);
        let max_pixels = (self.memory / RESULT_BYTES).min(room / 3);
        let mut to = fitted(size, self.max_edge.min(MAX_EDGE));
        while u64::from(to.0) * u64::from(to.1) > max_pixels.max(1) {
            to = fitted(size, to.0.max(to.1) * 15 / 16);
        }
        Shrinker::new(size, to)
    }

    fn afford(&self, bytes: u64) -> Result<usize> {
        usize::try_from(bytes).ok().filter(|_| bytes <= self.memory).ok_or_else(too_much_memory)
    }
}

/// Turns samples of `N` bytes into samples of one, in place.
fn reduce<const N: usize>(samples: &mut Vec<u8>, narrow: impl Fn([u8; N]) -> u8) {
    let count = samples.len() / N;
    for index in 0..count {
        samples[index] = narrow(samples.as_chunks().0[index]);
    }
    samples.truncate(count);
}
