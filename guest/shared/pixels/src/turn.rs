//! The eight ways in which a stored picture can lie.

use crate::{Picture, Size};
use satchel_io::Region;

/// What makes a stored picture upright: first its axes are swapped, then it is mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    swaps_axes: bool,
    mirrors_x: bool,
    mirrors_y: bool,
}

impl Turn {
    /// From Exif's orientation, which is 1 to 8.
    pub fn from_exif(orientation: u8) -> Self {
        Self {
            swaps_axes: matches!(orientation, 5..=8),
            mirrors_x: matches!(orientation, 2 | 3 | 6 | 7),
            mirrors_y: matches!(orientation, 3 | 4 | 7 | 8),
        }
    }

    pub fn then_anticlockwise(self) -> Self {
        Self { swaps_axes: !self.swaps_axes, mirrors_x: self.mirrors_y, mirrors_y: !self.mirrors_x }
    }

    pub fn then_mirrored(self, top_to_bottom: bool) -> Self {
        let (mirrors_x, mirrors_y) =
            (self.mirrors_x ^ !top_to_bottom, self.mirrors_y ^ top_to_bottom);
        Self { mirrors_x, mirrors_y, ..self }
    }

    /// A stored size as it is shown, or the other way round.
    pub fn size(self, (width, height): Size) -> Size {
        if self.swaps_axes { (height, width) } else { (width, height) }
    }

    /// Where a part of the shown picture lies in the stored one.
    pub fn stored(self, shown: Region) -> Region {
        let mirror =
            |mirrors, from: f64, to: f64| if mirrors { (1. - to, 1. - from) } else { (from, to) };
        let [left, top, right, bottom] = shown.sides();
        let (x, y) = (mirror(self.mirrors_x, left, right), mirror(self.mirrors_y, top, bottom));
        let (x, y) = if self.swaps_axes { (y, x) } else { (x, y) };
        Region::new([x.0, y.0, x.1, y.1])
    }
}

impl Picture {
    pub fn turned(self, turn: Turn) -> Self {
        if turn == Turn::default() {
            return self;
        }
        let size @ (width, height) = turn.size(self.size);
        let mut samples = Vec::with_capacity(self.samples.len());
        for y in 0..height {
            let y = if turn.mirrors_y { height - 1 - y } else { y };
            for x in 0..width {
                let (x, y) = turn.size((if turn.mirrors_x { width - 1 - x } else { x }, y));
                let start = y as usize * self.row_bytes() + x as usize * self.channels;
                samples.extend_from_slice(&self.samples[start..start + self.channels]);
            }
        }
        Self { size, samples, ..self }
    }
}
