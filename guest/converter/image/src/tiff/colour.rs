//! What a TIFF's samples mean.

use super::{Directory, tag};
use satchel_io::{Error, Result};
use satchel_pixels::premultiply;

/// The values of the tag `PHOTOMETRIC`.
const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const CMYK: u32 = 5;
pub const YCBCR: u32 = 6;
const FIRST_LAB: u32 = 8;
const LAST_LAB: u32 = 10;

enum Space {
    Grey { white_is_zero: bool },
    Rgb,
    Cmyk,
    Palette(Vec<[u8; 3]>),
}

pub struct Colours {
    space: Space,
    samples: usize,
    /// Which sample it is, and whether the colours are already multiplied by it.
    alpha: Option<(usize, bool)>,
}

impl Colours {
    pub fn of(directory: &Directory, samples: usize) -> Result<Self> {
        const JPEG: u32 = 7;
        let is_jpeg = directory.number(tag::COMPRESSION) == Some(JPEG);
        let (space, used) = match (directory.number(tag::PHOTOMETRIC).unwrap_or(0), samples) {
            (kind @ (WHITE_IS_ZERO | BLACK_IS_ZERO), _) => {
                (Space::Grey { white_is_zero: kind == WHITE_IS_ZERO }, 1)
            }
            (RGB, 3..) => (Space::Rgb, 3),
            (PALETTE, _) => (Space::Palette(palette(directory.list(tag::PALETTE))), 1),
            (CMYK, 4..) => (Space::Cmyk, 4),
            // The JPEG decoder turns YCbCr into RGB.
            (YCBCR, 3) if is_jpeg => (Space::Rgb, 3),
            // Lightness comes first in YCbCr without colour, and in Lab.
            (YCBCR, 1) | (FIRST_LAB..=LAST_LAB, _) => {
                (Space::Grey { white_is_zero: false }, samples)
            }
            (kind, _) => {
                return Err(Error::unsupported(format!(
                    "A TIFF in colour space {kind} cannot be read."
                )));
            }
        };
        // An extra sample of kind 0 is no alpha, and one of kind 1 is premultiplied.
        let alpha = match directory.number(tag::EXTRA_SAMPLES) {
            Some(0) => None,
            kind => (samples > used).then_some((used, kind == Some(1))),
        };
        Ok(Self { space, samples, alpha })
    }

    pub fn is_indexed(&self) -> bool {
        matches!(self.space, Space::Palette(_))
    }

    /// As shown.
    pub fn channels(&self) -> usize {
        usize::from(self.alpha.is_some())
            + if matches!(self.space, Space::Grey { .. }) { 1 } else { 3 }
    }

    /// Fills `row` with the pixels, multiplied by any alpha.
    pub fn show(&self, samples: &[u8], row: &mut Vec<u8>) {
        row.clear();
        match (&self.space, self.samples) {
            (Space::Grey { white_is_zero: true }, 1) => row.extend(samples.iter().map(|it| !it)),
            (Space::Grey { .. }, 1) | (Space::Rgb, 3) => row.extend(samples),
            _ => samples.chunks_exact(self.samples).for_each(|pixel| self.show_pixel(pixel, row)),
        }
        if let Some((_, false)) = self.alpha {
            premultiply(row, self.channels());
        }
    }

    fn show_pixel(&self, pixel: &[u8], row: &mut Vec<u8>) {
        let under_black = |ink: &u8| (u16::from(!ink) * u16::from(!pixel[3]) / 255) as u8;
        match &self.space {
            Space::Grey { white_is_zero } => {
                row.push(if *white_is_zero { !pixel[0] } else { pixel[0] })
            }
            Space::Rgb => row.extend(&pixel[..3]),
            Space::Cmyk => row.extend(pixel[..3].iter().map(under_black)),
            Space::Palette(palette) => row.extend(palette[usize::from(pixel[0])]),
        }
        row.extend(self.alpha.map(|(at, _)| pixel[at]));
    }
}

/// All reds, then all greens, then all blues. They have 16 bits, but some writers fill only 8.
fn palette(values: &[u64]) -> Vec<[u8; 3]> {
    let (count, shift) = (values.len() / 3, if values.iter().any(|it| *it > 255) { 8 } else { 0 });
    let entry =
        |index: usize| [0, 1, 2].map(|plane| (values[plane * count + index] >> shift) as u8);
    let mut palette: Vec<_> = (0..count).map(entry).collect();
    palette.resize(256, [0; 3]);
    palette
}
