//! Runs the detector on a picture in overlapping tiles, so that its memory stays small.

use crate::Grey;
use crate::geometry::Point;
use crate::network::Network;
use satchel_io::{Budget, Result};
use std::ops::Range;

/// The detector halves a picture five times, so each side must be a multiple of this.
const SIDE_MULTIPLE: usize = 32;
/// A larger tile takes more than 16 MiB.
const MAX_TILE: usize = 384;
/// What a tile sees past its own part.
const MARGIN: usize = 16;
const WORK_PER_PIXEL: u64 = 60;

/// The marks for the whole picture, each for `scale` pixels of it.
pub fn map(picture: &Grey, scale: f32, detector: &Network, budget: &Budget) -> Result<Grey> {
    let [width, height] =
        [picture.size().x, picture.size().y].map(|it| (it / scale).ceil() as usize);
    let mut map = Grey { width, pixels: vec![0; width * height] };
    let columns = spans(width);
    let tiles = spans(height)
        .into_iter()
        .flat_map(|row| columns.iter().map(move |it| (it.clone(), row.clone())));
    for batch in tiles.collect::<Vec<_>>().chunks(detector.batch) {
        let cut = |(column, row): &(Span, Span)| {
            let top =
                |x: f32| Point::new(column.seen.start as f32 + x, row.seen.start as f32) * scale;
            picture.resampled((column.seen.len(), row.seen.len()), top, Point::new(0.0, scale))
        };
        let inked = batch.iter().map(|tile| (tile, cut(tile))).filter(|(_, it)| !it.is_blank());
        let (tiles, pictures): (Vec<_>, Vec<_>) = inked.unzip();
        let answers = detector.run(&pictures, WORK_PER_PIXEL, budget)?;
        for ((column, row), marks) in tiles.into_iter().zip(answers) {
            let rows = marks.chunks_exact(column.seen.len()).skip(row.own.start - row.seen.start);
            for (y, marks) in row.own.clone().zip(rows) {
                let own = &marks[column.own.start - column.seen.start..][..column.own.len()];
                map.pixels[y * width..][column.own.clone()].copy_from_slice(own);
            }
        }
    }
    Ok(map)
}

/// A tile along one side.
#[derive(Clone)]
struct Span {
    /// The part for which its marks are used.
    own: Range<usize>,
    /// The part that the detector is shown, which has a margin around that.
    seen: Range<usize>,
}

/// As few tiles as cover a side, all of one length.
fn spans(length: usize) -> Vec<Span> {
    let count = length.saturating_sub(2 * MARGIN).div_ceil(MAX_TILE - 2 * MARGIN).max(1);
    let step = length.saturating_sub(2 * MARGIN).div_ceil(count);
    let span = |index: usize| {
        let start = index * step;
        let seam = |index| match index {
            0 => 0,
            _ if index == count => length,
            _ => index * step + MARGIN,
        };
        let seen = start..start + (step + 2 * MARGIN).next_multiple_of(SIDE_MULTIPLE);
        Span { own: seam(index)..seam(index + 1), seen }
    };
    (0..count).map(span).collect()
}

#[test]
fn tiles_cover_a_side_once() {
    for length in 1..3000 {
        let spans = spans(length);
        assert!(spans.iter().flat_map(|it| it.own.clone()).eq(0..length), "{length}");
        for Span { own, seen } in spans {
            assert!(seen.start <= own.start && own.end <= seen.end && seen.len() <= MAX_TILE);
        }
    }
}
