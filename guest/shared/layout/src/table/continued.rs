//! A table that runs over a page break. The part on the next page is given the same columns, even
//! those that are empty there, and the header again.

use super::{Table, is_value};
use crate::Page;
use crate::geometry::Rect;
use crate::scene::Scene;
use crate::text::{Line, Span, lines};
use satchel_document::{Cell, Row};
use satchel_io::Result;

/// A table as it was at the end of a page.
pub(crate) struct OpenTable {
    page: u32,
    columns: Vec<Column>,
    head: Row,
    is_head_bold: bool,
}

struct Column {
    /// The extent of its text.
    rect: Rect,
    has_figures: bool,
}

impl OpenTable {
    /// `head` is the first of the rows that the table was written as.
    pub fn new(scene: &Scene, table: &Table, head: Row) -> Self {
        let column = |at: usize| {
            let body = || table.cells.iter().skip(1).flat_map(move |row| &row[at]);
            // A head may span several columns, so it counts only for one that is empty below it.
            let head_rows = usize::from(body().next().is_none());
            let all = table.cells.iter().take(head_rows).flat_map(|row| &row[at]).chain(body());
            Column {
                rect: Rect::around(all.map(|span| span.rect)),
                has_figures: body().any(|span| is_value(scene, span)),
            }
        };
        let columns = (0..table.width()).map(column).collect();
        let mut open = Self {
            page: scene.page.number,
            columns,
            head,
            is_head_bold: table.is_head_bold(scene),
        };
        // If the first row is data, repeating it on the next page would count it twice.
        if !open.is_head_bold && table.cells.first().is_some_and(|row| open.has_values(scene, row))
        {
            open.head.fill_with(Cell::default);
        }
        open
    }

    pub fn is_before(&self, page: &Page) -> bool {
        self.page.wrapping_add(1) == page.number
    }

    /// The rows of a table that carries this one on, under its head; none if it is another table.
    pub fn carry_on(&mut self, scene: &Scene, table: &mut Table) -> Option<Vec<Row>> {
        // Left and right pages may have different margins.
        let shift = self.columns.first()?.rect.left - table.rect.left;
        let cells = [0.0, shift].into_iter().find_map(|shift| {
            table.rows().map(|row| self.row(row, shift)).collect::<Option<Vec<_>>>()
        })?;
        let is_body = self.has_values(scene, cells.first()?)
            || (self.is_head_bold
                && !table.is_head_bold(scene)
                && table.width() == self.columns.len());
        if !is_body {
            return None;
        }
        table.cells = cells;
        self.page = scene.page.number;
        Some(table.rows_under(scene, Some(self.head.clone())))
    }

    /// The table that the first of these lines make, if they are too few to be found as one.
    pub fn last_rows(&self, scene: &Scene, lines: &[Line]) -> Option<(usize, Table)> {
        const TOO_FEW: usize = 2;
        let is_row = |line: &&Line| {
            line.spans.len() > 1 && line.spans.iter().any(|span| is_value(scene, span))
        };
        let rows = lines.iter().take(TOO_FEW + 1).take_while(is_row);
        let cells: Vec<_> = rows.map_while(|line| self.row(line.spans.iter(), 0.0)).collect();
        let goes_on = lines.get(cells.len()).is_some_and(|next| next.spans.len() > 1);
        ((1..=TOO_FEW).contains(&cells.len()) && !goes_on).then(|| (cells.len(), Table::new(cells)))
    }

    fn has_values(&self, scene: &Scene, row: &[Vec<Span>]) -> bool {
        let mut figures = row.iter().zip(&self.columns).filter(|(_, column)| column.has_figures);
        figures.any(|(cell, _)| cell.iter().any(|span| is_value(scene, span)))
    }

    /// The spans in this table's columns, once moved right by `shift`. None if a span lies under no
    /// column, or across two.
    fn row<'a>(&self, spans: impl Iterator<Item = &'a Span>, shift: f32) -> Option<Vec<Vec<Span>>> {
        let mut cells = vec![Vec::new(); self.columns.len()];
        for span in spans {
            let rect =
                Rect { left: span.rect.left + shift, right: span.rect.right + shift, ..span.rect };
            let mut under =
                self.columns.iter().enumerate().filter(|(_, it)| it.rect.overlap_x(rect) > 0.0);
            // Where a long label has crossed a column, the nearer edges tell which is meant.
            let distance = |column: Rect| {
                (column.left - rect.left).abs().min((column.right - rect.right).abs())
            };
            let (first, second) = (under.next()?, under.next());
            let nearest =
                second.filter(|it| distance(it.1.rect) < distance(first.1.rect)).unwrap_or(first);
            if under.next().is_some() || (second.is_some() && distance(nearest.1.rect) > span.size)
            {
                return None;
            }
            cells[nearest.0].push(*span);
        }
        Some(cells)
    }
}

impl Table {
    /// Takes the rows out of `spans` that follow the last one closely and keep to its figures, as
    /// a total does that stands outside the rules.
    pub(super) fn take_rows_below(&mut self, scene: &Scene, spans: &mut Vec<Span>) -> Result<()> {
        /// A subtotal, taxes, a discount and the sum.
        const MAX_ROWS: usize = 5;
        /// In ems: from the last row to the middle of the next.
        const REACH: f32 = 1.7;
        let open = OpenTable::new(scene, self, Row::new());
        for _ in 0..MAX_ROWS {
            scene.budget.spend(spans.len() as u64)?;
            let rect = self.rect;
            let is_next = |span: &Span| {
                span.rect.overlap_x(rect) > 0.0
                    && (0.0..REACH * span.size).contains(&(span.rect.center_y() - rect.bottom))
            };
            let mut next: Vec<Span> = spans.iter().copied().filter(is_next).collect();
            let [line] = lines(&mut next)[..] else { break };
            // A label with one figure must be indented, as a total's is.
            let is_indented = line.rect.left > rect.center_x() - rect.width() / 4.0;
            let has_cells = line.spans.len() > 2 || (line.spans.len() == 2 && is_indented);
            let are_values = has_cells && line.spans[1..].iter().all(|span| is_value(scene, span));
            let Some(row) = open
                .row(line.spans.iter(), 0.0)
                .filter(|row| are_values && row.iter().all(|cell| cell.len() < 2))
            else {
                break;
            };
            spans.retain(|span| !is_next(span));
            self.cells.push(row);
            self.rect = rect.union(line.rect);
        }
        Ok(())
    }
}
