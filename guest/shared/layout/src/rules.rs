//! The lines that a page draws, joined up from their pieces.

use crate::geometry::{Frame, Rect, sort_by};
use crate::{Page, Shape};

/// A filled rectangle up to this thick, in points, is a line.
const THICKNESS: f32 = 3.2;
/// Pieces this near each other, in points, are one line, and lines this near each other meet.
pub(crate) const REACH: f32 = 2.5;
/// A fill at least this light does not show on paper.
const WHITE: u8 = 253;

/// A level or upright line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// Its `y` if it is level, its `x` if it is upright.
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

    /// The rectangle of a level rule.
    pub fn level_rect(&self) -> Rect {
        Rect::new(self.from, self.at, self.to, self.at)
    }
}

/// Rules, each kind sorted by [`Rule::at`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

impl Rules {
    /// The lines that are drawn as lines.
    pub fn drawn(page: &Page, frame: Frame) -> Self {
        let mut rules = Self::default();
        for shape in &page.shapes {
            let (Shape::Rule(rect) | Shape::Fill(rect, _)) = *shape else { continue };
            let rect = frame.rect(rect);
            let is_stroke = matches!(shape, Shape::Rule(_));
            let thickness = if is_stroke { rect.width().min(rect.height()) } else { THICKNESS };
            if rect.is_finite() && rect.height() <= thickness {
                rules.level.push(Rule { at: rect.center_y(), from: rect.left, to: rect.right });
            }
            if rect.is_finite() && rect.width() <= thickness {
                rules.upright.push(Rule { at: rect.center_x(), from: rect.top, to: rect.bottom });
            }
        }
        rules.joined()
    }

    /// These rules and the edges of shaded areas.
    pub fn with_shading(&self, page: &Page, frame: Frame) -> Self {
        let mut rules = self.clone();
        let mut outer: Option<(Rect, u8)> = None;
        for shape in &page.shapes {
            let Shape::Fill(rect, grey) = *shape else { continue };
            let rect = frame.rect(rect);
            // Word processors shade each line of a shaded cell once more.
            let is_hidden =
                outer.is_some_and(|outer| outer.1 == grey && outer.0.grown(1.0).contains(rect));
            if is_hidden
                || grey >= WHITE
                || !rect.is_finite()
                || rect.width().min(rect.height()) <= THICKNESS
            {
                continue;
            }
            outer = Some((rect, grey));
            let Rect { left, top, right, bottom } = rect;
            rules.level.extend([top, bottom].map(|at| Rule { at, from: left, to: right }));
            rules.upright.extend([left, right].map(|at| Rule { at, from: top, to: bottom }));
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
        Self { level: pick(&self.level, down, across), upright: pick(&self.upright, across, down) }
    }

    pub fn len(&self) -> usize {
        self.level.len() + self.upright.len()
    }

    fn joined(self) -> Self {
        Self { level: join(self.level), upright: join(self.upright) }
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

fn join(mut pieces: Vec<Rule>) -> Vec<Rule> {
    sort_by(&mut pieces, |piece| piece.at);
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = &mut pieces[..];
    while let Some(&Rule { at, .. }) = rest.first() {
        let count = rest.partition_point(|piece| piece.at - at < 1.6).max(1);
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
    rules.retain(|rule| rule.length() > 2.0 * REACH);
    rules
}
