//! Reduces paths to the rules and boxes of which tables are made.

use super::numbers;
use crate::matrix::{Matrix, Point, bounds, union};
use crate::sheet::Sheet;
use crate::syntax::Token;
use satchel_layout::{Rect, Shape};

/// Shapes only guide the layout, and a page with more than this many is a map or a chart.
const MAX_SHAPES: usize = 50_000;
const MAX_POINTS: usize = 100_000;
/// How far in points the ends of a level or upright segment may differ.
const TOLERANCE: f32 = 0.5;
/// A filled path no thicker than this is a rule, whatever the shape of its ends.
const THIN: f32 = 3.;

#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Move,
    Line,
    Curve,
}

/// Points on the page, each with how the pen got there.
#[derive(Default)]
pub struct Path {
    points: Vec<(Point, Arrival)>,
    start: Point,
}

impl Path {
    pub fn clear(&mut self) {
        self.points.clear();
    }

    pub fn bounds(&self) -> Rect {
        bounds(self.points.iter().map(|(point, _)| *point))
    }

    /// Runs the operator that starts with this letter.
    pub fn build(&mut self, operator: u8, operands: &[Token], matrix: &Matrix) {
        let end = numbers(operands).map(|[x, y]| matrix.point(x, y));
        match (operator, end) {
            (b'h', _) => self.close(),
            (b'r', _) => {
                let Some([x, y, width, height]) = numbers(operands) else { return };
                self.push(matrix.point(x, y), Arrival::Move);
                for (x, y) in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                    self.push(matrix.point(x, y), Arrival::Line);
                }
            }
            (b'm', Some(end)) => self.push(end, Arrival::Move),
            (b'l', Some(end)) => self.push(end, Arrival::Line),
            (_, Some(end)) => self.push(end, Arrival::Curve),
            (_, None) => {}
        }
    }

    fn push(&mut self, point: Point, arrival: Arrival) {
        if arrival == Arrival::Move {
            self.start = point;
        }
        if self.points.len() < MAX_POINTS {
            self.points.push((point, arrival));
        }
    }

    fn close(&mut self) {
        if self.points.last().is_some_and(|(last, _)| *last != self.start) {
            self.push(self.start, Arrival::Line);
        }
    }

    /// Runs the painting operator that starts with this letter.
    pub fn paint(&mut self, operator: u8, grey: u8, sheet: &mut Sheet) {
        if matches!(operator, b's' | b'b') {
            self.close();
        }
        let strokes = matches!(operator, b'S' | b's' | b'B' | b'b');
        let fills = fills(operator);
        let shapes = &mut sheet.page.shapes;
        let mut drawing: Option<Rect> = None;
        for part in self.points.chunk_by(|_, next| next.1 != Arrival::Move) {
            if !(strokes || fills) || part.len() < 2 || shapes.len() >= MAX_SHAPES {
                continue;
            }
            let rect = bounds(part.iter().map(|(point, _)| *point));
            let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
            let is_square_cut = part.windows(2).all(|pair| rule(pair).is_some());
            let is_bar = width.min(height) <= THIN && width.max(height) > 4. * THIN;
            if fills && ((is_square_cut && (3..=6).contains(&part.len())) || is_bar) {
                shapes.push(Shape::Fill(rect, grey));
            } else if !is_square_cut {
                sheet.outlines += usize::from(fills && width.max(height) < 40. && part.len() > 6);
                drawing = Some(union(drawing.into_iter().chain([rect])));
            }
            if strokes {
                let room = MAX_SHAPES.saturating_sub(shapes.len());
                // The steps of a plotted curve are level now and then, but short.
                let is_long = |it: &Rect| {
                    is_square_cut || it.right - it.left + it.bottom - it.top > 4. * THIN
                };
                shapes.extend(
                    part.windows(2).filter_map(rule).filter(is_long).map(Shape::Rule).take(room),
                );
            }
        }
        shapes.extend(drawing.map(Shape::Drawing));
    }
}

/// Whether the painting operator that starts with this letter fills its path.
pub fn fills(operator: u8) -> bool {
    matches!(operator, b'f' | b'F' | b'B' | b'b')
}

/// The segment between two points, if it is straight, and level or upright.
fn rule(pair: &[(Point, Arrival)]) -> Option<Rect> {
    let &[((x0, y0), _), ((x1, y1), Arrival::Line)] = pair else { return None };
    ((x0 - x1).abs().min((y0 - y1).abs()) <= TOLERANCE).then(|| Rect::new(x0, y0, x1, y1))
}
