//! Reduces paths to the rules and boxes of which tables are made, and to the areas that they paint.

use super::{Interpreter, numbers};
use crate::matrix::{Matrix, Point, area, bounds, intersection, union};
use crate::page_content::PageContent;
use crate::syntax::Token;
use satchel_layout::{Rect, Shape};
use std::ops::RangeInclusive;

/// Shapes only guide the layout, and a page with more than this many is a map or a chart.
const MAX_SHAPES: usize = 50_000;
/// Bounds the memory of one path. Further points are dropped.
const MAX_POINTS: usize = 100_000;
/// How far in points the ends of a level or upright segment may differ.
const TOLERANCE: f32 = 0.5;
/// A filled path no thicker than this is a rule, whatever the shape of its ends.
const THIN: f32 = 3.;
/// In points. A wider stroke is a bar, as a marker pen or a chart draws it, and no rule.
const MAX_RULE_WIDTH: f32 = 6.;
/// The grey that such a bar is taken to have.
const BAR_GREY: u8 = 192;
/// A path of more parts is looked at as a whole, since any part may be a hole in another.
const MAX_PARTS: usize = 32;
/// In points. A thin fill, or a level stretch of a curve, is a rule only if it is longer.
const MIN_RULE_LENGTH: f32 = 4. * THIN;
/// A filled path of level and upright lines is taken for a box if it has this many points.
const BOX_POINTS: RangeInclusive<usize> = 3..=6;
/// In points. A smaller filled shape with more points than a box may be an outlined letter.
const MAX_LETTER_SIZE: f32 = 40.;

/// How a point is joined to the one before it.
#[derive(Clone, Copy, PartialEq)]
enum Segment {
    Move,
    Line,
    Curve,
}

/// The path that is being built, in the coordinates of the reader's page.
#[derive(Default)]
pub struct Path {
    points: Vec<(Point, Segment)>,
    start: Point,
    /// The bounds of its curves' control points.
    control_bounds: Option<Rect>,
    /// Whether it is to clip what is drawn after it.
    pub is_clip: bool,
}

impl Path {
    pub fn clear(&mut self) {
        self.points.clear();
        (self.control_bounds, self.is_clip) = (None, false);
    }

    pub fn is_box(&self) -> bool {
        is_box(&self.points)
    }

    fn parts(&self) -> impl Iterator<Item = &[(Point, Segment)]> + Clone {
        self.points.chunk_by(|_, next| next.1 != Segment::Move).filter(|part| part.len() > 1)
    }

    pub fn bounds(&self) -> Rect {
        let ends = bounds(self.points.iter().map(|(point, _)| *point));
        self.control_bounds.map_or(ends, |control_bounds| control_bounds.union(ends))
    }

    /// Runs the operator that starts with this letter.
    pub fn build(&mut self, operator: u8, operands: &[Token], matrix: &Matrix) {
        let end = numbers(operands).map(|[x, y]| matrix.point(x, y));
        match (operator, end) {
            (b'h', _) => self.close(),
            (b'r', _) => {
                let Some([x, y, width, height]) = numbers(operands) else { return };
                self.push(matrix.point(x, y), Segment::Move);
                for (x, y) in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                    self.push(matrix.point(x, y), Segment::Line);
                }
            }
            (b'm', Some(end)) => self.push(end, Segment::Move),
            (b'l', Some(end)) => self.push(end, Segment::Line),
            (_, Some(end)) => {
                // A curve may reach far beyond its ends, towards its control points.
                let controls = operands.as_chunks::<2>().0.iter().filter_map(|it| numbers(it));
                let control_bounds = bounds(controls.map(|[x, y]| matrix.point(x, y)));
                self.control_bounds = Some(
                    self.control_bounds.map_or(control_bounds, |known| known.union(control_bounds)),
                );
                self.push(end, Segment::Curve);
            }
            (_, None) => {}
        }
    }

    fn push(&mut self, point: Point, segment: Segment) {
        if segment == Segment::Move {
            self.start = point;
        }
        if self.points.len() < MAX_POINTS {
            self.points.push((point, segment));
        }
    }

    fn close(&mut self) {
        if self.points.last().is_some_and(|(last, _)| *last != self.start) {
            self.push(self.start, Segment::Line);
        }
    }

    /// Runs the painting operator that starts with this letter.
    pub fn paint(&mut self, operator: u8, grey: u8, line_width: f32, content: &mut PageContent) {
        if matches!(operator, b's' | b'b') {
            self.close();
        }
        let strokes = strokes(operator);
        let fills = fills(operator);
        let shapes = &mut content.page.shapes;
        let mut drawing: Option<Rect> = None;
        for part in self.points.chunk_by(|_, next| next.1 != Segment::Move) {
            if !(strokes || fills) || part.len() < 2 || shapes.len() >= MAX_SHAPES {
                continue;
            }
            let rect = bounds(part.iter().map(|(point, _)| *point));
            let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
            let is_rectilinear = part.windows(2).all(|pair| rule(pair).is_some());
            let is_bar = width.min(height) <= THIN && width.max(height) > MIN_RULE_LENGTH;
            if fills && ((is_rectilinear && BOX_POINTS.contains(&part.len())) || is_bar) {
                shapes.push(Shape::Fill(rect, grey));
            } else if !is_rectilinear {
                content.outlined_letters += usize::from(
                    fills && width.max(height) < MAX_LETTER_SIZE && part.len() > *BOX_POINTS.end(),
                );
                drawing = Some(union(drawing.into_iter().chain([rect])));
            }
            if let Some(line) = rule(part).filter(|_| strokes && line_width > MAX_RULE_WIDTH) {
                shapes.push(Shape::Fill(widened(line, line_width), BAR_GREY));
            } else if strokes {
                let room = MAX_SHAPES.saturating_sub(shapes.len());
                // The steps of a plotted curve are level now and then, but short.
                let is_long = |it: &Rect| {
                    is_rectilinear || it.right - it.left + it.bottom - it.top > MIN_RULE_LENGTH
                };
                shapes.extend(
                    part.windows(2).filter_map(rule).filter(is_long).map(Shape::Rule).take(room),
                );
            }
        }
        shapes.extend(drawing.map(Shape::Drawing));
    }
}

impl Interpreter<'_> {
    /// In points.
    pub(super) fn line_width(&self) -> f32 {
        let (x, y) = self.state.matrix.vector(0., self.state.brushes.line_width);
        x.hypot(y)
    }

    /// Notes what the painting operator that starts with this letter puts on the page.
    pub(super) fn add_painted_areas(&mut self, operator: u8) {
        let (path, brushes) = (std::mem::take(&mut self.path), self.state.brushes);
        let rect_of = |part: &[(Point, Segment)]| bounds(part.iter().map(|(point, _)| *point));
        if fills(operator) {
            let is_alone = |(index, part)| {
                path.parts()
                    .take(index)
                    .all(|other| area(&intersection(&rect_of(part), &rect_of(other))) == 0.)
            };
            if path.parts().count() <= MAX_PARTS
                && path.parts().all(is_box)
                && path.parts().enumerate().all(is_alone)
            {
                path.parts()
                    .for_each(|part| self.add_painted_area(rect_of(part), brushes.fill(), true));
            } else {
                self.add_painted_area(path.bounds(), brushes.fill(), false);
            }
        }
        let width = self.line_width();
        if strokes(operator) && width > THIN {
            // A wide level line is a bar, as a marker pen draws it.
            let bar = rule(&path.points).filter(|it| it.height() <= TOLERANCE);
            let wide = bar.map(|it| widened(it, width));
            self.add_painted_area(
                wide.unwrap_or(path.bounds().grown(width / 2.)),
                brushes.stroke(),
                wide.is_some(),
            );
        }
        self.path = path;
    }
}

/// What a level or upright line of this width covers.
fn widened(line: Rect, width: f32) -> Rect {
    let grown = line.grown(width / 2.);
    if line.height() <= TOLERANCE {
        Rect { left: line.left, right: line.right, ..grown }
    } else {
        Rect { top: line.top, bottom: line.bottom, ..grown }
    }
}

/// Whether these points go once round an upright rectangle.
fn is_box(part: &[(Point, Segment)]) -> bool {
    let is_diagonal = |a: Point, b: Point| (a.0 - b.0).abs().min((a.1 - b.1).abs()) > 0.;
    let [a, b, c, d, rest @ ..] = part else { return false };
    rest.len() < 3
        && rest
            .iter()
            .all(|(point, _)| (point.0 - a.0.0).abs() + (point.1 - a.0.1).abs() <= TOLERANCE)
        && part[..4].windows(2).all(|pair| rule(pair).is_some())
        && rule(&[*d, (a.0, Segment::Line)]).is_some()
        && is_diagonal(a.0, c.0)
        && is_diagonal(b.0, d.0)
}

fn strokes(operator: u8) -> bool {
    matches!(operator, b'S' | b's' | b'B' | b'b')
}

/// Whether the painting operator that starts with this letter fills its path.
pub fn fills(operator: u8) -> bool {
    matches!(operator, b'f' | b'F' | b'B' | b'b')
}

/// The segment between two points, if it is straight, and level or upright.
fn rule(pair: &[(Point, Segment)]) -> Option<Rect> {
    let &[((x0, y0), _), ((x1, y1), Segment::Line)] = pair else { return None };
    ((x0 - x1).abs().min((y0 - y1).abs()) <= TOLERANCE).then(|| Rect::new(x0, y0, x1, y1))
}
