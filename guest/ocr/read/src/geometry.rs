//! Points in pixels, with `y` growing downwards, and a little statistics.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const RIGHT: Self = Self::new(1.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn at_angle(angle: f32) -> Self {
        Self::new(angle.cos(), angle.sin())
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f32::EPSILON))
    }

    /// Down, for text that runs in this direction.
    pub fn clockwise(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Its coordinates along `axis` and across it.
    pub fn relative_to(self, axis: Self) -> Self {
        Self::new(self.dot(axis), self.dot(axis.clockwise()))
    }

    /// The inverse of [`relative_to`](Self::relative_to).
    pub fn along(self, axis: Self) -> Self {
        axis * self.x + axis.clockwise() * self.y
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// Of values, each with its weight.
pub fn median(values: impl IntoIterator<Item = (f32, f32)>) -> Option<f32> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = values.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let is_middle = |(_, weight): &(f32, f32)| {
        left -= weight;
        left <= 0.0
    };
    values.into_iter().find(is_middle).map(|(value, _)| value)
}
