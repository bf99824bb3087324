//! A picture with a byte to a pixel.

use crate::geometry::Point;

/// Ink differs from its paper by at least this. The noise of a scanner does not.
const MIN_CONTRAST: u8 = 24;
/// No more samples along each side go into one pixel of a smaller copy.
const MAX_SAMPLES: usize = 4;
/// On a blank sheet, less than one pixel in so many is a speck or in the shadow of the edge.
const PIXELS_PER_SPECK: usize = 200;

pub struct Grey {
    pub width: usize,
    pub pixels: Vec<u8>,
}

impl Grey {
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
        inked.count() * PIXELS_PER_SPECK < self.pixels.len()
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

    /// A copy whose column `x` starts at `top(x)`, and goes on in steps of `down`. Beyond the
    /// picture, the pixels of its edge are repeated.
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
                    *sum +=
                        tops.iter().map(|top| self.bilinear(*top + shift, limit)).sum::<usize>();
                }
            }
            pixels.extend(sums.iter_mut().map(|sum| (std::mem::take(sum) / samples.pow(2)) as u8));
        }
        Self { width, pixels }
    }

    /// The mix of the four pixels around a point, in 256ths of a pixel.
    #[inline]
    fn bilinear(&self, point: Point, (last_x, last_y): (usize, usize)) -> usize {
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
