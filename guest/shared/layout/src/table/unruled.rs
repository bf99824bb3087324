//! Finds tables by the gaps that their lines have in common.
//!
//! The line with the most cells is a seed, and its gaps are channels. The table grows down and then up
//! over the lines that leave those open, each of which narrows them. What has grown is a table if its
//! cells line up, and it is no code, list of contents, chart or justified text.

use super::channels::Channels;
use super::{Grid, NEARLY_ALL, Table, is_chart};
use crate::flow::marker;
use crate::geometry::{Rect, sort_by};
use crate::rules::{Rule, between};
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Line, Span};
use satchel_document::Style;
use satchel_io::Result;
use std::ops::Range;

/// The widest gap between two rows, in ems.
const MAX_ROW_GAP: f32 = 2.6;

/// In ems: larger type is no row's, and no label's between rows.
const MAX_CELL_SIZE: f32 = 1.4;
const MAX_LABEL_SIZE: f32 = 1.17;

/// In ems: the lines of justified text differ in width by less.
const FLUSH: f32 = 0.15;
/// So many columns under bold heads are a table, even with one row.
const MANY_COLUMNS: usize = 4;

/// The most lines between two rows.
const MAX_LABEL_LINES: usize = 6;
/// A note's mark is smaller than this share of its text.
const MARK_SIZE: f32 = 0.85;
/// In ems: a note's mark is narrower.
const MARK_WIDTH: f32 = 1.5;
/// In ems: the widest gap before a row that closes a channel.
const MAX_CROSSING_GAP: f32 = 1.5;
/// A line that crosses a channel and has more than this share of the table's width ends the table.
const MAX_CROSSING_WIDTH: f32 = 0.6;
/// In ems: the widest gap between the lines of one cell.
const CELL_LINE_GAP: f32 = 0.6;
/// In ems: the least gap above a bold line that is the head of another table.
const GAP_BEFORE_BOLD_HEAD: f32 = 0.8;
/// The same if the line is not bold, which takes more to set it off.
const GAP_BEFORE_HEAD: f32 = 1.8;
/// A vertical rule counts if it has this share of the table's height.
const COLUMN_RULE: f32 = 0.6;
/// A horizontal rule counts if it has this share of the table's width.
const ROW_RULE: f32 = 0.8;
/// The share of the cells that must line up where no rules show a table.
const MIN_ALIGNED: f32 = 0.75;
/// In ems: no space between words is as wide.
const WIDE_GAP: f32 = 1.5;
/// The least share of cells with text.
const MIN_DENSITY: f32 = 0.35;
/// The share of the lines, or of the spans, that makes them all code or running text.
const MOST: f32 = 0.6;
/// The share of the spans of a typed table that are figures.
const MIN_TYPED_FIGURES: f32 = 0.7;
/// The share of the lines of justified text that are flush: the last of a paragraph is not.
const MIN_FLUSH: f32 = 0.7;
/// The same where rules do.
const MIN_ALIGNED_IF_RULED: f32 = 0.5;
/// Fewer lines in a typewriter face are code, whatever they hold.
const MIN_TYPED_LINES: usize = 5;
/// A cell may line up with one of so many cells above it or below it.
const ALIGNMENT_REACH: usize = 3;

/// A table as far as it has grown.
struct Candidate {
    channels: Channels,
    area: Rect,
    em: f32,
}

/// What a line next to a table is to it.
enum LineKind {
    Row,
    /// More text of a cell in the last row.
    CellText,
    /// A line that keeps to the columns. It belongs to the table if a row follows.
    Label,
    /// The same for a short line that crosses a channel.
    Crossing,
    Outside,
}

struct Finder<'a> {
    scene: &'a Scene<'a>,
    lines: &'a [Line<'a>],
}

/// The tables among the lines of one column, each with the lines that it takes, from the top.
pub(crate) fn find(scene: &Scene, lines: &[Line]) -> Result<Vec<(Range<usize>, Table)>> {
    let finder = Finder { scene, lines };
    let mut seeds: Vec<usize> = (0..lines.len()).filter(|at| finder.cells(*at).len() > 1).collect();
    seeds.sort_by_key(|at| std::cmp::Reverse(finder.cells(*at).len()));
    let (mut is_taken, mut is_tried) = (vec![false; lines.len()], vec![false; lines.len()]);
    let mut tables = Vec::new();
    for seed in seeds.into_iter().take_while(|_| !scene.is_over_work_limit()) {
        if is_tried[seed] {
            continue;
        }
        let range = finder.grow(seed, &is_taken)?;
        is_tried[range.clone()].fill(true);
        if let Some(table) = finder.table(range.clone())? {
            is_taken[range.clone()].fill(true);
            tables.push((range, table));
        }
    }
    tables.sort_by_key(|(range, _)| range.start);
    Ok(tables)
}

impl Finder<'_> {
    /// The spans of a line, less the marker of a list item or a footnote.
    fn cells(&self, index: usize) -> &[Span] {
        let sheet = self.scene.sheet;
        let is_raised = |mark: &Span, text: &Span| {
            mark.size < MARK_SIZE * text.size && mark.rect.width() < MARK_WIDTH * text.size
        };
        let is_mark = |mark, text| marker::is_marker(sheet, mark) || is_raised(mark, text);
        match self.lines[index].spans {
            spans @ [mark, text] if is_mark(mark, text) => &spans[1..],
            _ if sheet.is_divider(&self.lines[index]) => &[],
            spans => spans,
        }
    }

    /// The lines around `seed` that keep to its gaps.
    fn grow(&self, seed: usize, is_taken: &[bool]) -> Result<Range<usize>> {
        let (channels, line) = (Channels::new(self.cells(seed)), &self.lines[seed]);
        let mut candidate = Candidate { channels, area: line.rect, em: line.size() };
        let below = (seed + 1..self.lines.len()).take_while(|at| !is_taken[*at]);
        let last = self.reach(seed, below, &mut candidate)?;
        let above = (0..seed).rev().take_while(|at| !is_taken[*at]);
        Ok(self.reach(seed, above, &mut candidate)?..last + 1)
    }

    /// The farthest of the `onward` lines that belongs to the table.
    fn reach(
        &self,
        seed: usize,
        onward: impl Iterator<Item = usize>,
        candidate: &mut Candidate,
    ) -> Result<usize> {
        let (mut farthest, mut previous) = (seed, seed);
        for index in onward.take_while(|_| !self.scene.is_over_work_limit()) {
            let line = &self.lines[index];
            let work: u64 = line.spans.iter().map(Span::work).sum();
            self.scene.budget.spend(10 * candidate.channels.0.len() as u64 + 3 * work)?;
            match self.classify(index, previous, candidate) {
                LineKind::Row
                    if !self.starts_another_table(farthest.min(index), farthest.max(index)) =>
                {
                    candidate.channels.narrow(line);
                    (farthest, candidate.area) = (index, candidate.area.union(line.rect));
                }
                LineKind::CellText if previous == farthest => farthest = index,
                LineKind::Crossing if previous == farthest => {}
                LineKind::CellText | LineKind::Label
                    if index.abs_diff(farthest) <= MAX_LABEL_LINES => {}
                _ => break,
            }
            previous = index;
        }
        Ok(farthest)
    }

    /// What the line `index` is to a table that has come as far as its neighbour `previous`.
    fn classify(&self, index: usize, previous: usize, candidate: &Candidate) -> LineKind {
        let (line, Candidate { channels, area, em }) = (&self.lines[index], candidate);
        let Some(&(stub_end, values_start)) = channels.0.first() else { return LineKind::Outside };
        let gap = -line.rect.overlap_y(self.lines[previous].rect) / em;
        let (fit, is_upward) = (channels.fit(line), index < previous);
        let has_cells = self.cells(index).len() > 1;
        let max_gap = match (has_cells, fit.blocked) {
            (true, 0) if 2 * fit.kept > channels.0.len() => MAX_ROW_GAP + 1.0,
            (true, 1..) => MAX_CROSSING_GAP,
            _ => MAX_ROW_GAP,
        };
        let max_size = if has_cells { MAX_CELL_SIZE } else { MAX_LABEL_SIZE };
        let is_heading = line.size() > max_size * em
            || (!has_cells && self.scene.sheet.is_in_small_capitals(line) && gap > 1.0);
        if gap > max_gap || is_heading || marker::starts_caption(self.scene.sheet, line) {
            return LineKind::Outside;
        }
        if self.scene.sheet.is_divider(line) {
            return LineKind::Label;
        }
        let is_inset = line.rect.left > area.left + em && line.rect.right < area.right + 2.0 * em;
        // A head may span the columns below it.
        let is_head = is_upward && (is_inset || fit.blocked <= fit.kept);
        if has_cells && fit.kept > 0 && (3 * fit.blocked <= fit.kept || is_head) {
            return LineKind::Row;
        }
        let goes_on = self.scene.sheet.starts_lowercase(line.main);
        if fit.blocked > 0 && !((is_inset || goes_on) && line.rect.left > stub_end - em) {
            let is_short = !has_cells
                && line.rect.width() <= MAX_CROSSING_WIDTH * area.width()
                && channels.0.len() > 1;
            return if is_short { LineKind::Crossing } else { LineKind::Outside };
        }
        let is_rest = if is_upward {
            gap < 1.0 && is_inset && line.rect.left > stub_end
        } else {
            let is_past_stub = (values_start - 0.5 * em..area.right).contains(&line.rect.left);
            gap < CELL_LINE_GAP && (is_past_stub || goes_on)
        };
        if is_rest { LineKind::CellText } else { LineKind::Label }
    }

    /// Whether the line `lower` is the head of another table: words, well below a row of figures.
    fn starts_another_table(&self, upper: usize, lower: usize) -> bool {
        let (upper, lower) = (&self.lines[upper], &self.lines[lower]);
        let has_figures =
            |line: &Line| line.spans.iter().skip(1).any(|span| self.scene.sheet.is_figure(span));
        let is_bold = |line: &Line| self.scene.sheet.share_in(line.spans, Style::BOLD) > NEARLY_ALL;
        let least_gap =
            if is_bold(lower) && !is_bold(upper) { GAP_BEFORE_BOLD_HEAD } else { GAP_BEFORE_HEAD };
        lower.rect.top - upper.rect.bottom > least_gap * lower.size()
            && lower.spans.len() > 2
            && has_figures(upper)
            && !has_figures(lower)
    }

    fn table(&self, range: Range<usize>) -> Result<Option<Table>> {
        let (scene, lines) = (self.scene, &self.lines[range.clone()]);
        let rows: Vec<&Line> =
            range.filter(|at| self.cells(*at).len() > 1).map(|at| &self.lines[at]).collect();
        if rows.len() < 2
            || self.is_code(lines)
            || self.is_contents(&rows)
            || self.is_justified(lines)
        {
            return Ok(None);
        }
        let (dividers, text): (Vec<&Line>, Vec<&Line>) =
            lines.iter().partition(|line| scene.sheet.is_divider(line));
        let spans: Vec<Span> = text.iter().flat_map(|line| line.spans).copied().collect();
        let (area, em) = (Rect::around(lines.iter().map(|line| line.rect)), rows[0].size());
        scene.budget.spend(scene.rules.len() as u64)?;
        let mut rules = scene.rules.within(area);
        rules.vertical.retain(|rule| rule.length() > COLUMN_RULE * area.height());
        rules.horizontal.extend(dividers.iter().map(|line| Rule {
            at: line.rect.center_y(),
            from: line.rect.left,
            to: line.rect.right,
        }));
        sort_by(&mut rules.horizontal, |rule| rule.at);
        let Some(grid) = Grid::new(scene, &spans, &rules, false)? else { return Ok(None) };
        let is_long =
            |rule: &&Rule| rule.horizontal_rect().overlap_x(area) > ROW_RULE * area.width();
        let near_rules = between(&scene.rules.horizontal, area.top - em, area.bottom + em);
        let is_ruled = near_rules.iter().filter(is_long).count() > 1;
        let min_aligned = if is_ruled { MIN_ALIGNED_IF_RULED } else { MIN_ALIGNED };
        if is_chart(scene, area, em)? || alignment(&grid) < min_aligned {
            return Ok(None);
        }
        let table = grid.into_table();
        let is_wide_apart = |line: &&Line| {
            line.spans.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > WIDE_GAP * em)
        };
        let is_obvious = (table.width() > 2 && (is_ruled || rows.iter().all(is_wide_apart)))
            || (table.width() >= MANY_COLUMNS && table.is_head_bold(scene));
        let min_rows = if is_obvious { 2 } else { 3 };
        Ok((table.full_rows() >= min_rows && table.density() > MIN_DENSITY).then_some(table))
    }

    /// Whether the lines are a program or its output, and not a typed table of figures.
    fn is_code(&self, lines: &[Line]) -> bool {
        let sheet = self.scene.sheet;
        let spans = || lines.iter().flat_map(|line| line.spans);
        let has_syntax = |span: &Span| {
            sheet.chars(span).any(|c| "[]{}#\"".contains(c)) || sheet.last_char(span) == Some(',')
        };
        share(lines, |line| sheet.share_in(line.spans, Style::CODE) > NEARLY_ALL) > MOST
            && (lines.len() < MIN_TYPED_LINES
                || share(spans(), |span| sheet.is_figure(span)) < MIN_TYPED_FIGURES
                || spans().any(has_syntax))
    }

    /// Whether the lines are running text in a narrow column, whose spaces are stretched.
    fn is_justified(&self, lines: &[Line]) -> bool {
        let (sheet, area) = (self.scene.sheet, Rect::around(lines.iter().map(|line| line.rect)));
        let is_flush = |line: &Line| area.width() - line.rect.width() < FLUSH * line.size();
        let have_column = |pair: &[Line]| {
            let starts = pair[0].spans.get(1).zip(pair[1].spans.get(1));
            starts.is_some_and(|(one, next)| {
                (one.rect.left - next.rect.left).abs() < FLUSH * one.size
            })
        };
        share(lines, is_flush) > MIN_FLUSH
            && share(lines.windows(2), have_column) < 0.5
            && share(lines.iter().flat_map(|line| line.spans), |it| sheet.starts_lowercase(it))
                > MOST
    }

    /// Whether the rows are titles with their page numbers.
    fn is_contents(&self, rows: &[&Line]) -> bool {
        let is_page_number = |span: &Span| {
            self.scene.sheet.chars(span).all(|c| c.is_ascii_digit() || "ivx,".contains(c))
        };
        let is_entry = |line: &&Line| match line.spans {
            [title, page] | [_, title, page] => title.has_leader && is_page_number(page),
            _ => false,
        };
        share(rows, is_entry) > 0.5
    }
}

/// The share of the entries past the first column that line up with another in their column.
fn alignment(grid: &Grid) -> f32 {
    let mut columns: Vec<Vec<Span>> = vec![Vec::new(); grid.columns.len()];
    for entry in grid.lines.iter().flat_map(|line| line.values()) {
        columns[entry.first].push(entry.span);
    }

    let entries = columns.iter().flat_map(|column| (0..column.len()).map(move |at| (column, at)));
    share(entries, |(column, at)| {
        (at.saturating_sub(ALIGNMENT_REACH)..column.len().min(at + ALIGNMENT_REACH + 1))
            .any(|near| near != at && column[at].lines_up_with(&column[near]))
    })
}
