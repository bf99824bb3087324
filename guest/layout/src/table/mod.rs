//! Tables. Three finders say which spans may be one (by tags, by rules, by alignment), and
//! [`Grid`] works out its columns and rows from whatever rules and gaps there are.

mod columns;
mod grid;
mod rows;
pub(crate) mod ruled;
pub(crate) mod tagged;
pub(crate) mod unruled;

use crate::geometry::{Rect, share};
use crate::scene::Scene;
use crate::text::{Span, lines};
use grid::Grid;
use satchel_io::Result;
use satchel_markdown::{Style, Text};

/// Rows of cells, each with its spans. All rows are equally long.
pub(crate) struct Table {
    pub rect: Rect,
    cells: Vec<Vec<Vec<Span>>>,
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
        Self { rect: Rect::around(cells.iter().flatten().flatten().map(|span| span.rect)), cells }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.cells.iter().flatten().flatten()
    }

    fn width(&self) -> usize {
        self.cells.first().map_or(0, Vec::len)
    }

    /// How many rows have more than one cell with text.
    fn full_rows(&self) -> usize {
        self.cells
            .iter()
            .filter(|row| row.iter().filter(|cell| !cell.is_empty()).count() > 1)
            .count()
    }

    /// The share of the cells that have text.
    fn density(&self) -> f32 {
        share(self.cells.iter().flatten(), |cell| !cell.is_empty())
    }

    pub fn into_text(mut self, scene: &Scene) -> Vec<Vec<Text>> {
        let row_text = |(index, row): (usize, &mut Vec<Vec<Span>>)| {
            let muted = Style::PLAIN.with(Style::BOLD, index == 0);
            row.iter_mut().map(|cell| cell_text(scene, cell, muted)).collect()
        };
        self.cells.iter_mut().enumerate().map(row_text).collect()
    }
}

fn cell_text(scene: &Scene, spans: &mut [Span], muted: Style) -> Text {
    let mut text = Text::new();
    let mut above = None;
    for line in lines(spans) {
        let is_apart = above.replace(line).is_some_and(|above| {
            line.rect.top - above.rect.bottom > line.size()
                || (scene.sheet.is_figure(above.main) && scene.sheet.is_figure(line.main))
                || scene
                    .sheet
                    .chars(line.first())
                    .next()
                    .is_some_and(crate::text::script::is_bullet)
        });
        if is_apart {
            text.push("\n", Style::PLAIN);
            scene.write_line(line.spans, muted, &mut text);
        } else {
            scene.write_wrapped(line.spans, muted, &mut text);
        }
    }
    text
}

/// Whether curves or slopes run through an area, as they do through a chart.
fn is_chart(scene: &Scene, area: Rect, em: f32) -> Result<bool> {
    scene.budget.spend(scene.drawings.len() as u64)?;
    let is_figure = |drawing: &&Rect| {
        area.holds_center_of(**drawing)
            && drawing.width().min(drawing.height()) > 0.3 * em
            && drawing.width().max(drawing.height()) > 3.0 * em
            // Not a box with round corners around the table or one of its rows.
            && drawing.width() < 0.97 * area.width()
    };
    let covered: f32 =
        scene.drawings.iter().filter(is_figure).map(|at| at.width() * at.height()).sum();
    Ok(covered > 0.08 * area.width() * area.height())
}
