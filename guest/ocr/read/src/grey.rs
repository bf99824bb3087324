//! A picture with a byte to a pixel.

use crate::geometry::Point;
use satchel_io::{BlockCache, Error, ImageTarget, Result, Source};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

const MAX_EDGE: usize = ImageTarget::SCAN.max_edge as usize;
/// Ink differs from its paper by at least this. The noise of a scanner does not.
const MIN_CONTRAST: u8 = 24;
/// No more samples along each side go into one pixel of a smaller copy.
const MAX_SAMPLES: usize = 4;

pub struct Grey {
    pub width: usize,
    pub pixels: Vec<u8>,
}

impl Grey {
    pub(crate) fn decode(source: &dyn Source, mime_type: &str) -> Result<Self> {
        let cache = BlockCache::small(source);
        let picture = if mime_type == media::JPEG { jpeg(&cache) } else { png(&cache) }?;
        if picture.pixels.is_empty() { Err(damaged("it is empty")) } else { Ok(picture) }
    }

    pub(crate) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub(crate) fn size(&self) -> Point {
        Point::new(self.width as f32, self.height() as f32)
    }

    pub(crate) fn is_blank(&self) -> bool {
        let range = |(low, high): (u8, u8), it: &u8| (low.min(*it), high.max(*it));
        let (darkest, lightest) = self.pixels.iter().fold((u8::MAX, 0), range);
        lightest.saturating_sub(darkest) < MIN_CONTRAST
    }

    /// As the back of a sheet is, with its specks and the shadow of its edge.
    pub(crate) fn is_nearly_blank(&self) -> bool {
        let [paper] = self.percentiles([50]);
        let inked = self.pixels.iter().filter(|it| it.abs_diff(paper) > 2 * MIN_CONTRAST);
        inked.count() * 200 < self.pixels.len()
    }

    pub(crate) fn percentiles<const N: usize>(&self, per_cents: [usize; N]) -> [u8; N] {
        let mut counts = [0_usize; 256];
        self.pixels.iter().for_each(|it| counts[usize::from(*it)] += 1);
        per_cents.map(|per_cent| {
            let mut left = self.pixels.len() * per_cent / 100;
            let passes = |count: &usize| left.checked_sub(*count).map(|rest| left = rest).is_none();
            counts.iter().position(passes).unwrap_or(0) as u8
        })
    }

    pub(crate) fn columns(&self, left: usize, width: usize) -> Self {
        let rows = self.pixels.chunks(self.width).map(|row| &row[left..left + width]);
        Self { width, pixels: rows.collect::<Vec<_>>().concat() }
    }

    /// A copy whose column `x` starts at `top(x)`, and goes on in steps of `down`. Past the edge,
    /// that is repeated.
    pub(crate) fn resampled(
        &self,
        (width, height): (usize, usize),
        top: impl Fn(f32) -> Point,
        down: Point,
    ) -> Self {
        let samples = (down.length().round() as usize).clamp(1, MAX_SAMPLES);
        let offset = |index: usize| (index as f32 + 0.5) / samples as f32;
        let tops: Vec<_> = (0..width * samples).map(|index| top(offset(index))).collect();
        let (mut sums, mut pixels) = (vec![0; width], Vec::with_capacity(width * height));
        let limit = (self.width - 1, self.height() - 1);
        for y in 0..height {
            for row in y * samples..(y + 1) * samples {
                let shift = down * offset(row);
                for (sum, tops) in sums.iter_mut().zip(tops.chunks(samples)) {
                    *sum += tops.iter().map(|top| self.between(*top + shift, limit)).sum::<usize>();
                }
            }
            pixels.extend(sums.iter_mut().map(|sum| (std::mem::take(sum) / samples.pow(2)) as u8));
        }
        Self { width, pixels }
    }

    /// The mix of the four pixels around a point, in 256ths of a pixel.
    #[inline]
    fn between(&self, point: Point, (last_x, last_y): (usize, usize)) -> usize {
        let fine = |at: f32, last: usize| ((at * 256.0 - 128.0) as usize).min(last << 8);
        let (x, y) = (fine(point.x, last_x), fine(point.y, last_y));
        let mix = |a: usize, b: usize, at: usize| a * (256 - at % 256) + b * (at % 256);
        let row = |y: usize| {
            let pixel = |x: usize| usize::from(self.pixels[y * self.width + x]);
            mix(pixel(x / 256), pixel(x.div_ceil(256)), x)
        };
        mix(row(y / 256), row(y.div_ceil(256)), y) >> 16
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
