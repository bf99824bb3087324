//! Finds the rules of tables: thin, long runs that are darker than what lies on both sides.
//!
//! For each direction, the pixels that are darker than both sides are marked. The strokes of words
//! are erased from those, short gaps are closed, and each blob that is long and thin is a rule.

use crate::Grey;
use crate::blobs;
use crate::geometry::Point;
use satchel_layout::{Rect, Shape};

/// The page is searched at so many pixels to a point.
const RESOLUTION: f32 = 1.6;
/// A large page is searched at fewer, so that it has no more pixels than this.
const MAX_AREA: f32 = 2.0e6;
/// In pixels: how far to each side of a rule its paper is looked for.
const SIDE: usize = 3;
const MIN_CONTRAST: u8 = 30;
/// In pixels: a rule goes on across a gap such as another rule or a dotted line leaves.
const MAX_GAP: usize = 4;
/// In points: a horizontal rule is longer than a dash, and a vertical one than a bracket.
const MIN_HORIZONTAL: f32 = 25.0;
const MIN_VERTICAL: f32 = 13.0;
/// What is wider than so many points, plus a share of its length, is a curve or a picture.
const MAX_WIDTH: f32 = 4.0;
const MAX_DRIFT: f32 = 0.04;
/// In points: how far a rule is drawn out, so that it meets those that it ends at.
const OVERSHOOT: f32 = 1.5;
/// Between points of the page that are so many pixels apart, its bend does not show.
const STRAIGHT: usize = 32;
/// No more pixels along each side of the picture are looked at for one pixel of the copy.
const MAX_COVERED: usize = 8;

/// `words` are the boxes of the text, and `in_picture` places a point of the page.
pub fn find(
    picture: &Grey,
    size: Point,
    in_picture: impl Fn(Point) -> Point,
    words: &[Rect],
) -> Vec<Shape> {
    let scale = RESOLUTION.min((MAX_AREA / (size.x * size.y)).sqrt());
    let page = darkest(picture, size * scale, |at| in_picture(at * (1.0 / scale)));
    let mut rules = Vec::new();
    for is_horizontal in [true, false] {
        let mut marks = ridges(&page, is_horizontal);
        words.iter().for_each(|word| erase(&mut marks, *word, scale, is_horizontal));
        close_gaps(&mut marks, is_horizontal);
        blobs::each(marks, 1, |marks| {
            let points =
                marks.iter().map(|it| [it.x, it.y].map(|at| (f32::from(at) + 0.5) / scale));
            let points = points.map(|[x, y]| if is_horizontal { (x, y) } else { (y, x) });
            let middle = points.clone().map(|(_, across)| across).sum::<f32>() / marks.len() as f32;
            let around =
                Rect::around(points.map(|(along, across)| Rect::new(along, across, along, across)));
            let (from, to) = (around.left - OVERSHOOT, around.right + OVERSHOOT);
            let is_thin = around.height() < MAX_WIDTH + MAX_DRIFT * around.width();
            let (min_length, rule) = if is_horizontal {
                (MIN_HORIZONTAL, Rect::new(from, middle, to, middle))
            } else {
                (MIN_VERTICAL, Rect::new(middle, from, middle, to))
            };
            if is_thin && around.width() >= min_length {
                rules.push(rule);
            }
        });
    }
    rules.into_iter().map(Shape::Rule).collect()
}

/// A straight copy in which each pixel is the darkest of those that it covers, so that a hairline
/// stays.
fn darkest(picture: &Grey, size: Point, in_picture: impl Fn(Point) -> Point) -> Grey {
    let [width, height] = [size.x, size.y].map(|side| (side as usize).clamp(1, u16::MAX.into()));
    let (mut pixels, rows) = (Vec::with_capacity(width * height), picture.height());
    for y in 0..height {
        for left in (0..width).step_by(STRAIGHT) {
            let [from, to] = [left, left + STRAIGHT]
                .map(|x| in_picture(Point::new(x as f32 + 0.5, y as f32 + 0.5)));
            let step = (to - from) * (1.0 / STRAIGHT as f32);
            let (side, half) =
                ((step.length().ceil() as usize).min(MAX_COVERED), step.length() / 2.0);
            pixels.extend((0..STRAIGHT.min(width - left)).map(|x| {
                let at = from + step * x as f32;
                let range = |at: f32, count: usize| {
                    let start = ((at - half + 0.5) as usize).min(count - 1);
                    start..(start + side).min(count)
                };
                let columns = range(at.x, picture.width);
                let covered = range(at.y, rows)
                    .flat_map(|y| &picture.pixels[y * picture.width..][columns.clone()]);
                covered.copied().min().unwrap_or(u8::MAX)
            }));
        }
    }
    Grey { width, pixels }
}

fn ridges(page: &Grey, is_horizontal: bool) -> Grey {
    let side = if is_horizontal { SIDE * page.width } else { SIDE };
    let is_ridge = |(index, own): (usize, &u8)| {
        let is_lighter = |at: usize| {
            page.pixels.get(at).is_some_and(|it| it.saturating_sub(*own) >= MIN_CONTRAST)
        };
        u8::from(is_lighter(index.wrapping_sub(side)) && is_lighter(index + side))
    };
    Grey { width: page.width, pixels: page.pixels.iter().enumerate().map(is_ridge).collect() }
}

/// Takes out the strokes of a word. Its box is an estimate, and may cover a horizontal rule, which is
/// told by running through the box and out at both sides.
fn erase(
    marks: &mut Grey,
    Rect { left, top, right, bottom }: Rect,
    scale: f32,
    is_horizontal: bool,
) {
    let (pixel, width) = (|at: f32| (at * scale + 0.5) as usize, marks.width);
    let (left, right) = (pixel(left).min(pixel(right)).min(width), pixel(right).min(width));
    let is_marked = |x: usize, y: usize| marks.pixels.get(y * width + x) == Some(&1);
    let is_rule = |y: usize| {
        let mut through = left.saturating_sub(SIDE)..(right + SIDE).min(width);
        // A rule is never quite level.
        is_horizontal && through.all(|x| (y.saturating_sub(1)..=y + 1).any(|y| is_marked(x, y)))
    };
    let rows: Vec<_> =
        (pixel(top)..pixel(bottom).min(marks.height())).filter(|y| !is_rule(*y)).collect();
    rows.into_iter().for_each(|y| marks.pixels[y * width..][left..right].fill(0));
}

/// Fills the short gaps between marks. It fills them with 2, so that they start no further gaps.
fn close_gaps(marks: &mut Grey, is_horizontal: bool) {
    let step = if is_horizontal { 1 } else { marks.width };
    for index in 0..marks.pixels.len() {
        if marks.pixels[index] == 1
            && let Some(gap) =
                (1..=MAX_GAP + 1).find(|it| marks.pixels.get(index + it * step) == Some(&1))
        {
            (1..gap).for_each(|it| marks.pixels[index + it * step] = 2);
        }
    }
}
