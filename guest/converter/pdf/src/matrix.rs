//! Affine maps, and the one from a page's own space, where y points up, to the reader's page, which
//! is cropped and rotated and has its origin at the top left.

use crate::file::Document;
use crate::syntax::Dict;
use satchel_layout::Rect;

/// US Letter, in points: what a page without a usable box is taken to be.
pub const LETTER: [f32; 4] = [0., 0., 612., 792.];

/// Holds no point, and adds nothing to a union.
pub const NOWHERE: Rect = Rect { left: f32::MAX, top: f32::MAX, right: f32::MIN, bottom: f32::MIN };

pub const EVERYWHERE: Rect = Rect { left: -1e9, top: -1e9, right: 1e9, bottom: 1e9 };

pub type Point = (f32, f32);

/// PDF's `[a b c d e f]`, which maps a point to `(a x + c y + e, b x + d y + f)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [f32; 6]);

impl Matrix {
    pub const IDENTITY: Self = Self([1., 0., 0., 1., 0., 0.]);

    /// This map followed by `next`.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let ((a, b), (c, d), (e, f)) = (next.vector(a, b), next.vector(c, d), next.point(e, f));
        Self([a, b, c, d, e, f])
    }

    /// Moves the origin, in this map's own units.
    #[inline]
    pub fn shift(&mut self, x: f32, y: f32) {
        (self.0[4], self.0[5]) = self.point(x, y);
    }

    #[inline]
    pub fn vector(&self, x: f32, y: f32) -> Point {
        (x * self.0[0] + y * self.0[2], x * self.0[1] + y * self.0[3])
    }

    /// The vector that is mapped to this one. It is not finite if the map is flat.
    pub fn inverse_vector(&self, x: f32, y: f32) -> Point {
        let [a, b, c, d, ..] = self.0;
        let determinant = a * d - b * c;
        ((x * d - y * c) / determinant, (y * a - x * b) / determinant)
    }

    /// The point that is mapped to this one.
    pub fn inverse_point(&self, (x, y): Point) -> Point {
        self.inverse_vector(x - self.0[4], y - self.0[5])
    }

    #[inline]
    pub fn point(&self, x: f32, y: f32) -> Point {
        let (x, y) = self.vector(x, y);
        (x + self.0[4], y + self.0[5])
    }

    /// The bounds of what a rectangle, given by two corners, is mapped to.
    pub fn bounds(&self, [x0, y0, x1, y1]: [f32; 4]) -> Rect {
        bounds([(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| self.point(x, y)))
    }

    /// The map for a page after its crop box and rotation, and the page's bounds.
    pub fn of_page(document: &Document, page: &Dict) -> (Self, Rect) {
        let is_usable = |rect: &Rect| area(rect) >= 1. && area(rect).is_finite();
        let read = |key| document.numbers(page, key).map(|it| Self::IDENTITY.bounds(it));
        let media = read("MediaBox").filter(is_usable).unwrap_or(Self::IDENTITY.bounds(LETTER));
        let crop = read("CropBox").map(|crop| intersection(&crop, &media)).filter(is_usable);
        let Rect { left, top: low, right, bottom: high } = crop.unwrap_or(media);
        let matrix =
            Self(match document.get(page, "Rotate").int().unwrap_or(0i64).rem_euclid(360) {
                90 => [0., 1., 1., 0., -low, -left],
                180 => [-1., 0., 0., 1., right, -low],
                270 => [0., -1., -1., 0., high, right],
                _ => [1., 0., 0., -1., -left, high],
            });
        (matrix, matrix.bounds([left, low, right, high]))
    }
}

pub fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    points.into_iter().fold(NOWHERE, |rect, (x, y)| Rect {
        left: rect.left.min(x),
        top: rect.top.min(y),
        right: rect.right.max(x),
        bottom: rect.bottom.max(y),
    })
}

/// Inside out if the two do not meet.
pub fn intersection(a: &Rect, b: &Rect) -> Rect {
    Rect {
        left: a.left.max(b.left),
        top: a.top.max(b.top),
        right: a.right.min(b.right),
        bottom: a.bottom.min(b.bottom),
    }
}

pub fn area(rect: &Rect) -> f32 {
    (rect.right - rect.left).max(0.) * (rect.bottom - rect.top).max(0.)
}

pub fn union(rects: impl IntoIterator<Item = Rect>) -> Rect {
    bounds(rects.into_iter().flat_map(|it| [(it.left, it.top), (it.right, it.bottom)]))
}
