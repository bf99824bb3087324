//! Finds the lines of text. The detector marks each with a band that is shrunk from all sides.

use crate::blobs::{self, Mark};
use crate::geometry::{Point, median};
use crate::line::{Band, Line};
use crate::network::Network;
use crate::{Grey, Models};
use satchel_io::{Budget, Error, Place, Result};
use std::ops::Range;

/// The detector sees a page in about so many pixels: a letter page at 145 dots to the inch.
const AREA: f32 = 2.0e6;
const MAX_ENLARGEMENT: f32 = 1.5;
/// It looks once more from so many times as far, for bands of so many pixels: type of 50 points.
const DISTANCE: f32 = 4.0;
const MIN_LARGE: f32 = 9.0;
/// The networks halve a picture five times.
const GRAIN: usize = 32;
/// A larger tile takes more than 16 MiB.
const MAX_TILE: usize = 384;
/// What a tile sees past its own part.
const MARGIN: usize = 16;
const WORK_PER_PIXEL: u64 = 60;
/// A band is of pixels marked 0.3 or more, and on average 0.5: the values of its makers.
const FLOOR: u8 = 77;
const MIN_MEAN: usize = 128;
const MIN_PIXELS: usize = 8;
/// Four times what a page of small figures has.
const MAX_LINES: usize = 8000;

pub fn lines(
    picture: &Grey,
    models: &Models,
    place: Option<Place>,
    budget: &Budget,
) -> Result<Vec<Line>> {
    if picture.is_blank() {
        return Ok(Vec::new());
    }
    let detector = models.detector(budget)?;
    let area = picture.pixels.len() as f32;
    let scale = (area / AREA).sqrt().max(1.0 / MAX_ENLARGEMENT);
    let mut bands = bands(map(picture, scale, &detector, budget)?, scale);
    let far = scale * DISTANCE;
    for large in self::bands(map(picture, far, &detector, budget)?, far) {
        if large.thickness() >= MIN_LARGE * far {
            prefer_large(large, &mut bands);
        }
    }
    let axis = median(bands.iter().filter(|it| it.is_long()).map(Band::weighted_angle));
    let axis = axis.map_or(Point::RIGHT, Point::at_angle);
    if let Some(place) = place {
        let ([left, top, right, bottom], size) = (place.own.sides(), picture.size());
        bands.retain(|Band { centre, .. }| {
            (left..right).contains(&(centre.x / size.x).into())
                && (top..bottom).contains(&(centre.y / size.y).into())
        });
    }
    if bands.len() > MAX_LINES {
        return Err(Error::limit_exceeded(format!("The scan has over {MAX_LINES} lines.")));
    }
    budget.spend(bands.len().pow(2) as u64)?;
    Ok(without_scraps(mended(bands, axis)))
}

/// The tail of a letter may get a band of its own, and would be read as a figure.
fn without_scraps(lines: Vec<Line>) -> Vec<Line> {
    let is_scrap = |small: &Line| {
        let covers = |line: &Line| small.length() < line.height && line.holds(small.at(0.5));
        lines.iter().any(|line| small.height < line.height / 2.0 && covers(line))
    };
    lines.iter().filter(|it| !is_scrap(it)).cloned().collect()
}

/// The detector may break a line at a space.
fn mended(mut bands: Vec<Band>, axis: Point) -> Vec<Line> {
    bands.sort_by(|a, b| a.centre.dot(axis).total_cmp(&b.centre.dot(axis)));
    let mut lines: Vec<(Band, Line)> = Vec::new();
    for mut band in bands {
        let line = band.line(axis);
        let is_before =
            |(other, before): &(Band, Line)| other.scale == band.scale && before.runs_into(&line);
        if let Some(index) = lines.iter().position(is_before) {
            band = band.joined(&lines.swap_remove(index).0);
        }
        let line = band.line(axis);
        lines.push((band, line));
    }
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Large letters leave thick scraps from near by. But thin bands are the lines of a paragraph,
/// which only looks like one line from afar.
fn prefer_large(large: Band, bands: &mut Vec<Band>) {
    let line = large.line(Point::RIGHT);
    let inside = bands.iter().filter(|it| line.holds(it.centre));
    let thickness = median(inside.map(|it| (it.thickness(), it.area)));
    if thickness.is_none_or(|it| it * DISTANCE > large.thickness()) {
        bands.retain(|it| !line.holds(it.centre));
        bands.push(large);
    }
}

fn bands(map: Grey, scale: f32) -> Vec<Band> {
    let mut bands = Vec::new();
    blobs::each(map, FLOOR, |marks: &[Mark]| {
        let strength: usize = marks.iter().map(|mark| usize::from(mark.strength)).sum();
        if marks.len() >= MIN_PIXELS && strength >= MIN_MEAN * marks.len() {
            bands.push(Band::new(marks, scale));
        }
    });
    bands
}

/// The marks for the whole picture, each for `scale` pixels of it.
fn map(picture: &Grey, scale: f32, detector: &Network, budget: &Budget) -> Result<Grey> {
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
        for ((column, row), marks) in
            tiles.into_iter().zip(detector.run(&pictures, WORK_PER_PIXEL, budget)?)
        {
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
    own: Range<usize>,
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
        let seen = start..start + (step + 2 * MARGIN).next_multiple_of(GRAIN);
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
