//! Tables. Three finders say which spans may be one (by tags, by rules, by alignment), and
//! [`Grid`] works out its columns and rows from whatever rules and gaps there are.
//!
//! The first column of a table, which names its rows, is called its stub. The columns after it hold
//! its values, and the rows above those are its head.

mod channels;
pub(crate) mod chart;
mod columns;
mod continued;
mod drawings;
mod grid;
mod heads;
mod joined;
pub(crate) mod lattice;
mod rows;
pub(crate) mod ruled;
pub(crate) mod tagged;
pub(crate) mod unruled;
mod write;

pub(crate) use continued::OpenTable;

use crate::geometry::Rect;
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::Span;
use drawings::is_chart;
use grid::Grid;
use satchel_document::Style;
use std::ops::Range;

/// The share of a text that is in a style if all but a sign or a note's mark is.
const NEARLY_ALL: f32 = 0.9;
/// A number in this range may be a year that heads a column, and so is no sure sign of data.
const YEARS: Range<u16> = 1900..2100;
/// Ten times the cells of a poster in small print.
const MAX_CELLS: usize = 200_000;

/// The text of a larger table is read as lines. Empty cells cost a file nothing, but take memory
/// here.
fn is_plausible_size(rows: usize, columns: usize) -> bool {
    rows.saturating_mul(columns) <= MAX_CELLS
}

/// Rows of cells, each with its spans. All rows are equally long.
pub(crate) struct Table {
    pub rect: Rect,
    cells: Vec<Vec<Vec<Span>>>,
    /// Whether its first row is known to be data.
    is_headless: bool,
    /// Whether it was found by the rules around and between its columns.
    is_framed: bool,
}

impl Table {
    /// A table without the rows and columns that are empty.
    fn new(mut cells: Vec<Vec<Vec<Span>>>) -> Self {
        cells.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width = cells.first().map_or(0, Vec::len);
        let is_used: Vec<bool> =
            (0..width).map(|at| cells.iter().any(|row| !row[at].is_empty())).collect();
        for row in &mut cells {
            let mut is_used = is_used.iter();
            row.retain(|_| is_used.next() == Some(&true));
        }
        let rect = Rect::around(cells.iter().flatten().flatten().map(|span| span.rect));
        Self { rect, cells, is_headless: false, is_framed: false }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.cells.iter().flatten().flatten()
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = &Span>> {
        self.cells.iter().map(|row| row.iter().flatten())
    }

    fn width(&self) -> usize {
        self.cells.first().map_or(0, Vec::len)
    }

    /// The spans of a column, from the top.
    fn column(&self, at: usize) -> impl Iterator<Item = &Span> {
        self.cells.iter().flat_map(move |row| &row[at])
    }

    /// How many rows have more than one cell with text.
    fn full_rows(&self) -> usize {
        self.cells.iter().filter(|row| is_full_row(row)).count()
    }

    fn is_head_bold(&self, scene: &Scene) -> bool {
        let first: Vec<Span> = self.cells.iter().take(1).flatten().flatten().copied().collect();
        scene.sheet.share_in(&first, Style::BOLD) > NEARLY_ALL
    }

    /// The share of the cells that have text.
    fn density(&self) -> f32 {
        share(self.cells.iter().flatten(), |cell| !cell.is_empty())
    }
}

/// Whether a row has more than one cell with text.
fn is_full_row(row: &[Vec<Span>]) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1
}

/// Whether a span is a figure other than a year, and so data and no header.
fn is_value(scene: &Scene, span: &Span) -> bool {
    let is_year = || scene.sheet.plain(&[*span]).parse().is_ok_and(|year| YEARS.contains(&year));
    scene.sheet.is_figure(span) && !is_year()
}
