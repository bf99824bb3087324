//! Finds the lines of text. The detector marks each with a band that is shrunk from all sides.

use crate::blobs::{self, Mark};
use crate::geometry::{Point, median};
use crate::line::{Band, Line};
use crate::tiles;
use crate::{Grey, Models};
use satchel_io::{Budget, Error, Place, Result};

/// The detector sees a page in about so many pixels: a letter page at 145 dots to the inch.
const AREA: f32 = 2.0e6;
/// A smaller picture is enlarged towards that, but by no more than this.
const MAX_ENLARGEMENT: f32 = 1.5;
/// Large type is found in a second pass, over a copy that is so many times smaller.
const DISTANCE: f32 = 4.0;
/// In that copy's pixels: the least thickness of a band that counts, which is type of 50 points.
const MIN_LARGE: f32 = 9.0;
/// A band is made of pixels that the detector scores 0.3 or more, and 0.5 on average, here out of
/// 255. These are PP-OCR's own thresholds.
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
    let mut bands = bands(tiles::map(picture, scale, &detector, budget)?, scale);
    let far = scale * DISTANCE;
    for large in self::bands(tiles::map(picture, far, &detector, budget)?, far) {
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
    Ok(without_fragments(join_broken_lines(bands, axis)))
}

/// The tail of a letter may get a band of its own, and would be read as a figure.
fn without_fragments(lines: Vec<Line>) -> Vec<Line> {
    let is_fragment = |small: &Line| {
        let covers = |line: &Line| small.length() < line.height && line.holds(small.at(0.5));
        lines.iter().any(|line| small.height < line.height / 2.0 && covers(line))
    };
    lines.iter().filter(|it| !is_fragment(it)).cloned().collect()
}

/// The detector may break a line at a space.
fn join_broken_lines(mut bands: Vec<Band>, axis: Point) -> Vec<Line> {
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

/// Puts a `large` band from the second pass in place of the `bands` within it, if those are thick,
/// and so pieces of large letters. Thin ones are the lines of a paragraph, which only looks like
/// one line when it is made small.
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
