//! The heads of a table's columns.

use super::YEARS;
use super::grid::{Entry, Grid, GridLine};
use super::rows::Row;
use crate::geometry::Rect;
use crate::statistics::share;
use satchel_document::Style;

/// The most lines that the heads take.
pub(super) const MAX_HEAD_LINES: usize = 8;

impl Grid<'_> {
    /// Whether a line has figures that are data, and not the years that head their columns.
    fn has_data(&self, line: &GridLine) -> bool {
        let is_year = |entry: &Entry| {
            let mut chars = self.scene.sheet.chars(&entry.span);
            let start: String = chars.by_ref().take(4).filter(char::is_ascii_digit).collect();
            start.parse().is_ok_and(|year| YEARS.contains(&year))
        };
        line.entries.len() > 1
            && share(line.values(), |entry| entry.is_figure && !is_year(entry)) >= 0.5
    }

    /// Whether a line starts with a label and its colon.
    pub(super) fn has_label(&self, line: &GridLine) -> bool {
        line.entries.len() > 1 && self.scene.sheet.last_char(&line.entries[0].span) == Some(':')
    }

    /// How many lines the heads of the columns take. 0 leaves them to be read like other rows.
    ///
    /// The head ends at the first rule across all columns, unless data comes before that, and
    /// otherwise at the first line of data. It is rejected if its own lines look like rows of data.
    pub(super) fn head_lines(&self) -> usize {
        let reach = MAX_HEAD_LINES.min(self.lines.len().saturating_sub(1));
        let first_data = (0..self.lines.len()).find(|line| self.starts_body(*line));
        let is_closed = |line: &usize| {
            self.ruled_share(*line) == 1.0
                && self.lines[..*line].iter().any(|line| line.entries.len() > 1)
        };
        // Columns may be headed by their numbers.
        let is_numbering = |line: usize| {
            self.has_data(&self.lines[line])
                && !self.lines[line].values().any(|entry| self.scene.sheet.is_amount(&entry.span))
        };
        let (head, max_records) = match ((1..=reach).find(is_closed), first_data) {
            (Some(rule), data)
                if data.is_none_or(|data| {
                    rule <= data || (rule == data + 1 && is_numbering(data))
                }) =>
            {
                (rule, 2)
            }
            (_, Some(data)) if data <= reach => {
                let has_values = |line: &GridLine| line.values().next().is_some();
                (self.lines[..data].iter().rposition(has_values).map_or(0, |last| last + 1), 1)
            }
            _ => return 0,
        };
        // The label of the first section may stand right under the heads.
        let is_section = |index: &usize| {
            let line = &self.lines[*index];
            let ends_in_colon = |stub: &Entry| self.scene.sheet.last_char(&stub.span) == Some(':');
            line.values().next().is_none()
                && (!line.rules_above.is_empty() || line.stub().is_some_and(ends_in_colon))
                && !(self.is_framed && line.rules_above.is_empty())
        };
        let has_no_values = |index: &usize| self.lines[*index].values().next().is_none();
        let last_lines = (1..head).rev().take_while(has_no_values);
        let head = last_lines.filter(is_section).last().unwrap_or(head);
        let lines = &self.lines[..head];
        let records = lines.iter().filter(|line| self.is_record(line)).count();
        let labels = lines.iter().filter(|line| self.has_label(line)).count();
        if labels > 1 || (records > max_records && !self.is_framed) { 0 } else { head }
    }

    /// Whether a line has figures, or is the first plain record under bold heads.
    fn starts_body(&self, index: usize) -> bool {
        let line = &self.lines[index];
        let is_under_bold = || {
            (1..MAX_HEAD_LINES).contains(&index)
                && self.lines[..index]
                    .iter()
                    .all(|line| line.stub().is_some() && self.is_bold(line))
        };
        (line.stub().is_some() && self.has_data(line)) || (self.is_record(line) && is_under_bold())
    }

    /// Whether a line could be a row of its own: plain, with a name and more behind it.
    fn is_record(&self, line: &GridLine) -> bool {
        let starts_name = |stub: &Entry| {
            self.scene.sheet.first_char(&stub.span).is_some_and(|c| !c.is_lowercase() && c != '(')
        };
        line.entries.len() > 1 && line.stub().is_some_and(starts_name) && !self.is_bold(line)
    }

    fn is_bold(&self, line: &GridLine) -> bool {
        line.entries.iter().all(|entry| self.scene.sheet.is_mostly(&[entry.span], Style::BOLD))
    }

    /// Stretches each head over the columns that the rule under it groups.
    pub(super) fn widen_heads(&mut self, head: usize) {
        for index in 1..head {
            self.share_out_columns(index - 1);
            let (above, below) = self.lines.split_at_mut(index);
            for rule in &below[0].rules_above {
                let is_grouped = |column: &Rect| rule.covers(column.center_x());
                let first = self.columns.iter().position(is_grouped);
                let range = first.zip(self.columns.iter().rposition(is_grouped));
                let entries = above[index - 1].entries.iter_mut();
                let mut heads = entries.filter(|entry| rule.covers(entry.span.rect.center_x()));
                if let (Some(entry), None, Some(range)) = (heads.next(), heads.next(), range)
                    && !self.is_framed
                    && range.0 > 0
                {
                    (entry.first, entry.last) = range;
                }
            }
        }
    }

    /// Where the heads of a line are centred over equal groups of the columns, gives each its group.
    fn share_out_columns(&mut self, line: usize) {
        let mut heads: Vec<&mut Entry> =
            self.lines[line].entries.iter_mut().filter(|it| it.first > 0).collect();
        let values = self.columns.len() - 1;
        if heads.len() < 2 || values < 2 * heads.len() || !values.is_multiple_of(heads.len()) {
            return;
        }
        let size = values / heads.len();
        let group = |at: usize| (1 + at * size, (at + 1) * size);
        let is_centred = |(at, head): (usize, &&mut Entry)| {
            let (first, last) = group(at);
            let rect = self.columns[first].union(self.columns[last]);
            (rect.center_x() - head.span.rect.center_x()).abs()
                < rect.width() / (2 * size + 1) as f32
        };
        if heads.iter().enumerate().all(is_centred) {
            heads.iter_mut().enumerate().for_each(|(at, head)| (head.first, head.last) = group(at));
        }
    }

    /// Heads stack up in each column on their own: a line joins the cell above it unless a rule
    /// parts them or that cell spans other columns.
    pub(super) fn head_rows(&self, head: usize) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        // For each column, the lowest cell so far: its row, its last line, and its entry.
        let mut lowest: Vec<Option<(usize, usize, Entry)>> = vec![None; self.columns.len()];
        for (index, line) in self.lines[..head].iter().enumerate() {
            for entry in &line.entries {
                let columns = entry.first..=entry.last;
                let above = lowest[columns.clone()].iter().flatten().max_by_key(|(row, ..)| *row);
                let (row, first) = match above {
                    None => {
                        let is_ruled = |line: &usize| self.is_ruled_above(*line, entry.first);
                        ((1..=index).filter(is_ruled).count().min(rows.len()), entry.first)
                    }
                    Some((row, last_line, cell)) => {
                        let is_parted = (last_line + 1..=index)
                            .any(|line| self.is_ruled_above(line, entry.first));
                        let is_shared = line.entries.iter().any(|other| {
                            other.first != entry.first
                                && (cell.first..=cell.last).contains(&other.first)
                        });
                        if is_parted || is_shared {
                            (row + 1, entry.first)
                        } else {
                            (*row, cell.first)
                        }
                    }
                };
                rows.resize(rows.len().max(row + 1), self.empty_row());
                rows[row][first].push(entry.span);
                lowest[columns].fill(Some((row, index, Entry { first, ..*entry })));
            }
        }
        rows
    }
}

/// A centred head may stand clear of its figures, and so in a column of its own. Moves the body of a
/// column without a head under the head beside it that has no body.
pub(super) fn join_stray_heads(rows: &mut [Row], heads: usize) {
    let Some(lowest) = heads.checked_sub(1) else { return };
    let (head, body) = rows.split_at_mut(heads);
    for column in 2..head[lowest].len() {
        let has_body = |at: usize| body.iter().any(|row| !row[at].is_empty());
        let has_head = |at: usize| !head[lowest][at].is_empty();
        if has_head(column - 1) && !has_body(column - 1) && !has_head(column) {
            body.iter_mut().for_each(|row| row.swap(column - 1, column));
        }
    }
}
