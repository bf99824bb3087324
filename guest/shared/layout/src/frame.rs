//! The frames in which the text of a page stands upright.

use crate::geometry::Rect;
use crate::{Direction, Glyph, Page};

/// In ems: how far a turned line's baseline lies from the middle of its upright glyphs.
const VERTICAL_BASELINE: f32 = 0.3;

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
