//! Draws a page of a PDF, or an SVG, EMF or WMF picture.

mod fonts;
mod missing_glyphs;
mod page;
mod svg;

use fonts::Fonts;
use satchel_io::{
    Budget, Drawing, Error, ImageTarget, Options, Region, Result, Sink, Source, read_all,
};
use satchel_pixels::Size;
use std::collections::BTreeSet;

/// A pixel takes four bytes, and as many again for a layer or an image that is drawn on it.
const BYTES_PER_PIXEL: u64 = 8;
/// The libraries count pixels in 16 bits.
const MAX_EDGE: u32 = 16_000;

/// What a picture lacks, as sentences.
type Flaws = BTreeSet<&'static str>;

/// What every kind of picture is drawn with.
struct Job<'a> {
    fonts: Fonts<'a>,
    max_edge: u32,
    max_pixels: u64,
    region: Region,
    flaws: Flaws,
}

/// Writes a PNG or a JPEG that fits `target`. `fonts` stand in for those that the source lacks.
pub fn draw(
    source: &dyn Source,
    fonts: &[&dyn Source],
    target: ImageTarget,
    options: &Options,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Drawing> {
    let memory = options.limits.convert.max_image_memory;
    let mut job = Job {
        fonts: Fonts::new(fonts, memory),
        max_edge: target.max_edge.clamp(1, MAX_EDGE),
        max_pixels: memory / BYTES_PER_PIXEL,
        region: options.region.unwrap_or(Region::WHOLE),
        flaws: Flaws::new(),
    };
    let read = || read_all(source, memory / 4 * 3, "page or drawing");
    let (picture, points) = match media::sniff(source, "", Some(media::SVG))?.as_str() {
        media::PDF => page::draw(read()?, &mut job).map(|(it, points)| (it, Some(points)))?,
        media::SVG => (svg::draw(&read()?, &mut job)?, None),
        _ => (svg::draw_metafile(read()?, &mut job)?, None),
    };
    let encoded = picture.encode(target.max_bytes, budget)?;
    sink.write(&encoded.bytes)?;
    // Encoding may have shrunk the picture to fit its bytes.
    let pixels = f64::from(encoded.info.width.max(encoded.info.height));
    Ok(Drawing {
        scale: points.map(|points| (1e6 * pixels / f64::from(points)).round() as u32),
        image: encoded.info,
        warnings: job.flaws.into_iter().map(Drawing::flaw).collect(),
    })
}

impl Job<'_> {
    /// The pixels for something of these proportions.
    fn size_for(&self, width: f32, height: f32) -> Result<Size> {
        if !(width > 0. && height > 0. && (width * height).is_finite()) {
            return Err(Error::corrupt("The page or drawing has no size."));
        }
        let affordable = (self.max_pixels as f32 / (width * height)).sqrt();
        let scale = (self.max_edge as f32 / width.max(height)).min(affordable);
        Ok([width, height].map(|side| ((side * scale).round() as u32).max(1)).into())
    }
}
