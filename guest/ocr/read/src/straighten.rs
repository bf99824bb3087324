//! The frame in which a page's lines are level and its margins upright.
//!
//! The page is first turned by its lines' mean direction. What a camera or a fold leaves is a slope
//! that changes smoothly over the page: a polynomial is fitted to the slopes of the lines'
//! stretches, and its integral along a line is taken off. Margins that converge are set upright in
//! the same way, from the ends of lines that stand under one another.

use crate::geometry::{Point, median};
use crate::words::Text;

/// The powers of `x` and `y` in the terms of the sag of lines, and of the lean of margins.
const SAG: [(i32, i32); 8] = [(1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (3, 0), (2, 2), (3, 1)];
const LEAN: [(i32, i32); 2] = [(1, 0), (1, 1)];
/// A slope that is so far from the fit counts half.
const OUTLIER: f32 = 0.015;
/// A term must earn its place against so much evidence for zero, in half sides of the page.
const DOUBT: f32 = 0.05;
/// Ends of lines are of one margin within so many ems down, and so far across plus a slope.
const MARGIN_REACH: f32 = 8.0;
const MARGIN_NOISE: f32 = 0.2;
const MAX_LEAN: f32 = 0.08;
/// Less lean than this is noise.
const MIN_LEAN: f32 = 0.008;

#[derive(Clone)]
pub struct Frame {
    centre: Point,
    pub direction: Point,
    /// The polynomials take coordinates in this many pixels, from the centre.
    unit: f32,
    sag: [f32; SAG.len()],
    lean: [f32; LEAN.len()],
}

/// A slope that was seen at a point, over some length.
struct Slope {
    at: Point,
    slope: f32,
    length: f32,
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
            lines.iter().filter(|it| it.line.direction().dot(direction) > 0.9).collect();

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
        (turned - self.error(turned)) * self.unit
    }

    /// The inverse of [`straight`](Self::straight). The error changes slowly, so a few steps find it.
    pub fn in_picture(&self, point: Point) -> Point {
        let straight = point * (1.0 / self.unit);
        let turned = (0..3).fold(straight, |guess, _| straight + self.error(guess));
        self.centre + turned.along(self.direction) * self.unit
    }

    fn turned(&self, point: Point) -> Point {
        (point - self.centre).relative_to(self.direction) * (1.0 / self.unit)
    }

    fn error(&self, at: Point) -> Point {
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

fn value<const N: usize>(terms: [(i32, i32); N], factors: [f32; N], at: Point) -> f32 {
    terms.iter().zip(factors).map(|(&(a, b), factor)| factor * at.x.powi(a) * at.y.powi(b)).sum()
}

/// The factors of the polynomial whose derivative along `x` is nearest the slopes: least squares,
/// repeated with less weight on what lies far from the last fit.
fn fit<const N: usize>(terms: [(i32, i32); N], slopes: &[Slope]) -> [f32; N] {
    let mut factors = [0.0; N];
    for tolerance in [8.0 * OUTLIER, 2.0 * OUTLIER, OUTLIER, OUTLIER] {
        let (mut matrix, mut sums) = ([[0.0; N]; N], [0.0; N]);
        for Slope { at, slope, length } in slopes {
            let parts = terms.map(|(a, b)| a as f32 * at.x.powi(a - 1) * at.y.powi(b));
            let miss = slope - parts.iter().zip(factors).map(|(a, b)| a * b).sum::<f32>();
            let weight = length / (1.0 + (miss / tolerance).powi(2));
            for row in 0..N {
                sums[row] += weight * parts[row] * slope;
                matrix[row]
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(it, part)| *it += weight * parts[row] * part);
            }
        }
        (0..N).for_each(|row| matrix[row][row] += DOUBT);
        factors = solve(matrix, sums);
    }
    factors
}

/// By Gauss and Jordan. The matrix is positive definite, so it needs no pivoting.
fn solve<const N: usize>(mut matrix: [[f32; N]; N], mut sums: [f32; N]) -> [f32; N] {
    for pivot in 0..N {
        let own = matrix[pivot];
        for row in (0..N).filter(|row| *row != pivot) {
            let factor = matrix[row][pivot] / own[pivot];
            matrix[row].iter_mut().zip(own).for_each(|(it, other)| *it -= factor * other);
            sums[row] -= factor * sums[pivot];
        }
    }
    std::array::from_fn(|row| sums[row] / matrix[row][row])
}
