//! Tables that are drawn with a text box for each cell.

use super::{Frame, Shape};
use satchel_document::{Block, Cell, Role, Run, flatten};
use std::collections::HashSet;
use std::ops::Range;

const MIN_ROWS: usize = 3;
const MAX_CELL_BYTES: usize = 120;
/// Boxes are in one row if their middles are nearer than this share of the taller one's height.
const ROW_TOLERANCE: f64 = 0.5;
/// Boxes touch if the gap between them is below this share of their height.
const TOUCHING: f64 = 0.1;

/// A box with a short text: some blocks of one of the shapes, which may be a group.
struct Slot {
    frame: Frame,
    shape: usize,
    blocks: Range<usize>,
    has_figure: bool,
}

type Row = Vec<Slot>;

/// Puts a table in place of each set of boxes that line up both ways, however they are grouped.
/// Boxes with short texts are sorted into rows by their middles. Rows that line up form a grid, and
/// a grid that passes `is_table` takes its blocks away from their shapes.
pub fn with_tables(mut shapes: Vec<Shape>) -> Vec<Shape> {
    let mut grids: Vec<Vec<Row>> = Vec::new();
    for row in rows(&shapes) {
        match grids.last_mut() {
            Some(grid) if grid.last().is_some_and(|above| lines_up(above, &row)) => grid.push(row),
            _ => grids.push(vec![row]),
        }
    }
    let (mut tables, mut taken) = (Vec::new(), HashSet::new());
    for grid in grids.into_iter().filter(|grid| is_table(grid)) {
        let cell = |slot: &Slot| {
            Cell::new(flatten(shapes[slot.shape].blocks[slot.blocks.clone()].to_vec()))
        };
        let table = Block::Table(grid.iter().map(|row| row.iter().map(cell).collect()).collect());
        let slots = || grid.iter().flatten();
        tables.push(Shape::new(Frame::around(slots().map(|slot| slot.frame)), vec![table]));
        taken.extend(slots().flat_map(|slot| slot.blocks.clone().map(|block| (slot.shape, block))));
    }
    for (number, shape) in shapes.iter_mut().enumerate() {
        let (mut places, count) = (0.., shape.blocks.len());
        shape.blocks.retain(|_| places.next().is_some_and(|at| !taken.contains(&(number, at))));
        if shape.blocks.len() < count {
            *shape = Shape::new(
                shape.frame.filter(|_| !shape.blocks.is_empty()),
                std::mem::take(&mut shape.blocks),
            );
        }
    }
    shapes.extend(tables);
    shapes
}

fn slot(shapes: &[Shape], shape: usize, (frame, blocks): (Frame, Range<usize>)) -> Option<Slot> {
    let mut words = String::new();
    for block in &shapes[shape].blocks[blocks.clone()] {
        let Block::Paragraph(Role::Body, text) = block else { return None };
        if words.len() + text.as_str().len() > MAX_CELL_BYTES
            || text.runs().any(|(_, run)| matches!(run, Run::Image(_)))
        {
            return None;
        }
        words.push_str(text.as_str());
    }
    let has_figure =
        words.matches(char::is_numeric).count() > words.matches(char::is_alphabetic).count();
    (!words.is_empty()).then_some(Slot { frame, shape, blocks, has_figure })
}

fn rows(shapes: &[Shape]) -> Vec<Row> {
    let middle = |frame: Frame| frame.top + frame.height / 2.0;
    let slots_of =
        |at: usize| shapes[at].parts().into_iter().filter_map(move |part| slot(shapes, at, part));
    let mut slots: Row = (0..shapes.len()).flat_map(slots_of).collect();
    slots.sort_by(|a, b| middle(a.frame).total_cmp(&middle(b.frame)));
    let mut rows: Vec<Row> = Vec::new();
    for slot in slots {
        let is_beside = |first: Frame| {
            middle(slot.frame) - middle(first) < ROW_TOLERANCE * first.height.max(slot.frame.height)
        };
        match rows.last_mut() {
            Some(row) if is_beside(row[0].frame) => row.push(slot),
            _ => rows.push(vec![slot]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by(|a, b| a.frame.left.total_cmp(&b.frame.left)));
    rows
}

/// Whether each box lies under its own of the row above, and not far below it.
fn lines_up(above: &Row, row: &Row) -> bool {
    let is_under = |(a, b): (Frame, Frame)| {
        let shared = (a.left + a.width).min(b.left + b.width) - a.left.max(b.left);
        shared > a.width.min(b.width) / 2.0 && b.top - (a.top + a.height) < a.height + b.height
    };
    above.len() == row.len() && above.iter().zip(row).map(|(a, b)| (a.frame, b.frame)).all(is_under)
}

/// The boxes of a diagram line up too, but they neither touch nor hold a column of figures.
fn is_table(grid: &[Row]) -> bool {
    let has_figures =
        || (1..grid[0].len()).any(|column| grid[1..].iter().all(|row| row[column].has_figure));
    let touches = |row: &Row| {
        row.windows(2)
            .map(|pair| (pair[0].frame, pair[1].frame))
            .all(|(a, b)| (b.left - a.left - a.width).abs() < TOUCHING * a.height)
    };
    grid.len() >= MIN_ROWS && grid[0].len() >= 2 && (has_figures() || grid.iter().all(touches))
}
