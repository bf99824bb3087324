//! Finds tables whose columns are separated by rules.
//!
//! The text within a lattice is a table from the first line that an inner rule divides to the last,
//! unless it is too sparse, a chart, or a piece of a larger table.

use super::lattice::{FRAME_WIDTH, Lattice};
use super::{Grid, Table, is_chart};
use crate::flow::marker;
use crate::geometry::Rect;
use crate::rules::{REACH, between};
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Line, Span, lines};
use satchel_io::Result;

/// The least share of cells with text.
const MIN_DENSITY: f32 = 0.2;
/// The same for the boxes of a form, which share few of their sides. They are better read line by
/// line unless most are filled.
const MIN_RAGGED_DENSITY: f32 = 0.5;
/// So many ruled columns under a full row of heads are a table, however little is entered in them.
const MIN_BLANK_COLUMNS: usize = 3;
/// In ems: the widest gap between a shaded row and the next, and how far off that row may be if
/// labels stand between them.
const MAX_ROW_GAP: f32 = 1.6;
const NEIGHBOUR_REACH: f32 = 7.0;
/// The heads of columns take at most so many rows.
const MAX_HEAD_ROWS: usize = 3;
/// A cell of more than this share of the page's height is a column of the page.
const MAX_CELL_HEIGHT: f32 = 0.4;
/// A tall cell with no more spans than this may still be a cell.
const MAX_CELL_SPANS: usize = 20;
/// In ems: from the bottom of a frame to the middle of a row right under it.
const NEXT_ROW_REACH: f32 = 1.5;

/// Takes the table in a lattice out of `spans`, if there is one.
pub(crate) fn take(
    scene: &Scene,
    lattice: &Lattice,
    spans: &mut Vec<Span>,
) -> Result<Option<Table>> {
    scene.budget.spend((spans.len() + lattice.rules.len()) as u64)?;
    let rules = lattice.rules.within(lattice.rect.grown(REACH));
    let mut inside: Vec<Span> =
        spans.iter().filter(|span| lattice.rect.holds_center_of(span.rect)).copied().collect();
    scene
        .budget
        .spend(inside.iter().map(|span| span.work() + rules.vertical.len() as u64).sum())?;
    let lines = lines(&mut inside);
    let inner =
        between(&rules.vertical, lattice.rect.left + FRAME_WIDTH, lattice.rect.right - FRAME_WIDTH);
    // A title or a note may share the frame.
    let is_parted = |line: &Line| inner.iter().any(|rule| rule.covers(line.main.rect.center_y()));
    let is_title = |line: &Line| marker::starts_caption(scene.sheet, line);
    let is_row = |line: &Line| is_parted(line) || (line.spans.len() > 2 && !is_title(line));
    let (Some(first), Some(last)) = (lines.iter().position(is_row), lines.iter().rposition(is_row))
    else {
        return Ok(None);
    };
    let body: Vec<Span> = lines[first..=last].iter().flat_map(|line| line.spans).copied().collect();
    if is_chart(scene, lattice.rect, lines[first].size())? {
        return Ok(None);
    }
    let Some(grid) = Grid::new(scene, &body, &rules, true)? else { return Ok(None) };
    let least_density = if grid.is_ragged { MIN_RAGGED_DENSITY } else { MIN_DENSITY };
    let mut table = grid.into_table();
    table.is_framed = !lattice.is_shaded;
    let is_blank_form = !lattice.is_shaded
        && table.cells.len() > 1
        && table.width() >= MIN_BLANK_COLUMNS
        && table.cells[0].iter().all(|cell| !cell.is_empty());
    if (table.full_rows() < 2 && !is_blank_form)
        || table.density() < least_density
        || is_page_layout(scene, &table)
    {
        return Ok(None);
    }
    let area = Rect { top: table.rect.top, bottom: table.rect.bottom, ..lattice.rect };
    if goes_on_below(&table, lattice.rect, spans)
        || (lattice.is_shaded && is_part_of_larger(scene, &table, lattice.rect, spans))
    {
        return Ok(None);
    }
    spans.retain(|span| {
        !(lattice.rect.holds_center_of(span.rect) && area.holds_center_of(span.rect))
    });
    table.take_rows_below(scene, spans)?;
    Ok(Some(table))
}

/// Whether the rules only part columns of running text, or the boxes of a page's design.
pub(super) fn is_page_layout(scene: &Scene, table: &Table) -> bool {
    let is_tall = |cell: &Vec<Span>| {
        cell.len() > MAX_CELL_SPANS
            && Rect::around(cell.iter().map(|span| span.rect)).height()
                > MAX_CELL_HEIGHT * scene.frame.height()
    };
    table.cells.iter().flatten().any(is_tall)
}

/// Whether only the head of a table is boxed, and its rows follow without vertical rules.
fn goes_on_below(table: &Table, frame: Rect, spans: &[Span]) -> bool {
    let is_next = |span: &&Span| {
        (0.0..NEXT_ROW_REACH * span.size).contains(&(span.rect.center_y() - frame.bottom))
            && span.rect.overlap_x(frame) > 0.0
    };
    let next: Vec<&Span> = spans.iter().filter(is_next).collect();
    table.cells.len() <= MAX_HEAD_ROWS
        && next.len() >= 3.max(table.width().div_ceil(2))
        && share(next, |span| span.rect.width() < frame.width() / 2.0) == 1.0
}

/// Whether more rows stand above or below the shading, perhaps past a few labels. The whole is then
/// left to be found by its gaps.
fn is_part_of_larger(scene: &Scene, table: &Table, shaded: Rect, spans: &[Span]) -> bool {
    let is_near = |span: &&Span| {
        span.rect.overlap_x(shaded) > 0.0
            && span.rect.overlap_y(shaded) > -NEIGHBOUR_REACH * span.size
            && !shaded.holds_center_of(span.rect)
    };
    let mut near: Vec<Span> = spans.iter().filter(is_near).copied().collect();
    let near = lines(&mut near);
    let (above, below) = near.split_at(near.partition_point(|line| line.rect.top < shaded.top));
    let narrowest = |at| {
        let rects = table.column(at).map(|span| span.rect);
        rects.min_by(|one, other| one.width().total_cmp(&other.width())).unwrap_or_default()
    };
    let columns: Vec<Rect> = (0..table.width()).map(narrowest).collect();
    // Heads may be centred, and so clear of their figures.
    let may_be_heads = table.cells.len() <= MAX_HEAD_ROWS && !table.starts_with_data(scene);
    let is_row = |line: &Line| {
        let is_in_column =
            |span: &Span| columns.iter().any(|it| it.overlap_x(span.rect) > -span.size);
        2 * line.spans.len() > columns.len().max(2)
            && (may_be_heads || line.spans[1..].iter().all(is_in_column))
    };
    let leads_to_row = |lines: &mut dyn Iterator<Item = &Line>| {
        let mut last = table.rect;
        let mut close = lines.take_while(|line| {
            let gap = -line.rect.overlap_y(std::mem::replace(&mut last, line.rect));
            gap < MAX_ROW_GAP * line.size() && !marker::starts_caption(scene.sheet, line)
        });
        close.find(|line| line.spans.len() > 1).is_some_and(is_row)
    };
    leads_to_row(&mut above.iter().rev()) || leads_to_row(&mut below.iter())
}
