//! Decodes a part of a picture at a reduced size, in bounded memory.

#[cfg_attr(not(feature = "heic"), path = "without_heic.rs")]
pub mod heic;
mod jpeg;
mod webp;
mod ycbcr;

use crate::errors::{damaged, explain, explain_png, too_much_memory};
use crate::header::Header;
use crate::tiff;
use image::ImageDecoder;
use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, webp::WebPDecoder};
use satchel_io::{BlockCache, Budget, Limits, Region, Result};
use satchel_pixels::{Picture, Scaler, Size, Window, area, fitted, premultiply};

/// The result is held so many times: itself, its turned copy, and its encoding.
const RESULT_COPIES: u64 = 3;
/// A decoder and the scaler each hold a few rows of up to 16 bytes a pixel.
const ROW_BYTES_PER_PIXEL: u64 = 48;
const WORK_PER_PIXEL: u64 = 2;
/// No JPEG can be wider.
const MAX_EDGE: u32 = 65_000;

pub struct Job<'a> {
    pub cache: &'a BlockCache<'a>,
    pub budget: &'a Budget<'a>,
    header: &'a Header,
    /// In the picture as it is stored.
    region: Region,
    max_edge: u32,
    memory: u64,
}

/// Takes a picture's rows from the top.
pub struct Rows<'a> {
    pub scaler: Scaler,
    channels: usize,
    budget: &'a Budget<'a>,
}

impl Rows<'_> {
    /// A row whose colours are not multiplied by their alpha.
    pub fn push(&mut self, row: &mut [u8]) -> Result<()> {
        // Two or four channels end with alpha. Rows above the wanted part are dropped anyway.
        if self.channels.is_multiple_of(2) && self.scaler.rows_above() == 0 {
            premultiply(row, self.channels);
        }
        self.push_multiplied(row)
    }

    pub fn push_multiplied(&mut self, row: &[u8]) -> Result<()> {
        self.scaler.push(row);
        self.budget.spend((row.len() / self.channels) as u64 * WORK_PER_PIXEL)
    }
}

/// The decoder of a type that is decoded whole.
pub fn open<'a>(cache: &'a BlockCache, mime_type: &str) -> Result<Box<dyn ImageDecoder + 'a>> {
    let reader = cache.reader(0);
    Ok(match mime_type {
        media::GIF => Box::new(GifDecoder::new(reader).map_err(explain)?),
        media::WEBP => Box::new(WebPDecoder::new(reader).map_err(explain)?),
        _ => Box::new(BmpDecoder::new(reader).map_err(explain)?),
    })
}

impl<'a> Job<'a> {
    /// `region` is of the picture as it is shown.
    pub fn new(
        cache: &'a BlockCache<'a>,
        header: &'a Header,
        region: Region,
        max_edge: u32,
        limits: &Limits,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (region, memory) = (header.turn.stored(region), limits.convert.max_image_memory);
        Self { cache, budget, header, region, max_edge: max_edge.min(MAX_EDGE), memory }
    }

    /// Upright, with no edge over the job's, and smaller still if memory demands it.
    pub fn decode(&self) -> Result<Picture> {
        self.check_memory(u64::from(self.header.width) * ROW_BYTES_PER_PIXEL)?;
        let rows = match self.header {
            Header { mime_type: media::JPEG, .. } => self.jpeg()?,
            Header { mime_type: media::PNG, .. } => self.png()?,
            Header { mime_type: media::HEIC, .. } => self.heic()?,
            Header { directory: Some(directory), .. } => tiff::decode(self, directory)?,
            Header { lossy_data: Some(data), .. } => self.lossy_webp(*data)?,
            _ => self.whole()?,
        };
        let picture = rows.scaler.finish().ok_or_else(|| damaged("rows are missing"))?;
        Ok(picture.turned(self.header.turn))
    }

    /// For a decoder that gives a picture of this size, and holds so many bytes meanwhile.
    pub fn rows(&self, size: Size, channels: usize, held: u64) -> Rows<'a> {
        let window = Window::of(self.region, size);
        let shown = self
            .header
            .directory
            .as_ref()
            .map_or(window.size, |it| it.in_square_pixels(window.size));
        let room = self.memory.saturating_sub(held).max(self.memory / 4);
        let max_pixels = (self.memory / RESULT_COPIES).min(room) / channels as u64;
        let mut to = fitted(shown, self.max_edge);
        // Shrinks by a sixteenth at a time until the result fits.
        while area(to) > max_pixels.max(1) {
            to = fitted(shown, to.0.max(to.1) * 15 / 16);
        }
        Rows { scaler: Scaler::new(window, to, channels), channels, budget: self.budget }
    }

    /// Fails if `bytes` are more than `maxImageMemory`, and else returns them as a size.
    pub fn check_memory(&self, bytes: u64) -> Result<usize> {
        usize::try_from(bytes).ok().filter(|_| bytes <= self.memory).ok_or_else(too_much_memory)
    }

    /// How many of the picture's pixels, along a side, go into one of the result.
    fn reduction(&self) -> u32 {
        let (width, height) = Window::of(self.region, self.header.size()).size;
        width.max(height) / self.max_edge.max(1)
    }

    /// Rows stream through, unless they are interlaced.
    fn png(&self) -> Result<Rows<'a>> {
        let limits = png::Limits { bytes: usize::try_from(self.memory / 2).unwrap_or(usize::MAX) };
        let mut decoder = png::Decoder::new_with_limits(self.cache.reader(0), limits);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(explain_png)?;
        let channels = reader.output_color_type().0.samples();
        if reader.info().interlaced {
            let mut pixels = vec![0; self.check_memory(self.header.pixels() * channels as u64)?];
            self.budget.spend(self.header.pixels() * WORK_PER_PIXEL)?;
            reader.next_frame(&mut pixels).map_err(explain_png)?;
            return self.scale(pixels, self.header.size(), channels);
        }
        let (mut rows, mut row) = (self.rows(self.header.size(), channels, 0), Vec::new());
        while !rows.scaler.is_done()
            && let Some(decoded) = reader.next_row().map_err(explain_png)?
        {
            decoded.data().clone_into(&mut row);
            rows.push(&mut row)?;
        }
        Ok(rows)
    }

    fn whole(&self) -> Result<Rows<'a>> {
        let mut decoder = open(self.cache, self.header.mime_type)?;
        let (colour, size) = (decoder.color_type(), decoder.dimensions());
        let bytes = decoder.total_bytes();
        // What each decoder holds beside the pixels that it hands over.
        let extra = match self.header.mime_type {
            media::BMP => 0,
            media::WEBP if self.header.has_more_frames => self.header.pixels() * 10,
            media::WEBP if colour.has_alpha() => self.header.pixels() * 2,
            _ => self.header.pixels() * 4,
        };
        self.check_memory(bytes.saturating_add(extra))?;
        self.budget.spend(self.header.pixels() * WORK_PER_PIXEL)?;
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(self.memory);
        decoder.set_limits(limits).map_err(explain)?;
        let mut pixels = vec![0; bytes as usize];
        decoder.read_image_boxed(&mut pixels).map_err(explain)?;
        self.scale(pixels, size, colour.channel_count().into())
    }

    fn scale(&self, mut pixels: Vec<u8>, size: Size, channels: usize) -> Result<Rows<'a>> {
        let mut rows = self.rows(size, channels, pixels.len() as u64);
        let row_bytes = (size.0 as usize * channels).max(1);
        pixels.chunks_exact_mut(row_bytes).try_for_each(|row| rows.push(row))?;
        Ok(rows)
    }
}
