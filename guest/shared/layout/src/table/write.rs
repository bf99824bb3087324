//! Turns the spans of a table's cells into text, under a header row.

use super::{NEARLY_ALL, Table};
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Line, Span, lines, script};
use satchel_document::{Cell, Row, Style, Text};

impl Table {
    /// The rows as text. If the first is data like the others, an empty head comes before it.
    pub fn write(&mut self, scene: &Scene) -> Vec<Row> {
        self.attach_signs(scene);
        let lacks_head = self.is_headless || (!self.is_head_bold(scene) && self.lacks_head(scene));
        self.rows_under(scene, lacks_head.then(|| vec![Cell::default(); self.width()]))
    }

    /// The rows as text under this `head`. Without one, the first row is the header.
    pub(super) fn rows_under(&mut self, scene: &Scene, head: Option<Row>) -> Vec<Row> {
        let widest = |at| self.column(at).map(|span| span.rect.width()).fold(0.0, f32::max);
        let widths: Vec<f32> = (0..self.width()).map(widest).collect();
        let is_typed = self.spans().all(|span| scene.sheet.is_mostly(&[*span], Style::CODE));
        let mut rows = Vec::from_iter(head);
        for row in &mut self.cells {
            let muted = Style::PLAIN.with(Style::BOLD, rows.is_empty()).with(Style::CODE, is_typed);
            // A header is broken to fit the figures under it, so its line breaks are never kept.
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
            if signs.peek().is_some() && signs.all(|span| scene.sheet.is_currency_sign(span)) {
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
            let word = scene.sheet.first_word_width(line.first());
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
            let above_spans = above.map_or(&[][..], |above| above.spans);
            scene.write_wrapped(above_spans, line.spans, muted, &mut text);
        }
        above = Some(line);
    }
    text
}
