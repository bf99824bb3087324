//! Layers that slide a window over a picture.

use super::linear::{Activation, BLOCK_ROWS, Linear};
use super::tensor::{MISFIT, Tensor};
use super::vectors::{VECTORS, load, store};
use super::{Result, require};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// Each pair is down and across.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub before: [usize; 2],
    pub after: [usize; 2],
}

/// A window at each of its places on one picture.
struct Sweep<'a> {
    window: Window,
    picture: &'a Tensor,
    sides: [usize; 3],
    places: [usize; 2],
}

impl<'a> Sweep<'a> {
    fn new(window: Window, picture: &'a Tensor) -> Result<Self> {
        let sides = picture.sides()?;
        let places = |axis: usize| {
            let padded = sides[axis] + window.before[axis] + window.after[axis];
            padded.checked_sub(window.size[axis]).map(|room| room / window.stride[axis] + 1)
        };
        let places = [places(0).ok_or(MISFIT)?, places(1).ok_or(MISFIT)?];
        Ok(Self { window, picture, sides, places })
    }

    /// Visits the pixels under the window at a place, each with its number in the window.
    #[inline]
    fn under(&self, place: usize, mut visit: impl FnMut(usize, &'a [f32])) {
        let Window { size, stride, before, .. } = self.window;
        let [height, width, channels] = self.sides;
        let top = (place / self.places[1] * stride[0]).wrapping_sub(before[0]);
        let left = (place % self.places[1] * stride[1]).wrapping_sub(before[1]);
        for down in 0..size[0] {
            for across in 0..size[1] {
                let (y, x) = (top.wrapping_add(down), left.wrapping_add(across));
                if y < height && x < width {
                    let pixel = &self.picture.data[(y * width + x) * channels..][..channels];
                    visit(down * size[1] + across, pixel);
                }
            }
        }
    }

    /// A picture whose pixels `fill` writes, so many at a time from the place that it is given.
    fn paint(
        &self,
        channels: usize,
        pixels: usize,
        mut fill: impl FnMut(usize, &mut [f32]),
    ) -> Result<Tensor> {
        let [height, width] = self.places;
        let mut data = vec![0.0; height * width * channels];
        for (index, block) in data.chunks_mut(pixels * channels).enumerate() {
            fill(index * pixels, block);
        }
        Tensor::picture([height, width, channels], data)
    }
}

/// The layer's inputs are all channels of each pixel under the window.
pub fn dense(picture: &Tensor, window: Window, layer: &Linear) -> Result<Tensor> {
    let sweep = Sweep::new(window, picture)?;
    let channels = sweep.sides[2];
    require(layer.inputs == window.size[0] * window.size[1] * channels, MISFIT)?;
    if layer.inputs == channels && sweep.places == sweep.sides[..2] {
        return layer.apply(picture);
    }
    let mut rows = Vec::new();
    sweep.paint(layer.outputs, BLOCK_ROWS, |first, block| {
        rows.clear();
        rows.resize(block.len() / layer.outputs * layer.inputs, 0.0);
        for (row, place) in rows.chunks_mut(layer.inputs).zip(first..) {
            sweep.under(place, |tap, pixel| {
                row[tap * channels..][..channels].copy_from_slice(pixel)
            });
        }
        layer.multiply(&rows, block);
    })
}

/// A layer that keeps the channels apart.
pub struct Depthwise {
    /// For each pixel of the window, those of all channels.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    pub activation: Activation,
}

impl Depthwise {
    pub fn apply(&self, picture: &Tensor, window: Window) -> Result<Tensor> {
        let (sweep, channels) = (Sweep::new(window, picture)?, self.biases.len());
        require(sweep.sides[2] == channels, MISFIT)?;
        let mut taps = Vec::new();
        sweep.paint(channels, 1, |place, sums| {
            taps.clear();
            sweep.under(place, |tap, pixel| taps.push((pixel, &self.weights[tap * channels..])));
            sums.copy_from_slice(&self.biases);
            WeightedSum { taps: &taps, sums }.dispatch();
            self.activation.apply(sums);
        })
    }
}

/// Adds, channel by channel, the products of some pixels and their weights to `sums`.
struct WeightedSum<'a> {
    taps: &'a [(&'a [f32], &'a [f32])],
    sums: &'a mut [f32],
}

impl SimdOp for WeightedSum<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, width) = (isa.f32(), isa.f32().len() * VECTORS);
        let whole = self.sums.len() / width * width;
        for first in (0..whole).step_by(width) {
            let mut sums = load(isa, &self.sums[first..]);
            for (pixel, weights) in self.taps {
                let (pixel, weights) = (load(isa, &pixel[first..]), load(isa, &weights[first..]));
                for vector in 0..VECTORS {
                    sums[vector] = ops.mul_add(pixel[vector], weights[vector], sums[vector]);
                }
            }
            store(isa, sums, &mut self.sums[first..]);
        }
        for channel in whole..self.sums.len() {
            for (pixel, weights) in self.taps {
                self.sums[channel] += pixel[channel] * weights[channel];
            }
        }
    }
}

pub fn maximum(picture: &Tensor, window: Window) -> Result<Tensor> {
    let sweep = Sweep::new(window, picture)?;
    sweep.paint(sweep.sides[2], 1, |place, tops| {
        tops.fill(f32::MIN);
        sweep.under(place, |_, pixel| {
            tops.iter_mut()
                .zip(pixel)
                .for_each(|(top, x)| *top = if *top < *x { *x } else { *top });
        });
    })
}

pub fn average(picture: &Tensor, window: Window) -> Result<Tensor> {
    let sweep = Sweep::new(window, picture)?;
    sweep.paint(sweep.sides[2], 1, |place, sums| {
        let mut count = 0.0;
        sweep.under(place, |_, pixel| {
            sums.iter_mut().zip(pixel).for_each(|(sum, x)| *sum += x);
            count += 1.0;
        });
        sums.iter_mut().for_each(|sum| *sum /= count);
    })
}
