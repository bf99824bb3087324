//! Pixels on their way to a model: cropped and scaled row by row, turned upright, and encoded.

mod backdrop;
mod encode;
mod scale;
mod turn;

pub use encode::Encoded;
pub use scale::{Scaler, Window, fitted};
pub use turn::Turn;

/// A width and a height.
pub type Size = (u32, u32);

/// Rows of a byte to a sample. As a picture to show, it is grey, grey and alpha, RGB or RGBA, and
/// its colours are multiplied by their alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: Size,
    pub channels: usize,
    pub samples: Vec<u8>,
}

impl Picture {
    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    fn row_bytes(&self) -> usize {
        self.size.0 as usize * self.channels
    }
}

pub fn area((width, height): Size) -> u64 {
    u64::from(width) * u64::from(height)
}

/// Multiplies the colours of pixels that end in their alpha, so that they can be averaged.
pub fn premultiply(samples: &mut [u8], channels: usize) {
    for pixel in samples.chunks_exact_mut(channels) {
        if let [colours @ .., alpha] = pixel
            && *alpha < u8::MAX
        {
            colours.iter_mut().for_each(|colour| *colour = times(*colour, *alpha));
        }
    }
}

/// The product of two shares of 255.
fn times(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}
