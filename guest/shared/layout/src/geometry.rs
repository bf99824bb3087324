//! Rectangles on a page, and the frames in which its text stands upright.

use crate::{Direction, Glyph, Page};

/// In ems: how far a turned line's baseline lies from the middle of its upright glyphs.
const VERTICAL_BASELINE: f32 = 0.3;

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

/// The page, turned so that text of one direction reads from left to right. Right-to-left pages
/// are mirrored as well, so that no later step needs to know about either.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    pub direction: Direction,
    pub is_mirrored: bool,
    width: f32,
    height: f32,
}

impl Frame {
    /// A frame for each direction on the page, the most used first.
    pub fn all(page: &Page) -> Vec<Self> {
        use Direction::{Down, Left, Right, Up};
        let mut counts = [0_usize; 6];
        for (_, look, run) in page.glyphs.runs() {
            counts[look.direction.turn() as usize] += run.len();
        }
        let mut directions = vec![Right, Down, Left, Up];
        directions.sort_by_key(|direction| std::cmp::Reverse(counts[*direction as usize]));
        directions.truncate(counts[..4].iter().filter(|count| **count > 0).count().max(1));
        let (width, height) = (page.width, page.height);
        let frame = |direction| Self { direction, is_mirrored: false, width, height };
        directions.into_iter().map(frame).collect()
    }

    /// Where the page starts and ends along the lines.
    pub fn sides(self) -> (f32, f32) {
        let page = self.rect(Rect::new(0.0, 0.0, self.width, self.height));
        (page.left, page.right)
    }

    pub fn height(self) -> f32 {
        if matches!(self.direction, Direction::Down | Direction::Up) {
            self.width
        } else {
            self.height
        }
    }

    /// Where a glyph's baseline starts.
    #[inline]
    pub fn origin(self, glyph: &Glyph) -> (f32, f32) {
        let is_centered = glyph.direction == Direction::Vertical;
        self.point(
            if is_centered { glyph.x - VERTICAL_BASELINE * glyph.size } else { glyph.x },
            glyph.y,
        )
    }

    /// A rectangle of the page in this frame.
    pub fn rect(self, rect: Rect) -> Rect {
        let (one, other) = (self.point(rect.left, rect.top), self.point(rect.right, rect.bottom));
        Rect::new(one.0, one.1, other.0, other.1)
    }

    /// A rectangle of this frame on the page.
    pub fn page_rect(self, rect: Rect) -> Rect {
        let Rect { left, top, right, bottom } = rect;
        let (left, right) = if self.is_mirrored { (-right, -left) } else { (left, right) };
        let (width, height) = (self.width, self.height);
        match self.direction {
            Direction::Down => Rect::new(width - top, left, width - bottom, right),
            Direction::Left => {
                Rect::new(width - left, height - top, width - right, height - bottom)
            }
            Direction::Up => Rect::new(top, height - left, bottom, height - right),
            _ => Rect::new(left, top, right, bottom),
        }
    }

    #[inline]
    fn point(self, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = match self.direction {
            Direction::Down => (y, self.width - x),
            Direction::Left => (self.width - x, self.height - y),
            Direction::Up => (self.height - y, x),
            _ => (x, y),
        };
        (if self.is_mirrored { -x } else { x }, y)
    }
}

impl Direction {
    /// The direction of the frame in which this text is read.
    #[inline]
    pub(crate) fn turn(self) -> Self {
        if self == Self::Vertical { Self::Down } else { self }
    }
}

/// As `f32::min`, but `kept` wins if either is no number. That makes it one instruction, where the
/// other is two branches in wasm.
#[inline(always)]
pub(crate) fn lesser(kept: f32, other: f32) -> f32 {
    if other < kept { other } else { kept }
}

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

/// The value that `share` of the values lie below.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let values = values.into_iter();
    let most = values.size_hint().1.unwrap_or(0);
    let mut values = values.fold(Vec::with_capacity(most), |mut all, value| {
        all.push(value);
        all
    });
    let index = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// The share of the items that pass a test; 0 if there are none.
pub(crate) fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    let tally = |(passed, all), item| (passed + u32::from(test(item)), all + 1);
    let (passed, all) = items.into_iter().fold((0, 0_u32), tally);
    passed as f32 / all.max(1) as f32
}
