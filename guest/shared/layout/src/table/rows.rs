//! Which lines of a table make up one row.
//!
//! Rules part the lines into bands. Where rows are ruled, a band is a row unless it holds a stack of
//! figures. Elsewhere a line starts a row unless its pitch, the order of drawing or its first words
//! show that it carries on the cells above it.

use super::Table;
use super::grid::{Entry, Grid, GridLine};
use crate::statistics::{quantile, share};
use crate::text::Span;
use satchel_document::Style;
use std::ops::Range;

/// How far up a row is looked at for the cell that a line may carry on.
const MAX_CELL_LINES: usize = 8;
/// Without a frame, a rule over a smaller share of the columns is only under a sum.
const ROW_RULE: f32 = 0.4;
/// In ems: lines that are further apart are in different rows.
const MAX_CELL_PITCH: f32 = 1.6;
/// In ems: lines that are nearer overlap, and so are in one row.
const INTERLEAVED: f32 = 0.8;
/// A pitch of less than this share of that between rows is within a cell.
const TIGHT: f32 = 0.8;
/// A cell with no rule under it takes text from so many rows, or from more if that carries on its
/// sentence.
const MAX_SPANNED_ROWS: usize = 3;
/// If rules are further apart on average, they mark sections and not rows.
const MAX_LINES_PER_ROW: usize = 4;

pub(super) type Row = Vec<Vec<Span>>;

impl Grid<'_> {
    pub fn into_table(mut self) -> Table {
        let head = self.head_lines();
        self.widen_heads(head);
        let mut rows = self.head_rows(head);
        let heads = rows.len();
        rows.extend(self.body_rows(head));
        super::heads::join_stray_heads(&mut rows, heads);
        Table { is_framed: self.is_framed, ..Table::new(rows) }
    }

    pub(super) fn empty_row(&self) -> Row {
        vec![Vec::new(); self.columns.len()]
    }

    /// The share of the columns over which a rule runs just above a line.
    pub(super) fn ruled_share(&self, line: usize) -> f32 {
        share(0..self.columns.len(), |column| self.is_ruled_above(line, column))
    }

    fn body_rows(&self, head: usize) -> Vec<Row> {
        let bands = self.bands(head..self.lines.len());
        let lines = self.lines.len() - head;
        let is_row_ruled = if self.is_framed {
            bands.len() > 1 || ((head == 0 || lines < 4) && !self.are_records(head))
        } else {
            bands.len() > 2 && lines <= MAX_LINES_PER_ROW * bands.len()
        };
        let pitches = self.lines[head..].windows(2).map(|pair| pair[1].baseline - pair[0].baseline);
        // The larger distances between baselines are those from row to row.
        let row_pitch = quantile(pitches, 0.8).unwrap_or(0.0);
        let mut rows: Vec<Row> = Vec::new();
        // For each column, the row of a cell that no rule has closed yet.
        let mut open: Vec<Option<usize>> = vec![None; self.columns.len()];
        let has_cells: Vec<bool> = (0..open.len())
            .map(|column| {
                self.is_framed
                    && bands.iter().skip(1).any(|band| self.is_ruled_above(band.start, column))
            })
            .collect();
        for band in bands {
            let is_one_row = is_row_ruled && !self.is_stack(&self.lines[band.clone()]);
            for (column, open) in open.iter_mut().enumerate() {
                let is_spanned = is_one_row
                    && has_cells[column]
                    && !self.is_ruled_above(band.start, column)
                    && !self.lines[band.start].in_column(column).is_some_and(|it| it.is_outside);
                *open = open.filter(|_| is_spanned).or(is_one_row.then_some(rows.len()));
            }
            let mut start = band.start;
            for index in band.clone() {
                if index == band.start || !(is_one_row || self.continues(start..index, row_pitch)) {
                    rows.push(self.empty_row());
                    start = index;
                }
                for entry in &self.lines[index].entries {
                    let is_free = |row: &usize| {
                        let cell = &rows[*row][entry.first];
                        cell.last().is_none_or(|last| {
                            !entry.is_figure
                                && !last.has_leader
                                && (rows.len() - row <= MAX_SPANNED_ROWS
                                    || self.scene.sheet.starts_lowercase(&entry.span))
                        })
                    };
                    let row = open[entry.first].filter(is_free).unwrap_or(rows.len() - 1);
                    rows[row][entry.first].push(entry.span);
                }
            }
        }
        rows
    }

    /// Whether the lines from `start` on were drawn one after the other, and each starts a row.
    fn are_records(&self, start: usize) -> bool {
        let lines = &self.lines[start..];
        let is_record = |line: &GridLine| {
            line.stub().is_some()
                && line.entries.len() > 1
                && !line.entries.iter().any(|entry| self.scene.sheet.starts_lowercase(&entry.span))
        };
        lines.len() > 1
            && lines.iter().all(is_record)
            && lines.windows(2).all(|pair| !pair[1].is_drawn_within(&pair[0]))
    }

    /// Whether the table was drawn row by row, and not column by column.
    fn is_drawn_by_rows(&self) -> bool {
        let mut full = self.lines.iter().filter(|line| line.entries.len() > 1);
        full.nth(1).zip(full.next_back()).is_some_and(|(first, last)| !last.is_drawn_within(first))
    }

    /// The runs of lines that no rule parts.
    fn bands(&self, lines: Range<usize>) -> Vec<Range<usize>> {
        let least = if self.is_framed { 0.0 } else { ROW_RULE };
        let mut bands: Vec<Range<usize>> = Vec::new();
        for index in lines {
            match bands.last_mut().filter(|_| self.ruled_share(index) <= least) {
                Some(band) => band.end = index + 1,
                None => bands.push(index..index + 1),
            }
        }
        bands
    }

    /// Whether the lines between two rules are several rows of figures.
    fn is_stack(&self, lines: &[GridLine]) -> bool {
        let mut counts = vec![0; self.columns.len()];
        let is_aside = |entry: &Entry| self.scene.sheet.first_char(&entry.span) == Some('(');
        for line in lines.iter().filter(|line| line.entries.len() > 1) {
            line.values()
                .filter(|entry| entry.is_figure && !is_aside(entry))
                .for_each(|entry| counts[entry.first] += 1);
        }
        let is_record = |line: &&GridLine| {
            line.stub().is_some_and(|stub| {
                !self.scene.sheet.starts_lowercase(&stub.span) && !is_aside(stub)
            }) && line.values().filter(|entry| entry.is_figure).count() > 1
        };
        if lines.iter().filter(|line| self.has_label(line)).count() > 1
            || lines.iter().filter(is_record).count() > 1
        {
            return true;
        }
        let stacked = counts.iter().filter(|count| **count > 1).count();
        stacked > 0 && 2 * stacked >= counts.iter().filter(|count| **count > 0).count()
    }

    /// Whether the line after `row` carries on that row's cells.
    fn continues(&self, row: Range<usize>, row_pitch: f32) -> bool {
        let (line, above) = (&self.lines[row.end], &self.lines[row.end - 1]);
        let row = &self.lines[row.start.max(row.end.saturating_sub(MAX_CELL_LINES))..row.end];
        let over = |entry: &Entry| row.iter().rev().find_map(|line| line.in_column(entry.first));
        let pitch = line.baseline - above.baseline;
        let is_figure_under_figure =
            |entry: &Entry| entry.is_figure && over(entry).is_some_and(|other| other.is_figure);
        if pitch > MAX_CELL_PITCH * line.size || line.entries.iter().any(is_figure_under_figure) {
            return false;
        }
        // Cells that are centred in their row interleave their lines.
        if pitch < INTERLEAVED * line.size {
            return true;
        }
        // A cell is drawn whole before the next one.
        if row.iter().any(|above| line.is_drawn_within(above)) && self.is_drawn_by_rows() {
            return true;
        }
        let is_tight = pitch < TIGHT * row_pitch;
        let has_values = row.iter().any(|line| line.values().next().is_some());
        let Some(stub) = line.stub() else {
            return is_tight
                || !has_values
                || line.entries.iter().all(|entry| !entry.is_figure && over(entry).is_some());
        };
        let Some(start) = over(stub) else { return is_tight };
        let sheet = self.scene.sheet;
        let is_bold = |entry: &Entry| sheet.is_mostly(&[entry.span], Style::BOLD);
        let runs_on = |entry: &Entry| self.runs_on(row, entry);
        if is_bold(stub) != is_bold(start) || sheet.last_char(&start.span) == Some(':') {
            false
        } else if !has_values {
            runs_on(stub) || (self.is_full(start, stub) && start.last == 0)
        } else if line.entries.len() == 1 {
            let hangs =
                self.is_full(start, stub) && stub.span.rect.left > start.span.rect.left + 1.0;
            runs_on(stub) || is_tight || hangs
        } else {
            let is_text = !line.values().any(|entry| entry.is_figure);
            is_text
                && (line.entries.iter().all(runs_on) || (is_tight && line.values().any(runs_on)))
        }
    }

    /// Whether an entry reads as the rest of the text above it in `row`.
    fn runs_on(&self, row: &[GridLine], entry: &Entry) -> bool {
        let sheet = self.scene.sheet;
        let mut cell = row.iter().filter_map(|line| line.in_column(entry.first));
        let Some(first) = cell.next() else { return false };
        let last = cell.next_back().unwrap_or(first);
        sheet.last_char(&last.span).is_some_and(|c| "-,/&".contains(c))
            || (sheet.starts_lowercase(&entry.span) && !sheet.starts_lowercase(&first.span))
            || (sheet.first_char(&entry.span) == Some('(') && self.is_full(last, entry))
    }

    /// Whether the first word of `next` would not have fitted behind `entry` in its column.
    fn is_full(&self, entry: &Entry, next: &Entry) -> bool {
        let word = self.scene.sheet.first_word_width(&next.span);
        let column = self.columns[entry.first];
        self.scene.sheet.words(&entry.span).len() > 1 && entry.span.rect.right + word > column.right
    }
}
