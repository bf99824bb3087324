//! Fits a polynomial in `x` and `y` to slopes that were measured at scattered points.

use crate::geometry::Point;

/// A slope that is so far from the fit counts half.
const OUTLIER: f32 = 0.015;
/// Ridge regression: each factor is pulled towards zero as if by lines of this length, in half
/// sides of the page. So a page with few lines is hardly bent.
const RIDGE: f32 = 0.05;

/// A slope that was seen at a point, over some length.
pub struct Slope {
    pub at: Point,
    pub slope: f32,
    pub length: f32,
}

pub fn value<const N: usize>(terms: [(i32, i32); N], factors: [f32; N], at: Point) -> f32 {
    terms.iter().zip(factors).map(|(&(a, b), factor)| factor * at.x.powi(a) * at.y.powi(b)).sum()
}

/// The factors of the polynomial whose derivative along `x` is nearest the slopes: least squares,
/// repeated with less weight on what lies far from the last fit.
pub fn fit<const N: usize>(terms: [(i32, i32); N], slopes: &[Slope]) -> [f32; N] {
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
        (0..N).for_each(|row| matrix[row][row] += RIDGE);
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
