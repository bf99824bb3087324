//! Where a scan lies, so that text which is read from it gets its boxes.

use crate::{Error, Region, Result};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// In points on a PDF's page, or in an image's pixels.
    page_size: (u32, u32),
    /// What the scan covers of the page.
    region: Region,
    /// The part of the scan that no other one answers for: tiles overlap.
    pub own: Region,
}

impl Place {
    pub fn new(page_size: (u32, u32), region: Region) -> Self {
        Self { page_size, region, own: Region::WHOLE }
    }

    /// Of one of an image's tiles, which answers for half of what it shares with each neighbour.
    pub fn of_tile(image_size: (u32, u32), tiles: &[Region], index: usize) -> Self {
        let sides = tiles[index].sides();
        let [before, after] = [index.wrapping_sub(1), index + 1].map(|it| tiles.get(it));
        let own = std::array::from_fn(|side| {
            let (start, end) = (sides[side % 2], sides[side % 2 + 2]);
            let neighbour = if side < 2 { before } else { after }.map(|it| it.sides());
            let seam = neighbour.filter(|other| other[side] != sides[side]);
            let at = seam.map_or(sides[side], |other| (sides[side] + other[(side + 2) % 4]) / 2.);
            (at - start) / (end - start)
        });
        Self { own: Region::new(own), ..Self::new(image_size, tiles[index]) }
    }

    /// Where a point is on the page, given as shares of the scan's width and height.
    pub fn on_page(&self, x: f32, y: f32) -> (f32, f32) {
        let [left, top, right, bottom] = self.region.sides().map(|side| side as f32);
        let along = |share: f32, start: f32, end: f32| start + share.clamp(0., 1.) * (end - start);
        let (width, height) = self.page_size;
        (along(x, left, right) * width as f32, along(y, top, bottom) * height as f32)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { page_size: (width, height), region, own } = self;
        write!(f, "{width} {height} {region} {own}")
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let [width, height, region, own] = text.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let page_size = (width.parse().ok()?, height.parse().ok()?);
            Some(Self { page_size, region: region.parse().ok()?, own: own.parse().ok()? })
        };
        read().ok_or_else(|| Error::invalid_argument("A place is two sizes and two regions."))
    }
}

#[test]
fn tiles_part_halfway_through_what_they_share() {
    let tiles = [Region::new([0.0, 0.0, 1.0, 0.6]), Region::new([0.0, 0.4, 1.0, 1.0])];
    let [upper, lower] = [0, 1].map(|index| Place::of_tile((100, 1000), &tiles, index));
    let seam = |place: Place, side: usize| place.on_page(0.0, place.own.sides()[side] as f32).1;
    let edges = [seam(upper, 1), seam(upper, 3), seam(lower, 1), seam(lower, 3)];
    assert_eq!(edges.map(f32::round), [0.0, 500.0, 500.0, 1000.0]);
    assert_eq!(lower.to_string().parse::<Place>().unwrap(), lower);
}
