//! Rectangles on a page, and comparing their coordinates.

/// A rectangle in points. The origin is the top left corner of the page as a reader sees it
/// (after `/Rotate` and the crop box), and `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    /// The rectangle between two opposite corners, in any order.
    pub fn new(x0: f32, y0: f32, x1: f32, y1: f32) -> Self {
        Self { left: x0, top: y0, right: x0, bottom: y0 }.union(Self {
            left: x1,
            top: y1,
            right: x1,
            bottom: y1,
        })
    }

    /// A rectangle without width or height.
    pub(crate) fn point(x: f32, y: f32) -> Self {
        Self::new(x, y, x, y)
    }

    /// The smallest rectangle around all of them; empty if there are none.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().reduce(Self::union).unwrap_or_default()
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub(crate) fn center_x(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    pub(crate) fn center_y(self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    pub(crate) fn is_finite(self) -> bool {
        (self.width() + self.height()).is_finite()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: lesser(self.left, other.left),
            top: lesser(self.top, other.top),
            right: greater(self.right, other.right),
            bottom: greater(self.bottom, other.bottom),
        }
    }

    pub fn grown(self, by: f32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    /// The width that both cover; negative if they are apart.
    pub fn overlap_x(self, other: Self) -> f32 {
        lesser(self.right, other.right) - greater(self.left, other.left)
    }

    pub fn overlap_y(self, other: Self) -> f32 {
        lesser(self.bottom, other.bottom) - greater(self.top, other.top)
    }

    pub fn holds_center_of(self, other: Self) -> bool {
        (self.left..=self.right).contains(&other.center_x())
            && (self.top..=self.bottom).contains(&other.center_y())
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// As `f32::min`, but returns `kept` if either is NaN. That makes it one instruction in wasm, where
/// `f32::min` is two branches.
#[inline(always)]
pub(crate) fn lesser(kept: f32, other: f32) -> f32 {
    if other < kept { other } else { kept }
}

/// As `f32::max`, in the same way as [`lesser`].
#[inline(always)]
pub(crate) fn greater(kept: f32, other: f32) -> f32 {
    if kept < other { other } else { kept }
}

/// Sorts by a coordinate, keeping the order of equals.
pub(crate) fn sort_by<T>(items: &mut [T], key: impl Fn(&T) -> f32) {
    // Most pages are drawn in order, and seeing that is far quicker than a sort.
    if !items
        .is_sorted_by(|one, next| key(one) < key(next) || key(one).to_bits() == key(next).to_bits())
    {
        items.sort_by(|one, other| key(one).total_cmp(&key(other)));
    }
}
