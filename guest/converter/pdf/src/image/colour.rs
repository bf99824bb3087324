//! Colour spaces, reduced to grey or RGB without colour management.

use crate::file::Document;
use crate::syntax::{Dict, Object};
use satchel_io::{Error, Result};
use std::io::Read;

/// The most that PDF allows in a `DeviceN` space.
const MAX_INKS: usize = 32;
const PALETTE_SIZE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Colour {
    Grey,
    Rgb,
    Cmyk,
    /// This many inks, shown as grey by their sum.
    Inks(usize),
    /// Shown by its lightness.
    Lab,
    /// This many samples, passed on as they are.
    Raw(usize),
    /// 256 RGB entries.
    Palette(Vec<[u8; 3]>),
}

impl Colour {
    pub fn with_components(count: usize) -> Self {
        match count {
            3 => Self::Rgb,
            4 => Self::Cmyk,
            _ => Self::Grey,
        }
    }

    /// The colour space of an image. A stencil has none, and is grey.
    pub fn of(document: &Document, image: &Dict) -> Result<Self> {
        let space = document.items(image, "ColorSpace");
        let [family, base, _, table] = &space[..] else { return Self::plain(document, &space) };
        if !family.is("Indexed") && !family.is("I") {
            return Self::plain(document, &space);
        }
        let base: Vec<_> = base.list().iter().take(2).map(|it| document.resolve(it)).collect();
        let base = Self::plain(document, &base)?;
        let table = match table.stream() {
            Some(stream) => document.drain(Box::new(
                document.decoded(stream)?.take((PALETTE_SIZE * MAX_INKS) as u64),
            ))?,
            None => table.bytes().into(),
        };
        let entry = |samples| {
            let mut shown = Vec::new();
            base.show(samples, &mut shown);
            std::array::from_fn(|channel| shown[channel % shown.len()])
        };
        let mut palette: Vec<_> =
            table.chunks_exact(base.components()).take(PALETTE_SIZE).map(entry).collect();
        palette.resize(PALETTE_SIZE, [0; 3]);
        Ok(Self::Palette(palette))
    }

    fn plain(document: &Document, space: &[Object]) -> Result<Self> {
        let detail = space.get(1).cloned().unwrap_or_default();
        Ok(match space.first().map(Object::bytes).unwrap_or_default() {
            b"" | b"DeviceGray" | b"G" | b"CalGray" => Self::Grey,
            b"DeviceRGB" | b"RGB" | b"CalRGB" => Self::Rgb,
            b"DeviceCMYK" | b"CMYK" => Self::Cmyk,
            b"Lab" => Self::Lab,
            b"ICCBased" => {
                Self::with_components(document.get(&detail.dict(), "N").int().unwrap_or(3))
            }
            b"Separation" | b"DeviceN" => Self::Inks(detail.list().len().clamp(1, MAX_INKS)),
            _ => {
                return Err(Error::unsupported("An image of the PDF has an unknown colour space."));
            }
        })
    }

    /// Samples to a pixel in the file.
    pub fn components(&self) -> usize {
        match self {
            Self::Grey | Self::Palette(_) => 1,
            Self::Rgb | Self::Lab => 3,
            Self::Cmyk => 4,
            Self::Inks(count) | Self::Raw(count) => *count,
        }
    }

    /// Samples to a pixel as shown.
    pub fn channels(&self) -> usize {
        match self {
            Self::Grey | Self::Inks(_) | Self::Lab => 1,
            Self::Rgb | Self::Cmyk | Self::Palette(_) => 3,
            Self::Raw(count) => *count,
        }
    }

    /// Appends the pixels for samples of a byte each.
    pub fn show(&self, samples: &[u8], out: &mut Vec<u8>) {
        let pixels = samples.chunks_exact(self.components());
        let under = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
        match self {
            Self::Grey | Self::Rgb | Self::Raw(_) => out.extend_from_slice(samples),
            Self::Cmyk => {
                out.extend(pixels.flat_map(|it| [0, 1, 2].map(|ink| under(it[ink], it[3]))))
            }
            Self::Inks(_) => out.extend(
                pixels.map(|it| it.iter().fold(255u8, |light, ink| light.saturating_sub(*ink))),
            ),
            Self::Lab => out.extend(pixels.map(|it| it[0])),
            Self::Palette(palette) => {
                out.extend(samples.iter().flat_map(|it| palette[usize::from(*it)]))
            }
        }
    }
}
