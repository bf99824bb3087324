//! The frame in which a page's lines are level and its margins upright.
//!
//! The page is first turned by its lines' mean direction. What a camera or a fold leaves is a slope
//! that changes smoothly over the page: a polynomial is fitted to the slopes of the lines'
//! stretches, and its integral along a line is taken off. Margins that converge are set upright in
//! the same way, from the ends of lines that stand under one another.

use crate::geometry::{Point, median};
use crate::polynomial::{Slope, fit, value};
use crate::words::Text;

/// The powers of `x` and `y` in the terms of the sag of lines, and of the lean of margins.
const SAG: [(i32, i32); 8] = [(1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (3, 0), (2, 2), (3, 1)];
const LEAN: [(i32, i32); 2] = [(1, 0), (1, 1)];
/// In ems: how far below the end of a line the next end of the same margin is looked for.
const MARGIN_REACH: f32 = 8.0;
/// In ems: how far to the side that end may be, besides what `MAX_LEAN` allows over the distance.
const MARGIN_NOISE: f32 = 0.2;
const MAX_LEAN: f32 = 0.08;
/// Less lean than this is noise.
const MIN_LEAN: f32 = 0.008;
/// The cosine of the widest angle at which a line still counts for the fit.
const SAME_DIRECTION: f32 = 0.9;

#[derive(Clone)]
pub struct Frame {
    centre: Point,
    pub direction: Point,
    /// The polynomials take coordinates in this many pixels, from the centre.
    unit: f32,
    sag: [f32; SAG.len()],
    lean: [f32; LEAN.len()],
}

impl Frame {
    pub fn fit(size: Point, lines: &[Text], em: f32) -> Self {
        let course = |it: &Text| it.line.direction() * it.line.length().powi(2);
        let rough = lines.iter().fold(Point::RIGHT, |sum, it| sum + course(it)).unit();
        let angle = |it: &Text| {
            let turn = it.line.direction().relative_to(rough);
            (turn.y.atan2(turn.x), it.line.length())
        };
        let direction =
            Point::at_angle(median(lines.iter().map(angle)).unwrap_or(0.0)).along(rough);
        let unit = size.x.max(size.y) / 2.0;
        let mut frame = Self {
            centre: size * 0.5,
            direction,
            unit,
            sag: Default::default(),
            lean: Default::default(),
        };
        let level: Vec<_> =
            lines.iter().filter(|it| it.line.direction().dot(direction) > SAME_DIRECTION).collect();

        let stretches = level
            .iter()
            .filter(|it| it.line.spine.len() > 2)
            .flat_map(|it| it.line.spine.windows(2));
        let slopes = stretches.map(|pair| slope(frame.turned(pair[0]), frame.turned(pair[1])));
        frame.sag = fit(SAG, &slopes.collect::<Vec<_>>());
        let lean = fit(LEAN, &frame.margin_slopes(&level, em / unit));
        if lean[0].abs() + lean[1].abs() / 2.0 > MIN_LEAN {
            frame.lean = lean;
        }
        frame
    }

    /// From the picture's pixels to as large ones in the frame, from its centre.
    pub fn straight(&self, point: Point) -> Point {
        let turned = self.turned(point);
        (turned - self.distortion(turned)) * self.unit
    }

    /// The inverse of [`straight`](Self::straight). The error changes slowly, so a few steps find it.
    pub fn in_picture(&self, point: Point) -> Point {
        let straight = point * (1.0 / self.unit);
        let turned = (0..3).fold(straight, |guess, _| straight + self.distortion(guess));
        self.centre + turned.along(self.direction) * self.unit
    }

    fn turned(&self, point: Point) -> Point {
        (point - self.centre).relative_to(self.direction) * (1.0 / self.unit)
    }

    fn distortion(&self, at: Point) -> Point {
        Point::new(value(LEAN, self.lean, swapped(at)), value(SAG, self.sag, at))
    }

    /// With `x` and `y` swapped, so that a margin is fitted as a line is.
    fn margin_slopes(&self, lines: &[&Text], em: f32) -> Vec<Slope> {
        let mut slopes = Vec::new();
        for is_start in [true, false] {
            let end = |it: &&Text| {
                let share = if is_start { it.words.first()?.from } else { it.words.last()?.to };
                Some(swapped(self.turned(it.line.at(share))))
            };
            let mut ends: Vec<_> = lines.iter().filter_map(end).collect();
            ends.sort_by(|a, b| a.x.total_cmp(&b.x));
            for (index, upper) in ends.iter().enumerate() {
                let near = ends[index..].iter().take_while(|it| it.x - upper.x < MARGIN_REACH * em);
                let is_aligned = |lower: &&Point| {
                    let step = **lower - *upper;
                    step.x > 2.0 * em && step.y.abs() < MARGIN_NOISE * em + MAX_LEAN * step.x
                };
                slopes.extend(near.filter(is_aligned).map(|lower| slope(*upper, *lower)).last());
            }
        }
        slopes
    }
}

fn swapped(Point { x, y }: Point) -> Point {
    Point::new(y, x)
}

fn slope(from: Point, to: Point) -> Slope {
    let length = (to.x - from.x).max(f32::EPSILON);
    Slope { at: (from + to) * 0.5, slope: (to.y - from.y) / length, length }
}
