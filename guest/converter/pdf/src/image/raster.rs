//! An image as rows of grey or RGB bytes, laid over white where it is transparent.

use super::colour::Colour;
use super::{bilevel, open, photo};
use crate::file::Document;
use crate::page_content::Pixels;
use crate::syntax::Dict;
use satchel_codecs::bitmap::unpack;
use satchel_codecs::filter::Reader;
use satchel_io::{Error, Result};
use std::io::Read;

/// No format that a model takes is wider.
const MAX_WIDTH: usize = 1 << 16;

/// Rows of packed samples, each row padded to a whole byte.
pub struct Samples<'a> {
    pub reader: Reader<'a>,
    pub width: usize,
    pub height: usize,
    pub bits: usize,
    pub colour: Colour,
}

/// What the caller can do without, so that a codec can save time and memory.
#[derive(Clone, Copy)]
pub struct DecodeHints {
    /// Colour is not needed; the rows may still have it.
    pub is_grey: bool,
    /// Each side may be divided by up to this.
    pub reduction: u32,
}

pub struct Raster<'a> {
    /// After shrinking.
    pub width: usize,
    pub height: usize,
    document: &'a Document<'a>,
    samples: Samples<'a>,
    is_inverted: bool,
    /// White where the image shows.
    mask: Option<Box<Raster<'a>>>,
    factor: usize,
    /// Whether rows are given as they are packed, at one bit to a pixel.
    is_bilevel: bool,
    rows_read: usize,
    packed: Vec<u8>,
    unpacked: Vec<u8>,
    row: Vec<u8>,
    sums: Vec<u32>,
}

/// Refuses an image past the pixel limit, or one whose decoder would hold too many bytes.
pub fn check_size(document: &Document, width: usize, height: usize, held: u64) -> Result<()> {
    let limits = &document.limits.convert;
    let limit = match (width as u64).saturating_mul(height as u64) {
        0 => return Err(Error::corrupt("An image of the PDF has no size.")),
        pixels if pixels > limits.max_pixels || width.max(height) > MAX_WIDTH => "maxPixels",
        _ if held > limits.max_image_memory => "maxImageMemory",
        _ => return Ok(()),
    };
    Err(Error::too_large(format!("An image of {width} by {height} pixels is too large ({limit}).")))
}

/// The entry that holds an image's mask. `SMask` is white where the image shows, and `Mask` black.
pub fn mask_key(image: &Dict) -> &'static str {
    if image.has("SMask") { "SMask" } else { "Mask" }
}

pub fn is_inverted(document: &Document, image: &Dict) -> bool {
    document.numbers(image, "Decode").is_some_and(|[low, high]| low > high)
}

impl<'a> Raster<'a> {
    pub fn new(document: &'a Document, samples: Samples<'a>) -> Self {
        Self {
            width: samples.width,
            height: samples.height,
            document,
            samples,
            is_inverted: false,
            mask: None,
            factor: 1,
            is_bilevel: false,
            rows_read: 0,
            packed: Vec::new(),
            unpacked: Vec::new(),
            row: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// `is_grey` tells that colour is not needed; the rows may still have it.
    pub fn open(
        document: &'a Document,
        pixels: &Pixels,
        dict: &Dict,
        is_grey: bool,
    ) -> Result<Self> {
        let hints = DecodeHints { is_grey, reduction: 1 };
        let key = mask_key(dict);
        let Some(stream) = document.get(dict, key).stream().cloned() else {
            return Self::unmasked(document, pixels, dict, hints);
        };
        let mut mask = Self::unmasked(
            document,
            &Pixels::Stream(stream.clone()),
            &stream.dict,
            DecodeHints { is_grey: true, ..hints },
        )?;
        let width = document.get(dict, "Width").int().unwrap_or(0usize);
        // Scanners keep the letters in a fine mask, and only their colour in a coarse image.
        if mask.samples.bits == 1 && mask.width > width {
            mask.is_inverted ^= key == "SMask";
            return Ok(mask);
        }
        mask.is_inverted ^= key == "Mask";
        let mask = (mask.channels() == 1).then(|| mask.into());
        Ok(Self { mask, ..Self::unmasked(document, pixels, dict, hints)? })
    }

    pub fn unmasked(
        document: &'a Document,
        pixels: &Pixels,
        dict: &Dict,
        hints: DecodeHints,
    ) -> Result<Self> {
        let number = |key| document.get(dict, key).int::<usize>();
        let (width, height) = (number("Width").unwrap_or(0), number("Height").unwrap_or(0));
        check_size(document, width, height, 0)?;
        let (bits, colour) = (number("BitsPerComponent").unwrap_or(1), Colour::of(document, dict)?);
        let (reader, codec) = open(document, pixels, dict)?;
        let stated = Samples { reader, width, height, bits, colour };
        let samples = match &codec {
            None if [1, 2, 4, 8, 16].contains(&bits) => stated,
            None => return Err(Error::corrupt("An image of the PDF has an impossible depth.")),
            Some(codec) => match &codec.name[..] {
                b"CCITTFaxDecode" | b"CCF" => bilevel::fax(document, stated, &codec.parameters)?,
                b"JBIG2Decode" => bilevel::jbig2(document, stated, &codec.parameters)?,
                b"JPXDecode" => photo::jpeg_2000(document, stated, hints)?,
                _ if photo::is_jpeg(codec) => photo::jpeg(document, stated, hints)?,
                _ => return Err(codec.unsupported()),
            },
        };
        Ok(Self { is_inverted: is_inverted(document, dict), ..Self::new(document, samples) })
    }

    pub fn channels(&self) -> usize {
        self.samples.colour.channels()
    }

    /// Leaves CMYK, ink and Lab samples unconverted, for a renderer that knows their colours.
    /// Returns whether the image is of such a kind.
    pub fn keep_colour_space(&mut self) -> bool {
        let colour = &mut self.samples.colour;
        let is_kept = matches!(colour, Colour::Cmyk | Colour::Inks(..=4) | Colour::Lab);
        if is_kept {
            *colour = Colour::Raw(colour.components());
        }
        is_kept
    }

    /// Makes each pixel the mean of a square of this many.
    pub fn shrink(&mut self, factor: usize) {
        self.factor = factor.clamp(1, self.samples.width.min(self.samples.height).min(256));
        (self.width, self.height) =
            (self.samples.width / self.factor, self.samples.height / self.factor);
    }

    /// If the image is black and white, makes its rows come at one bit to a pixel and at full size.
    /// Returns whether it is.
    pub fn keep_bilevel(&mut self) -> bool {
        let Samples { bits, colour, .. } = &self.samples;
        self.is_bilevel = *bits == 1 && *colour == Colour::Grey && self.mask.is_none();
        if self.is_bilevel {
            self.shrink(1);
        }
        self.is_bilevel
    }

    pub fn next_row(&mut self) -> Result<&[u8]> {
        if self.is_bilevel {
            self.read_packed()?;
            return Ok(&self.packed);
        }
        let (channels, factor) = (self.channels(), self.factor);
        if factor == 1 {
            self.read_row()?;
            return Ok(&self.row);
        }
        self.sums.clear();
        self.sums.resize(self.samples.width * channels, 0);
        for _ in 0..factor {
            self.read_row()?;
            self.sums.iter_mut().zip(&self.row).for_each(|(sum, it)| *sum += u32::from(*it));
        }
        self.row.clear();
        for square in self.sums.chunks_exact(factor * channels) {
            let sum = |channel| square[channel..].iter().step_by(channels).sum::<u32>();
            self.row.extend(
                (0..channels).map(|channel| (sum(channel) / (factor * factor) as u32) as u8),
            );
        }
        Ok(&self.row)
    }

    /// Reads the next row as it is stored. What is missing is filled in, unless the image has no
    /// data at all.
    fn read_packed(&mut self) -> Result<()> {
        let Samples { reader, width, bits, colour, .. } = &mut self.samples;
        let length = (*width * colour.components() * *bits).div_ceil(8);
        self.document.budget.spend(length as u64 / 2 + 16)?;
        self.packed.clear();
        let read = reader.take(length as u64).read_to_end(&mut self.packed);
        self.document.tolerate(read.map_err(Error::from));
        self.document.check()?;
        if self.rows_read == 0 && self.packed.is_empty() {
            return Err(Error::corrupt("An image of the PDF is damaged."));
        }
        if self.is_inverted {
            self.packed.iter_mut().for_each(|byte| *byte = !*byte);
        }
        self.packed.resize(length, u8::MAX);
        self.rows_read += 1;
        Ok(())
    }

    fn read_row(&mut self) -> Result<()> {
        self.read_packed()?;
        let Samples { width, bits, colour, .. } = &self.samples;
        self.document.budget.spend(*width as u64 / 8)?;
        match *bits {
            8 => {}
            16 => self.unpacked = self.packed.iter().copied().step_by(2).collect(),
            _ => unpack(
                &self.packed,
                *bits,
                matches!(colour, Colour::Palette(_)),
                &mut self.unpacked,
            ),
        }
        let samples = if *bits == 8 { &self.packed } else { &self.unpacked };
        self.row.clear();
        colour.show(&samples[..width * colour.components()], &mut self.row);
        self.apply_mask()
    }

    fn apply_mask(&mut self) -> Result<()> {
        let (channels, Samples { width, height, .. }) = (self.channels(), &self.samples);
        let Some(mask) = &mut self.mask else { return Ok(()) };
        let scaled =
            |at: usize, to: usize, from: usize| (at as u64 * to as u64 / from as u64) as usize;
        while mask.rows_read <= scaled(self.rows_read - 1, mask.height, *height) {
            mask.read_row()?;
        }
        for (x, pixel) in self.row.chunks_exact_mut(channels).enumerate() {
            let at = if mask.width == *width { x } else { scaled(x, mask.width, *width) };
            let opacity = u16::from(mask.row[at]);
            pixel.iter_mut().for_each(|it| *it = !((u16::from(!*it) * opacity / 255) as u8));
        }
        Ok(())
    }
}

/// The bytes that a codec needs whole.
pub fn encoded(document: &Document, reader: Reader) -> Result<Vec<u8>> {
    let max = document.limits.pdf.max_stream_bytes;
    let bytes = document.drain(Box::new(reader.take(max)))?;
    if bytes.len() as u64 == max {
        return Err(Error::too_large("An image of the PDF is too large (maxStreamBytes)."));
    }
    Ok(bytes)
}
