//! One row of a table, whose cells have several lines and were drawn one after the other, looks just
//! like a few short columns. What tells it from those is the row above or below it.

use super::Item;
use crate::geometry::Rect;
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Line, Span, lines};
use std::ops::Range;

/// In ems: a taller band is no single row.
const MAX_ROW_HEIGHT: f32 = 10.0;
/// In ems: how far off the next row may be, which leaves room for labels between the two.
const REACH: f32 = 6.0;
/// In ems: how closely heads stand over a table that was found without them.
const MAX_HEAD_GAP: f32 = 1.2;
/// So many items are looked at on either side.
const MAX_NEIGHBOURS: usize = 60;
const MIN_CELLS: usize = 3;
/// The share of a neighbour's values that must each have a cell to themselves.
const MIN_MATCHED: f32 = 0.65;
/// The first few spans under a rule show whether it closes the heads of columns of figures.
const FIRST_SPANS: usize = 8;

/// Whether the items of `band` are the heads or a row of a table.
pub(super) fn is_in_table(scene: &Scene, items: &[Item], band: &Range<usize>, x: f32) -> bool {
    let (above, below) =
        (&items[band.start.saturating_sub(MAX_NEIGHBOURS)..band.start], &items[band.end..]);
    let below = &below[..below.len().min(MAX_NEIGHBOURS)];
    let spans = |items: &[Item]| Vec::from_iter(items.iter().filter_map(Item::span));
    let (cells, mut above, mut after) = (spans(&items[band.clone()]), spans(above), spans(below));
    let is_closed =
        matches!(below.first(), Some(Item::Rule(it)) if (it.left..it.right).contains(&x));
    if is_closed && share(after.iter().take(FIRST_SPANS), |it| scene.sheet.is_figure(it)) >= 0.5 {
        return true;
    }
    let area = Rect::around(cells.iter().map(|span| span.rect));
    let is_near = |line: &&Line| {
        area.height() < MAX_ROW_HEIGHT * line.size()
            && line.rect.overlap_y(area) > -REACH * line.size()
    };
    let is_full = |line: &&Line| line.spans.len() >= MIN_CELLS;
    let is_over_table = |line: &Line| {
        let is_next = |rect: Rect| {
            rect.top - area.bottom < MAX_HEAD_GAP * line.size() && rect.overlap_x(area) > 0.0
        };
        is_full(&line)
            && below.iter().any(|item| matches!(item, Item::Table(rect, _) if is_next(*rect)))
    };
    if lines(&mut cells.clone()).last().is_some_and(is_over_table) {
        return true;
    }
    let matches = |line: &Line| {
        let has_cell = |value: &Span| {
            cells.iter().filter(|cell| cell.rect.overlap_x(value.rect) > 0.0).any(|cell| {
                line.spans.iter().filter(|other| cell.rect.overlap_x(other.rect) > 0.0).count() == 1
            })
        };
        share(&line.spans[1..], has_cell) >= MIN_MATCHED
    };
    lines(&mut after).iter().take_while(is_near).find(is_full).is_some_and(matches)
        || lines(&mut above).iter().rev().take_while(is_near).find(is_full).is_some_and(matches)
}
