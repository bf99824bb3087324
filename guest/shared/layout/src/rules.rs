//! The lines that a page draws, joined up from their pieces.

use crate::frame::Frame;
use crate::geometry::{Rect, sort_by};
use crate::shading::{Fill, Shading, WHITE};
use crate::{Page, Shape};
use satchel_io::{Budget, Result};

/// A filled rectangle up to this thick, in points, is a line.
const THICKNESS: f32 = 3.2;
/// Pieces this near each other, in points, are one line, and lines this near each other meet.
pub(crate) const REACH: f32 = 2.5;
/// In points: the bar of a small fraction is longer, and the cap of a thick line shorter.
const MIN_LENGTH: f32 = 3.3;
/// In points: the pieces of one line are offset from each other, across it, by less.
const MAX_OFFSET: f32 = 1.6;

/// A horizontal or vertical line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// Its `y` if it is horizontal, its `x` if it is vertical.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

impl Rule {
    pub fn covers(&self, position: f32) -> bool {
        (self.from..=self.to).contains(&position)
    }

    pub fn length(&self) -> f32 {
        self.to - self.from
    }

    /// The rectangle of a horizontal rule.
    pub fn horizontal_rect(&self) -> Rect {
        Rect::new(self.from, self.at, self.to, self.at)
    }

    /// The rectangle of a vertical rule.
    pub fn vertical_rect(&self) -> Rect {
        Rect::new(self.at, self.from, self.at, self.to)
    }
}

/// Rules, each kind sorted by [`Rule::at`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub horizontal: Vec<Rule>,
    pub vertical: Vec<Rule>,
}

impl Rules {
    /// The lines that are drawn as lines, or as thin fills.
    pub fn drawn(page: &Page, frame: Frame, fills: &[Fill]) -> Self {
        let strokes = page.shapes.iter().filter_map(|shape| match *shape {
            Shape::Rule(rect) => Some(frame.rect(rect)).filter(|rect| rect.is_finite()),
            _ => None,
        });
        let strokes = strokes.map(|rect| (rect, rect.width().min(rect.height())));
        let mut rules = Self::default();
        for (rect, thickness) in strokes.chain(fills.iter().map(|fill| (fill.rect, THICKNESS))) {
            if rect.height() <= thickness {
                rules.horizontal.push(Rule {
                    at: rect.center_y(),
                    from: rect.left,
                    to: rect.right,
                });
            }
            if rect.width() <= thickness {
                rules.vertical.push(Rule { at: rect.center_x(), from: rect.top, to: rect.bottom });
            }
        }
        rules.joined()
    }

    /// These rules and the edges of shaded areas.
    pub fn with_shading(&self, Shading { fills, seams }: &Shading) -> Self {
        let mut rules = self.clone();
        rules.vertical.extend(seams);
        for fill in fills
            .iter()
            .filter(|it| it.grey < WHITE && it.rect.width().min(it.rect.height()) > THICKNESS)
        {
            let Rect { left, top, right, bottom } = fill.rect;
            rules.horizontal.extend([top, bottom].map(|at| Rule { at, from: left, to: right }));
            rules.vertical.extend([left, right].map(|at| Rule { at, from: top, to: bottom }));
        }
        rules.joined()
    }

    /// The rules that reach into an area.
    pub fn within(&self, area: Rect) -> Self {
        let pick = |rules: &[Rule], at: (f32, f32), along: (f32, f32)| {
            let rules = between(rules, at.0, at.1).iter();
            rules.filter(|rule| rule.to > along.0 && rule.from < along.1).copied().collect()
        };
        let (across, down) = ((area.left, area.right), (area.top, area.bottom));
        Self {
            horizontal: pick(&self.horizontal, down, across),
            vertical: pick(&self.vertical, across, down),
        }
    }

    /// The rectangles whose four sides are rules that go no further.
    pub fn boxes(&self, budget: &Budget) -> Result<Vec<Rect>> {
        let is_near = |one: f32, other: f32| (one - other).abs() <= REACH;
        let mut boxes = Vec::new();
        for left in &self.vertical {
            let near = |rules, at: f32| between(rules, at - REACH, at + REACH);
            let (tops, bottoms) =
                (near(&self.horizontal, left.from), near(&self.horizontal, left.to));
            budget.spend(1 + (tops.len() + bottoms.len()) as u64)?;
            let starts_here = |rule: &&Rule| is_near(rule.from, left.at);
            let sides = tops.iter().find(starts_here).zip(bottoms.iter().find(starts_here));
            if let Some((top, bottom)) = sides.filter(|(top, bottom)| is_near(top.to, bottom.to)) {
                let rights = near(&self.vertical, top.to);
                budget.spend(rights.len() as u64)?;
                let closes =
                    |rule: &&Rule| is_near(rule.from, left.from) && is_near(rule.to, left.to);
                let right = rights.iter().find(closes);
                boxes.extend(right.map(|right| Rect::new(left.at, top.at, right.at, bottom.at)));
            }
        }
        Ok(boxes)
    }

    pub fn remove_within(&mut self, area: Rect) {
        let area = area.grown(REACH);
        self.horizontal.retain(|rule| !area.contains(rule.horizontal_rect()));
        self.vertical.retain(|rule| !area.contains(rule.vertical_rect()));
    }

    pub fn len(&self) -> usize {
        self.horizontal.len() + self.vertical.len()
    }

    fn joined(self) -> Self {
        Self { horizontal: join(self.horizontal), vertical: join(self.vertical) }
    }
}

/// The bounds of a page's curves and slopes.
pub(crate) fn drawings(page: &Page, frame: Frame) -> Vec<Rect> {
    let bounds = |shape: &Shape| match shape {
        Shape::Drawing(rect) => Some(frame.rect(*rect)),
        _ => None,
    };
    page.shapes.iter().filter_map(bounds).collect()
}

/// The rules of a sorted list whose position is from `low` to `high`.
pub(crate) fn between(rules: &[Rule], low: f32, high: f32) -> &[Rule] {
    let rules = &rules[rules.partition_point(|rule| rule.at < low)..];
    &rules[..rules.partition_point(|rule| rule.at <= high)]
}

/// Joins the pieces that lie on one line and touch, and drops what is then still too short.
fn join(mut pieces: Vec<Rule>) -> Vec<Rule> {
    sort_by(&mut pieces, |piece| piece.at);
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = &mut pieces[..];
    while let Some(&Rule { at, .. }) = rest.first() {
        let count = rest.partition_point(|piece| piece.at - at < MAX_OFFSET).max(1);
        let (line, others) = rest.split_at_mut(count);
        sort_by(line, |piece| piece.from);
        let start = rules.len();
        for piece in &*line {
            match rules[start..].last_mut().filter(|rule| piece.from <= rule.to + REACH) {
                Some(rule) => rule.to = rule.to.max(piece.to),
                None => rules.push(Rule { at, ..*piece }),
            }
        }
        rest = others;
    }
    rules.retain(|rule| rule.length() > MIN_LENGTH);
    rules
}
