//! Tables. Three finders say which spans may be one (by tags, by rules, by alignment), and
//! [`Grid`] works out its columns and rows from whatever rules and gaps there are.

pub(crate) mod chart;
mod columns;
mod continued;
mod grid;
mod heads;
mod joined;
mod rows;
pub(crate) mod ruled;
pub(crate) mod tagged;
pub(crate) mod unruled;

pub(crate) use continued::OpenTable;

use crate::geometry::{Rect, share};
use crate::scene::Scene;
use crate::text::{Line, Span, lines, script};
use continued::is_value;
use grid::Grid;
use satchel_document::{Cell, Row, Style, Text};
use satchel_io::Result;

/// The share of a text that is in a style if all but a sign or a note's mark is.
const NEARLY_ALL: f32 = 0.9;
/// In ems: a thinner drawing is a rule.
const MIN_FIGURE_BREADTH: f32 = 0.3;
/// In ems: a shorter one is an icon.
const MIN_FIGURE_LENGTH: f32 = 3.0;
/// A drawing with this share of a table's width is a frame around it.
const FULL_WIDTH: f32 = 0.97;
/// Drawings that cover this share of an area make it a chart.
const CHART_COVER: f32 = 0.08;

/// Whether a table of this size can be meant: a poster in small print has a tenth as many cells.
/// The text of a larger one is read as lines, since empty cells take memory and no glyphs.
fn is_within_reason(rows: usize, columns: usize) -> bool {
    rows.saturating_mul(columns) <= 200_000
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

    /// The rows as text. If the first is data like the others, an empty head comes before it.
    pub fn write(&mut self, scene: &Scene) -> Vec<Row> {
        self.attach_signs(scene);
        let lacks_head = self.is_headless || (!self.is_head_bold(scene) && self.lacks_head(scene));
        self.rows_under(scene, lacks_head.then(|| vec![Cell::default(); self.width()]))
    }

    /// Without a `head`, the first row is that.
    fn rows_under(&mut self, scene: &Scene, head: Option<Row>) -> Vec<Row> {
        let widths: Vec<f32> = (0..self.width())
            .map(|at| {
                self.cells
                    .iter()
                    .flat_map(|row| &row[at])
                    .map(|span| span.rect.width())
                    .fold(0.0, f32::max)
            })
            .collect();
        let is_typed = self.spans().all(|span| scene.sheet.share_in(&[*span], Style::CODE) > 0.5);
        let mut rows = Vec::from_iter(head);
        for row in &mut self.cells {
            let muted = Style::PLAIN.with(Style::BOLD, rows.is_empty()).with(Style::CODE, is_typed);
            // Heads are broken to fit their columns' figures, whatever room there seems to be.
            let room = |width: &f32| if rows.is_empty() { 0.0 } else { *width };
            let cells = row
                .iter_mut()
                .zip(&widths)
                .map(|(cell, width)| cell_text(scene, cell, muted, room(width)));
            rows.push(cells.map(Cell::new).collect());
        }
        rows
    }

    /// Joins a column that holds only currency signs to the figures behind it.
    fn attach_signs(&mut self, scene: &Scene) {
        for column in (1..self.width()).rev() {
            let mut signs = self.cells.iter().skip(1).flat_map(|row| &row[column - 1]).peekable();
            if signs.peek().is_some() && signs.all(|span| scene.sheet.is_sign(span)) {
                for row in &mut self.cells {
                    let figures = row.remove(column);
                    row[column - 1].extend(figures);
                }
            }
        }
    }

    /// Whether the first row is a label with its value, a term with its meaning, or has amounts.
    fn lacks_head(&self, scene: &Scene) -> bool {
        let sheet = scene.sheet;
        let Some([stub, values @ ..]) = self.cells.first().map(Vec::as_slice) else { return false };
        let ends =
            |cell: &[Span], end| cell.last().is_some_and(|span| sheet.last_char(span) == Some(end));

        let is_term = |meaning: &[Span]| {
            let is_marked = |cell| sheet.share_in(cell, Style::BOLD | Style::CODE) > NEARLY_ALL;
            ends(meaning, '.') || (is_marked(stub) && !is_marked(meaning))
        };
        !stub.is_empty()
            && (ends(stub, ':')
                || share(values.iter().flatten(), |span| sheet.is_amount(span)) >= 0.5
                || matches!(values, [meaning] if is_term(meaning)))
    }
}

/// The lines of a cell, wrapped unless the next word would have fitted in the `room`.
fn cell_text(scene: &Scene, spans: &mut [Span], muted: Style, room: f32) -> Text {
    let mut text = Text::new();
    let mut above: Option<Line> = None;
    for line in lines(spans) {
        let is_apart = above.is_some_and(|above| {
            let word =
                scene.sheet.words(line.first()).first().map_or(0.0, |word| word.right - word.left);
            let is_short = above.rect.width() + word + 2.0 * line.size() < room
                && scene.sheet.first_char(line.first()).is_some_and(char::is_uppercase);
            is_short
                || line.rect.top - above.rect.bottom > line.size()
                || (scene.sheet.is_figure(above.main) && scene.sheet.is_figure(line.main))
                || scene.sheet.first_char(line.first()).is_some_and(script::is_bullet)
        });
        if is_apart {
            text.push("\n", Style::PLAIN);
            scene.write_line(line.spans, muted, &mut text);
        } else {
            scene.write_wrapped(
                above.map_or(&[], |above| above.spans),
                line.spans,
                muted,
                &mut text,
            );
        }
        above = Some(line);
    }
    text
}

/// Whether curves or slopes run through an area, as they do through a chart.
fn is_chart(scene: &Scene, area: Rect, em: f32) -> Result<bool> {
    scene.budget.spend(scene.drawings.len() as u64)?;
    let is_figure = |drawing: &&Rect| {
        area.holds_center_of(**drawing)
            && drawing.width().min(drawing.height()) > MIN_FIGURE_BREADTH * em
            && drawing.width().max(drawing.height()) > MIN_FIGURE_LENGTH * em
            // Not a box with round corners around the table or one of its rows.
            && drawing.width() < FULL_WIDTH * area.width()
    };
    let covered: f32 =
        scene.drawings.iter().filter(is_figure).map(|at| at.width() * at.height()).sum();
    Ok(covered > CHART_COVER * area.width() * area.height())
}
