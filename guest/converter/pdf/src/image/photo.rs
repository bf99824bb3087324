//! JPEG and JPEG 2000, decoded at the largest size that fits in memory.

use super::colour::Colour;
use super::raster::{DecodeHints, Samples, check_size, encoded, is_inverted};
use crate::file::{Codec, Document};
use crate::syntax::Dict;
use satchel_codecs::{jpeg, progressive::to_baseline};
use satchel_io::memory::MemorySource;
use satchel_io::{BlockCache, Code, Error, Result};
use std::io::Cursor;
use zune_jpeg::zune_core::{
    colorspace::ColorSpace,
    options::{DecoderOptions, JpegScale},
};

/// What the JPEG 2000 decoder holds for a sample: it works in several planes of floats.
const JPEG_2000_SAMPLE_BYTES: u64 = 14;
/// The most by which each side is divided while it is decoded.
const MAX_JPEG_REDUCTION: u32 = 8;
const MAX_JPEG_2000_REDUCTION: u32 = 32;

pub fn is_jpeg(codec: &Codec) -> bool {
    matches!(&codec.name[..], b"DCTDecode" | b"DCT")
}

/// Whether a JPEG looks the same without what its dictionary adds to it.
pub fn stands_alone(document: &Document, image: &Dict) -> bool {
    matches!(Colour::of(document, image), Ok(Colour::Grey | Colour::Rgb))
        && !is_inverted(document, image)
        && document.get(image, "SMask").is_null()
        && document.get(image, "Mask").stream().is_none()
}

fn damaged<T>(_: T) -> Error {
    Error::corrupt("A photograph in the PDF is damaged.")
}

/// The power of two by which each side is divided, up to `most`. It starts from what the hints
/// allow, and grows until the image's `bytes` fit in three quarters of `maxImageMemory`.
fn reduction(document: &Document, bytes: u64, hints: DecodeHints, most: u32) -> u32 {
    let fits = |factor: &u32| {
        bytes / u64::from(factor * factor) <= document.limits.convert.max_image_memory * 3 / 4
    };
    (hints.reduction.max(1).ilog2()..most.ilog2())
        .map(|power| 1 << power)
        .find(fits)
        .unwrap_or(most)
}

fn samples<'a>(
    pixels: Vec<u8>,
    [width, height]: [usize; 2],
    components: usize,
    stated: Colour,
) -> Samples<'a> {
    let colour = if stated.components() == components {
        stated
    } else {
        Colour::with_components(components)
    };
    Samples { reader: Box::new(Cursor::new(pixels)), width, height, bits: 8, colour }
}

/// A large progressive file is rewritten, since the decoder would hold all its coefficients.
fn streamable(document: &Document, stated: &Samples, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let memory = document.limits.convert.max_image_memory;
    let coefficients =
        (stated.width * stated.colour.components()) as u64 * stated.height as u64 * 2;
    if coefficients <= memory / 4 {
        return Ok(bytes);
    }
    match to_baseline(&bytes, memory / 2, document.budget) {
        Err(error) if error.is_damage() || error.code == Code::LimitExceeded => Ok(bytes),
        rewritten => rewritten,
    }
}

/// Where grey will do, only lightness is decoded, so that a large scan keeps its resolution.
pub fn jpeg<'a>(
    document: &Document,
    mut stated: Samples,
    hints: DecodeHints,
) -> Result<Samples<'a>> {
    let reader = std::mem::replace(&mut stated.reader, Box::new(std::io::empty()));
    let bytes = streamable(document, &stated, encoded(document, reader)?)?;
    let any_size =
        DecoderOptions::default().set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    // Each scan starts with this marker, and is one more pass over the coefficients.
    let scans = memchr::memmem::find_iter(&bytes, b"\xff\xda").count() as u64;
    let source = MemorySource::new(bytes);
    let cache = BlockCache::small(&source);
    let open = |options| jpeg::open(cache.reader(0), options).map_err(damaged);
    let full = open(any_size)?;
    let ((width, height), info) = full.dimensions().zip(full.info()).ok_or_else(|| damaged(()))?;
    let (space, components) = match info.components {
        4 => (ColorSpace::CMYK, 4),
        3 if !hints.is_grey || full.input_colorspace() != Some(ColorSpace::YCbCr) => {
            (ColorSpace::RGB, 3)
        }
        _ => (ColorSpace::Luma, 1),
    };
    let pixels = width as u64 * height as u64;
    let factor = reduction(document, pixels * components, hints, MAX_JPEG_REDUCTION);
    // A progressive file's coefficients are held whole, and do not shrink.
    let is_buffered = full.buffers_all_coefficients().unwrap_or(true);
    let coefficients = if is_buffered { pixels * u64::from(info.components) * 2 } else { 0 };
    check_size(
        document,
        width,
        height,
        coefficients + pixels * components / u64::from(factor * factor),
    )?;
    document.budget.spend(pixels * 2 + coefficients / 16 * scans)?;
    let scales = [None, Some(JpegScale::Half), Some(JpegScale::Quarter), Some(JpegScale::Eighth)];
    let mut decoder = open(
        any_size.jpeg_set_out_colorspace(space).jpeg_set_scale(scales[factor.ilog2() as usize]),
    )?;
    let decoded = jpeg::decode(&mut decoder).map_err(damaged)?;
    let size = decoder.output_dimensions().ok_or_else(|| damaged(()))?;
    Ok(samples(decoded, size.into(), components as usize, stated.colour))
}

pub fn jpeg_2000<'a>(
    document: &Document,
    stated: Samples,
    hints: DecodeHints,
) -> Result<Samples<'a>> {
    use hayro_jpeg2000::{DecodeSettings, DecoderContext, Image};
    let bytes = encoded(document, stated.reader)?;
    let is_indexed = matches!(stated.colour, Colour::Palette(_));
    let open = |target_resolution| {
        let settings = DecodeSettings {
            resolve_palette_indices: !is_indexed,
            strict: false,
            target_resolution,
            cancel: None,
        };
        Image::new(&bytes, &settings).map_err(damaged)
    };
    let full = open(None)?;
    check_size(document, full.width() as usize, full.height() as usize, 0)?;
    let components = usize::from(full.color_space().num_channels());
    let planes = components + usize::from(full.has_alpha());
    let held = |it: &Image| {
        u64::from(it.width()) * u64::from(it.height()) * planes as u64 * JPEG_2000_SAMPLE_BYTES
    };
    let factor = reduction(document, held(&full), hints, MAX_JPEG_2000_REDUCTION);
    let image = open(Some(((full.width() / factor).max(1), (full.height() / factor).max(1))))?;
    let size = [image.width() as usize, image.height() as usize];
    check_size(document, size[0], size[1], held(&image) + bytes.len() as u64)?;
    if ![1, 3, 4].contains(&components) {
        return Err(damaged(()));
    }
    document.budget.spend(held(&image) / 4 + bytes.len() as u64 * 32)?;
    let mut pixels = image
        .decode(&mut DecoderContext::default())
        .map_err(damaged)?
        .data_u8()
        .map_err(damaged)?;
    if planes > components {
        let over_white = |pixel: &[u8], channel: usize| {
            !((u16::from(!pixel[channel]) * u16::from(pixel[components]) / 255) as u8)
        };
        let each = pixels.chunks_exact(planes);
        pixels =
            each.flat_map(|pixel| (0..components).map(move |at| over_white(pixel, at))).collect();
    }
    Ok(samples(pixels, size, components, stated.colour))
}
