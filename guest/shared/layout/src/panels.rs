//! Cards, sidebars and other boxes whose text is read on its own.
//!
//! A box is a shaded rectangle, four rules, or a shape with round corners. It is a panel if it holds
//! several lines and stands apart from a like box beside it, or holds running text and has other
//! text beside it. The cells of a table touch their neighbours, and so are none.

use crate::geometry::{Rect, sort_by};
use crate::rules::{REACH, Rules};
use crate::scene::Scene;
use crate::shading::{Fill, WHITE};
use crate::statistics::share;
use crate::text::{Span, lines};
use satchel_io::Result;

/// In points: a smaller box has no room for two lines of a few letters.
const MIN_SIDE: f32 = 22.0;
/// In points: the cells of a table may be parted by white lines up to this wide.
const MIN_GAP: f32 = 4.5;
/// A page with more boxes is a form or a diagram.
const MAX_BOXES: usize = 60;
/// A box with so many lines, most of them lone figures, is a shaded column of a table.
const MIN_COLUMN_LINES: usize = 4;
/// A box on its own needs so many lines that start in the middle of a sentence.
const MIN_RUNNING_LINES: usize = 2;

struct Candidate {
    rect: Rect,
    is_prose: bool,
}

/// None of them lies inside another.
pub(crate) fn find(
    scene: &Scene,
    drawn: &Rules,
    fills: &[Fill],
    spans: &[Span],
) -> Result<Vec<Rect>> {
    let mut panels: Vec<Rect> =
        scene.page.straightened.iter().map(|rect| scene.frame.rect(*rect)).collect();
    let boxes = boxes(scene, drawn, fills)?;
    scene.budget.spend((boxes.len() * (spans.len() + boxes.len())) as u64)?;
    let candidates: Vec<Candidate> = boxes
        .iter()
        .filter(|rect| !boxes.iter().any(|other| are_adjoining(**rect, *other)))
        .filter_map(|rect| candidate(scene, *rect, spans))
        .collect();
    for Candidate { rect, is_prose } in &candidates {
        let is_beside = |other: Rect| {
            other.overlap_x(*rect) < 0.0
                && other.overlap_y(*rect) > other.height().min(rect.height()) / 2.0
        };
        let is_panel = candidates.iter().any(|other| is_beside(other.rect))
            || (*is_prose && spans.iter().any(|span| is_beside(span.rect)));
        if is_panel && !panels.iter().any(|outer| outer.holds_center_of(*rect)) {
            panels.push(*rect);
        }
    }
    Ok(panels)
}

/// The largest first.
fn boxes(scene: &Scene, drawn: &Rules, fills: &[Fill]) -> Result<Vec<Rect>> {
    let shaded = fills.iter().filter(|fill| fill.grey < WHITE).map(|fill| fill.rect);
    let painted = shaded.chain(scene.drawings.iter().copied());
    let mut all: Vec<Rect> = painted.chain(drawn.boxes(scene.budget)?).collect();
    all.retain(|rect| rect.width().min(rect.height()) >= MIN_SIDE);
    sort_by(&mut all, |rect| -rect.width() * rect.height());
    let mut boxes: Vec<Rect> = Vec::new();
    for rect in all {
        // Of a box's shadow, border and fill, the innermost counts.
        match boxes.iter_mut().find(|known| rect.grown(2.0 * MIN_GAP).contains(**known)) {
            Some(known) => *known = rect,
            None => boxes.push(rect),
        }
        if boxes.len() > MAX_BOXES {
            return Ok(Vec::new());
        }
    }
    Ok(boxes)
}

/// Whether two boxes are next to each other in a row, as cells are.
fn are_adjoining(one: Rect, other: Rect) -> bool {
    (-MIN_GAP..REACH).contains(&one.overlap_x(other)) && one.overlap_y(other) > REACH
}

fn candidate(scene: &Scene, rect: Rect, spans: &[Span]) -> Option<Candidate> {
    let mut inside: Vec<Span> =
        spans.iter().filter(|span| rect.holds_center_of(span.rect)).copied().collect();
    let is_cut = inside.iter().any(|span| !rect.grown(span.size).contains(span.rect));
    let (sheet, lines) = (scene.sheet, lines(&mut inside));
    let lone_figures = share(&lines, |line| line.spans.len() == 1 && sheet.is_figure(line.main));
    let has_one_size = lines.windows(2).all(|pair| pair[0].size() == pair[1].size());
    let is_column = lines.len() >= MIN_COLUMN_LINES && lone_figures > 0.5 && has_one_size;
    let running = lines.iter().filter(|it| it.spans.len() == 1 && sheet.starts_lowercase(it.main));
    let is_prose = running.count() >= MIN_RUNNING_LINES;
    (lines.len() > 1 && !is_cut && !is_column).then_some(Candidate { rect, is_prose })
}
