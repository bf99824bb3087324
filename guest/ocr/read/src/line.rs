//! Where a line of text runs, and the strip of the picture that shows it straight.

use crate::Grey;
use crate::blobs::Mark;
use crate::geometry::Point;
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_4, PI};

/// In pixels: the height of the strips that the recognizers take.
pub const STRIP_HEIGHT: usize = 48;
/// A line of 500 letters.
const MAX_STRIP_WIDTH: usize = 12_000;
/// The detector marks a band that is smaller than its text. To undo that, it grows on each side by
/// its area over its perimeter, times this.
const GROWTH: f32 = 1.8;
/// A band that is so many times as long as thick shows its direction.
const LONG: f32 = 5.0;
/// Parts of one line differ in height by less than this factor.
const ALIKE: f32 = 1.4;
/// A line may bend after each so many thicknesses of its band: about four ems.
const STRETCH: f32 = 10.0;
/// A recognizer names one character, or none, for so many columns of a strip.
pub const COLUMNS_PER_STEP: usize = 8;
/// The cosine of the widest angle between the parts of one line, which is about eight degrees.
const SAME_DIRECTION: f32 = 0.99;

/// The marks of one line, in the picture's pixels.
pub struct Band {
    marks: Vec<Mark>,
    pub scale: f32,
    pub centre: Point,
    angle: f32,
    length: f32,
    pub area: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    /// Points along its middle, evenly spaced, from its start to its end.
    pub spine: Vec<Point>,
    /// With some room above and below the letters.
    pub height: f32,
    /// How sure the detector is that it is text, up to 1.
    pub strength: f32,
}

impl Band {
    pub fn new(marks: &[Mark], scale: f32) -> Self {
        let points = || marks.iter().map(|mark| position(mark, scale));
        let count = marks.len() as f32;
        let centre = points().fold(Point::default(), |sum, it| sum + it) * (1.0 / count);
        // The principal axis is at half the angle of the sum of the offsets' complex squares.
        let square = |Point { x, y }| Point::new(x * x - y * y, 2.0 * x * y);
        let sum = points().fold(Point::default(), |sum, it| sum + square(it - centre));
        let angle = sum.y.atan2(sum.x) / 2.0;
        let mut band = Self {
            marks: marks.into(),
            scale,
            centre,
            angle,
            length: 0.0,
            area: count * scale * scale,
        };
        let (from, to) = band.extent(Point::at_angle(angle));
        band.length = to - from;
        band
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self::new(&[&self.marks[..], &other.marks].concat(), self.scale)
    }

    pub fn thickness(&self) -> f32 {
        self.area / self.length
    }

    pub fn is_long(&self) -> bool {
        self.length.powi(2) >= LONG * self.area
    }

    /// The angle wraps where few lines run: at an eighth of a turn.
    pub fn weighted_angle(&self) -> (f32, f32) {
        (if self.angle < -FRAC_PI_4 { self.angle + PI } else { self.angle }, self.length)
    }

    /// `usual` is the direction of the page's lines, which a short one takes too.
    pub fn line(&self, usual: Point) -> Line {
        let own = Point::at_angle(self.angle);
        let axis = match self.is_long() {
            true if own.dot(usual) < 0.0 => -own,
            true => own,
            false => usual,
        };
        let (from, to) = self.extent(axis);
        let (length, thickness) = (to - from, self.area / (to - from));
        let growth = GROWTH * self.area / (2.0 * (length + thickness));
        let stretches = (length / (STRETCH * thickness)).round().max(1.0);
        let middles = self.middles(axis, from, length / stretches, stretches as usize);
        let point = |index: usize| {
            let along = from - growth + (length + 2.0 * growth) * index as f32 / stretches;
            let across = interpolate(&middles, (along - from) / length * stretches - 0.5);
            self.centre + Point::new(along, across).along(axis)
        };
        let strength = self.marks.iter().map(|it| f32::from(it.strength) / 255.0).sum::<f32>();
        Line {
            spine: (0..=middles.len()).map(point).collect(),
            height: thickness + 2.0 * growth,
            strength: strength / self.marks.len() as f32,
        }
    }

    fn offsets(&self, axis: Point) -> impl Iterator<Item = Point> {
        self.marks
            .iter()
            .map(move |mark| (position(mark, self.scale) - self.centre).relative_to(axis))
    }

    fn extent(&self, axis: Point) -> (f32, f32) {
        let widen = |(from, to): (f32, f32), it: Point| (from.min(it.x), to.max(it.x));
        let (from, to) = self.offsets(axis).fold((0.0, 0.0), widen);
        (from - self.scale / 2.0, to + self.scale / 2.0)
    }

    /// How far off the axis the band's middle is in each of its stretches.
    fn middles(&self, axis: Point, from: f32, stretch: f32, count: usize) -> Vec<f32> {
        let mut sums = vec![(0.0, 0.0); count];
        for offset in self.offsets(axis) {
            let (sum, pixels) = &mut sums[(((offset.x - from) / stretch) as usize).min(count - 1)];
            (*sum, *pixels) = (*sum + offset.y, *pixels + 1.0);
        }
        sums.into_iter().map(|(sum, pixels): (f32, f32)| sum / pixels.max(1.0)).collect()
    }
}

fn position(mark: &Mark, scale: f32) -> Point {
    Point::new(f32::from(mark.x) + 0.5, f32::from(mark.y) + 0.5) * scale
}

/// Between evenly spaced values, and straight on past the first and the last.
fn interpolate<T>(values: &[T], at: f32) -> T
where
    T: Copy + Default + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let index = (at as usize).min(values.len().saturating_sub(2));
    match values[index..] {
        [before, after, ..] => before * (index as f32 + 1.0 - at) + after * (at - index as f32),
        [only] => only,
        [] => T::default(),
    }
}

impl Line {
    /// The point of its middle at a share of its length.
    pub fn at(&self, share: f32) -> Point {
        interpolate(&self.spine, share * self.spine.len().saturating_sub(1) as f32)
    }

    pub fn length(&self) -> f32 {
        (self.at(1.0) - self.at(0.0)).length()
    }

    pub fn direction(&self) -> Point {
        (self.at(1.0) - self.at(0.0)).unit()
    }

    pub fn holds(&self, point: Point) -> bool {
        let offset = (point - self.at(0.5)).relative_to(self.direction());
        offset.x.abs() < self.length() / 2.0 && offset.y.abs() < self.height / 2.0
    }

    /// Whether `next` starts so close to this line's end that their strips would show the same
    /// letters.
    pub fn runs_into(&self, next: &Self) -> bool {
        let step = (next.at(0.0) - self.at(1.0)).relative_to(self.direction());
        let (low, high) = (self.height.min(next.height), self.height.max(next.height));
        let is_alike =
            high < ALIKE * low && self.direction().dot(next.direction()) > SAME_DIRECTION;
        is_alike && step.y.abs() < low / 5.0 && (-1.5 * low..-low / 4.0).contains(&step.x)
    }

    pub fn reversed(&self) -> Self {
        Self { spine: self.spine.iter().rev().copied().collect(), ..*self }
    }

    /// The picture's pixels in one of the strip's, from top to bottom.
    pub fn scale(&self) -> f32 {
        self.height / STRIP_HEIGHT as f32
    }

    /// In whole steps of the recognizers.
    pub fn strip_width(&self) -> usize {
        let width = (self.length() / self.scale()) as usize;
        width.clamp(2 * COLUMNS_PER_STEP, MAX_STRIP_WIDTH).next_multiple_of(COLUMNS_PER_STEP)
    }

    pub fn strip(&self, picture: &Grey) -> Grey {
        let (width, down) = (self.strip_width(), self.direction().clockwise());
        let top = |x: f32| self.at(x / width as f32) - down * (self.height / 2.0);
        picture.resampled((width, STRIP_HEIGHT), top, down * self.scale())
    }
}
