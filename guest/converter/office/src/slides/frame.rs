//! The rectangle that a shape takes on its slide.

/// In any unit, as long as a slide keeps to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    /// The area that both cover.
    pub fn overlap(self, other: Self) -> f64 {
        let width =
            (self.left + self.width).min(other.left + other.width) - self.left.max(other.left);
        let height =
            (self.top + self.height).min(other.top + other.height) - self.top.max(other.top);
        width.max(0.0) * height.max(0.0)
    }

    /// Where it is when `from` is moved and stretched to `to`.
    pub(super) fn moved(self, from: Self, to: Self) -> Option<Self> {
        let (across, down) = (to.width / from.width, to.height / from.height);
        (across * down).is_finite().then_some(Self {
            left: to.left + (self.left - from.left) * across,
            top: to.top + (self.top - from.top) * down,
            width: self.width * across,
            height: self.height * down,
        })
    }

    pub fn around(frames: impl Iterator<Item = Self>) -> Option<Self> {
        frames.reduce(|a, b| {
            let (left, top) = (a.left.min(b.left), a.top.min(b.top));
            let right = (a.left + a.width).max(b.left + b.width);
            let bottom = (a.top + a.height).max(b.top + b.height);
            Self { left, top, width: right - left, height: bottom - top }
        })
    }
}
