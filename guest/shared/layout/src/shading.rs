//! The filled rectangles of a page, as a reader sees them: cells of one colour that touch are one
//! area, and their inner edges do not show.

use crate::frame::Frame;
use crate::geometry::Rect;
use crate::rules::Rule;
use crate::{Page, Shape};

/// A fill at least this light does not show on paper.
pub(crate) const WHITE: u8 = 253;
/// In points: a narrower gap between two fills does not show either.
const SEAM: f32 = 0.4;
/// In points: a narrower cell is a spacer, or holds the sign of the next one's figure.
const MIN_CELL: f32 = 20.0;
/// Fills that stand on each other are joined up to this share of the page's width: they highlight
/// a column. Wider ones are rows, and their edges tell where each ends.
const MAX_COLUMN_WIDTH: f32 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct Fill {
    pub rect: Rect,
    pub grey: u8,
}

pub(crate) struct Shading {
    pub fills: Vec<Fill>,
    /// Where cells meet in several rows running. That does not show, but parts the columns of a
    /// table that is shaded all over.
    pub seams: Vec<Rule>,
}

impl Shading {
    pub fn of(page: &Page, frame: Frame) -> Self {
        let mut fills: Vec<Fill> = Vec::new();
        for shape in &page.shapes {
            let Shape::Fill(rect, grey) = *shape else { continue };
            let rect = frame.rect(rect);
            // Word processors shade each line of a shaded cell once more.
            let holds = |outer: &Fill| outer.grey == grey && outer.rect.grown(SEAM).contains(rect);
            if rect.is_finite() && !fills.last().is_some_and(holds) {
                fills.push(Fill { rect, grey });
            }
        }
        let mut seams = join(&mut fills, |it| [it.top, it.bottom, it.left, it.right]);
        let is_column = |fill: &Fill| fill.rect.width() < MAX_COLUMN_WIDTH * page.width;
        let (mut columns, mut fills): (Vec<_>, Vec<_>) = fills.into_iter().partition(is_column);
        join(&mut columns, |it| [it.left, it.right, it.top, it.bottom]);
        fills.append(&mut columns);

        seams.sort_unstable_by_key(|seam| (step(seam.at), step(seam.from)));
        let goes_on = |one: &Rule, next: &Rule| {
            (one.at - next.at).abs().max((one.to - next.from).abs()) < SEAM
        };
        let seams =
            seams.chunk_by(goes_on).filter(|run| run.len() > 1).flatten().copied().collect();
        Self { fills, seams }
    }
}

fn step(edge: f32) -> i32 {
    (edge / SEAM).round() as i32
}

/// `edges` gives the two that neighbours have in common, and then where a fill starts and ends.
/// Returns the seams that would show if their sides differed in colour.
fn join(fills: &mut Vec<Fill>, edges: fn(Rect) -> [f32; 4]) -> Vec<Rule> {
    let mut seams = Vec::new();
    fills.sort_unstable_by_key(|fill| (fill.grey, edges(fill.rect).map(step)));
    fills.dedup_by(|next, fill| {
        let ([from, to, _, end], [next_from, next_to, at, _]) =
            (edges(fill.rect), edges(next.rect));
        let touches = fill.grey == next.grey
            && [from - next_from, to - next_to, at - end].iter().all(|gap| gap.abs() < SEAM);
        if touches {
            let parts_cells =
                fill.grey < WHITE && fill.rect.width().min(next.rect.width()) > MIN_CELL;
            seams.extend(parts_cells.then_some(Rule { at, from, to }));
            fill.rect = fill.rect.union(next.rect);
        }
        touches
    });
    seams
}
