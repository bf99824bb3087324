//! A part of a page or a picture.

use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// Fine enough to name each pixel of the longest picture.
const UNITS: u32 = 1_000_000;
/// A smaller share of a side holds nothing that a closer look would show.
const MIN_SIDE: u32 = UNITS / 2000;
/// A picture is long if one side is so many times the other. A phone's screen is 2.2.
const LONG_RATIO: f64 = 2.5;
/// Tiles share this much of their length, so that each line of text is whole in one.
const TILE_OVERLAP: f64 = 0.04;
/// A longer picture gets longer tiles.
const MAX_TILES: f64 = 20.;

/// Its left, top, right and bottom, as shares of the whole from the top left, as that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region([u32; 4]);

impl Region {
    pub const WHOLE: Self = Self([0, 0, UNITS, UNITS]);

    /// Sides beyond the whole are moved to its edge.
    pub fn new(sides: [f64; 4]) -> Self {
        Self(sides.map(|side| (side.clamp(0., 1.) * f64::from(UNITS)).round() as u32))
    }

    pub fn sides(self) -> [f64; 4] {
        self.0.map(|side| f64::from(side) / f64::from(UNITS))
    }

    /// The parts of a picture that would be illegible whole within `max_edge`, in reading order.
    /// Any other picture is its only tile.
    pub fn tiles((width, height): (u32, u32), max_edge: u32) -> Vec<Self> {
        let (short, long) = (f64::from(width.min(height)), f64::from(width.max(height)));
        let edge = f64::from(max_edge);
        // Shrinking by a half leaves text legible, since screens have two pixels to a point.
        if !Self::is_long((width, height)) || long <= edge * 2. {
            return vec![Self::WHOLE];
        }
        let step = edge.max(short * 1.5) * (1. - TILE_OVERLAP);
        let count = (long / step).ceil().min(MAX_TILES);
        let length = 1. / (count - (count - 1.) * TILE_OVERLAP);
        let tile = |index: u32| {
            let start = f64::from(index) * length * (1. - TILE_OVERLAP);
            let end = start + length;
            Self::new(if height > width { [0., start, 1., end] } else { [start, 0., end, 1.] })
        };
        (0..count as u32).map(tile).collect()
    }

    /// Whether a picture of these proportions goes in tiles if it is large.
    pub fn is_long((width, height): (u32, u32)) -> bool {
        f64::from(width.max(height)) > f64::from(width.min(height)) * LONG_RATIO
    }
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let share = |word: &str| {
            let (digits, whole) = word.strip_suffix('%').map_or((word, 1.), |it| (it, 100.));
            Some(digits.parse::<f64>().ok()? / whole).filter(|share| (0. ..=1.).contains(share))
        };
        let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
        let sides = words.map(share).collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
        let has_area = |Self([left, top, right, bottom]): &Self| {
            left + MIN_SIDE <= *right && top + MIN_SIDE <= *bottom
        };
        sides.map(Self::new).filter(has_area).ok_or_else(|| {
            Error::invalid_argument(
                "A region is left,top,right,bottom, each from 0 to 1: 0.5,0,1,0.5 is the top \
                 right quarter.",
            )
        })
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, top, right, bottom] = self.sides();
        write!(f, "{left},{top},{right},{bottom}")
    }
}
