//! Puts a picture together from images that are turned, cut in strips, or laid over each other.

use super::MAX_EDGE;
use super::colour::Colour;
use super::raster::{Raster, Samples};
use crate::file::Document;
use crate::matrix::union;
use crate::page_content::Image;
use crate::syntax::Dict;
use satchel_io::Result;
use satchel_layout::Rect;
use std::io::Cursor;

/// Pixels count as square while one side is at most this many times the other. A fax's is twice.
const MAX_STRETCH: f32 = 1.4;

/// Whether the image's rows run from left to right and from top to bottom, more or less.
pub fn is_upright(image: &Image) -> bool {
    let [a, b, _, d, ..] = image.matrix.0;
    a > b.abs() && d < 0.
}

/// Whether the image's pixels are far from square, as those of a fax are.
pub fn is_stretched(document: &Document, image: &Image) -> bool {
    let [across, down] = densities(document, image, &image.dict);
    across.max(down) > MAX_STRETCH * across.min(down)
}

/// Pixels to a point along the rows and the columns of `pixels`, which is the image or its mask.
fn densities(document: &Document, image: &Image, pixels: &Dict) -> [f32; 2] {
    let count = |key| document.get(pixels, key).number().unwrap_or(1.);
    let [a, b, c, d, ..] = image.matrix.0;
    [count("Width") / a.hypot(b), count("Height") / c.hypot(d)]
}

/// Whether the image's rows run along the page's height.
fn is_sideways(image: &Image) -> bool {
    image.matrix.0[1].abs() > image.matrix.0[0].abs()
}

pub struct Canvas {
    frame: Rect,
    /// Pixels to a point.
    density: f32,
    size: [usize; 2],
    channels: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    /// As fine as the finest part, and grey if colour would take too much memory.
    pub fn new(document: &Document, parts: &[Image]) -> Self {
        let frame = union(parts.iter().map(|part| part.rect));
        let (width, height) = (frame.width(), frame.height());
        let density = |part: &Image| {
            let mask =
                document.dict(&part.dict, if part.dict.has("Mask") { "Mask" } else { "SMask" });
            [&part.dict, &mask]
                .into_iter()
                .flat_map(|it| densities(document, part, it))
                .fold(0., f32::max)
        };
        let room = (document.limits.convert.max_image_memory / 4) as f32;
        let most = (MAX_EDGE as f32 / width.max(height)).min((room / (width * height)).sqrt());
        let density = parts.iter().map(density).fold(0., f32::max).min(most);
        let size =
            [width, height].map(|side| ((side * density).round() as usize).clamp(1, MAX_EDGE));
        let is_grey =
            |part: &Image| Colour::of(document, &part.dict).is_ok_and(|it| it.channels() == 1);
        let has_room = (size[0] * size[1] * 3) as f32 <= room;
        let channels = if has_room && !parts.iter().all(is_grey) { 3 } else { 1 };
        Self { frame, density, size, channels, pixels: vec![u8::MAX; size[0] * size[1] * channels] }
    }

    /// Darkens the canvas with an image, so that what is white in it hides nothing.
    pub fn draw(&mut self, document: &Document, image: &Image) -> Result<()> {
        let mut raster = Raster::open(document, &image.pixels, &image.dict, self.channels == 1)?;
        let ([a, b, c, d, ..], rect) = (image.matrix.0, image.matrix.bounds([0., 0., 1., 1.]));
        let on_canvas =
            |from: f32, to: f32, origin: f32| [from, to].map(|at| (at - origin) * self.density);
        let x = on_canvas(rect.left, rect.right, self.frame.left);
        let y = on_canvas(rect.top, rect.bottom, self.frame.top);
        let x = Axis { span: x, length: self.size[0], stride: self.channels };
        let y = Axis { span: y, length: self.size[1], stride: self.size[0] * self.channels };
        let ((along, is_mirrored), (across, is_flipped)) = if is_sideways(image) {
            ((y, b < 0.), (x, c > 0.))
        } else {
            ((x, a < 0.), (y, d > 0.))
        };
        // Source pixels to a canvas pixel. The tenth keeps a ratio just under a whole number from
        // being rounded down.
        let excess = |count: usize, Axis { span: [from, to], .. }| {
            (count as f32 / (to - from) + 0.1) as usize
        };
        raster.shrink(excess(raster.width, along).min(excess(raster.height, across)));
        let columns = places(along, raster.width, is_mirrored);
        let (channels, mut rows_read, mut row) = (raster.channels(), 0, Vec::new());
        for (source_row, line) in places(across, raster.height, is_flipped) {
            while rows_read <= source_row {
                raster.next_row()?.clone_into(&mut row);
                rows_read += 1;
            }
            document.budget.spend(columns.len() as u64 / 2 + 1)?;
            for &(column, offset) in &columns {
                let target = &mut self.pixels[line + offset..][..self.channels];
                darken(target, &row[column * channels..][..channels]);
            }
        }
        Ok(())
    }

    pub fn into_raster<'a>(self, document: &'a Document) -> Raster<'a> {
        let ([width, height], colour) = (self.size, Colour::with_components(self.channels));
        let reader = Box::new(Cursor::new(self.pixels));
        Raster::new(document, Samples { reader, width, height, bits: 8, colour })
    }
}

/// One axis of the canvas.
#[derive(Clone, Copy)]
struct Axis {
    /// The pixels that an image covers.
    span: [f32; 2],
    /// In pixels.
    length: usize,
    /// The bytes from one pixel to the next.
    stride: usize,
}

/// For each covered pixel of an axis, which of `count` source pixels it shows and its offset in
/// bytes, in the order of the source.
fn places(
    Axis { span: [from, to], length, stride }: Axis,
    count: usize,
    is_reversed: bool,
) -> Vec<(usize, usize)> {
    let place = |at: usize| {
        let source =
            (((at as f32 + 0.5 - from) / (to - from) * count as f32) as usize).min(count - 1);
        (if is_reversed { count - 1 - source } else { source }, at * stride)
    };
    let mut places: Vec<_> =
        (from.round() as usize..(to.round() as usize).min(length)).map(place).collect();
    if is_reversed {
        places.reverse();
    }
    places
}

#[inline]
fn darken(target: &mut [u8], source: &[u8]) {
    match (target, source) {
        ([grey], &[red, green, blue]) => *grey = (*grey).min(red.midpoint(blue).midpoint(green)),
        (target, [grey]) => target.iter_mut().for_each(|it| *it = (*it).min(*grey)),
        (target, _) => target.iter_mut().zip(source).for_each(|(it, new)| *it = (*it).min(*new)),
    }
}
