//! Finds tables by the gaps that their lines have in common.
//!
//! The line with the most cells is a seed, and its gaps are channels. The table grows down and then up
//! over the lines that leave those open, each of which narrows them. What has grown is a table if its
//! cells line up, and it is no code, list of contents, chart or justified text.

use super::NEARLY_ALL;
use super::{Grid, Table, is_chart};
use crate::flow::marker;
use crate::geometry::{Rect, share, sort_by};
use crate::rules::{Rule, between};
use crate::scene::Scene;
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
/// A note's mark is smaller than this share of its text,
const MARK_SIZE: f32 = 0.85;
/// and narrower than so many ems.
const MARK_WIDTH: f32 = 1.5;
/// In ems: the widest gap before a row that closes a channel.
const MAX_CROSSING_GAP: f32 = 1.5;
/// A line with more than this share of the table's width ends it.
const MAX_INTRUDER_WIDTH: f32 = 0.6;
/// In ems: the widest gap between the lines of one cell.
const CELL_LINE_GAP: f32 = 0.6;
/// In ems: the gap above the head of another table, if that is bold,
const GAP_BEFORE_BOLD_HEAD: f32 = 0.8;
/// and if it is not.
const GAP_BEFORE_HEAD: f32 = 1.8;
/// An upright rule counts if it has this share of the table's height,
const COLUMN_RULE: f32 = 0.6;
/// and a level one if it has this share of its width.
const ROW_RULE: f32 = 0.8;
/// The share of the cells that must line up where no rules show a table. With rules it is half.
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
/// In points: the narrowest gap between two columns.
const MIN_CHANNEL: f32 = 2.5;

/// The stretches that no text of a table's rows has crossed.
struct Channels(Vec<(f32, f32)>);

/// How a line goes with a table's channels.
struct Fit {
    /// Channels that pass between two of its spans.
    kept: usize,
    /// Channels that one of its spans closes.
    blocked: usize,
}

impl Channels {
    fn new(spans: &[Span]) -> Self {
        let gaps = spans.windows(2).map(|pair| (pair[0].rect.right, pair[1].rect.left));
        Self(gaps.filter(|gap| gap.0 < gap.1).collect())
    }

    /// What is left of a channel beside the spans of a line.
    fn remains(channel: (f32, f32), spans: &[Span]) -> impl Iterator<Item = (f32, f32)> {
        let first = spans.partition_point(|span| span.rect.right < channel.0);
        let inside = spans[first..].iter().take_while(move |span| span.rect.left < channel.1);
        let starts = std::iter::once(channel.0).chain(inside.clone().map(|span| span.rect.right));
        let ends = inside.map(|span| span.rect.left).chain([channel.1]);
        starts.zip(ends).filter(|(left, right)| right - left > MIN_CHANNEL)
    }

    fn fit(&self, line: &Line) -> Fit {
        let mut fit = Fit { kept: 0, blocked: 0 };
        for channel in &self.0 {
            let is_inner = |(left, right)| line.rect.left < left && right < line.rect.right;
            fit.kept += usize::from(Self::remains(*channel, line.spans).any(is_inner));
            fit.blocked += usize::from(Self::remains(*channel, line.spans).next().is_none());
        }
        fit
    }

    fn narrow(&mut self, line: &Line) {
        let narrowed = |channel: &(f32, f32)| {
            let widest = Self::remains(*channel, line.spans)
                .max_by(|one, other| (one.1 - one.0).total_cmp(&(other.1 - other.0)));
            widest.unwrap_or(*channel)
        };
        self.0 = self.0.iter().map(narrowed).collect();
    }
}

/// A table as far as it has grown.
struct Outline {
    channels: Channels,
    area: Rect,
    em: f32,
}

/// What a line next to a table is to it.
enum Verdict {
    Row,
    /// More text of a cell in the last row.
    Rest,
    /// A line that keeps to the columns. It belongs to the table if a row follows.
    Label,
    /// The same for a short line that crosses a channel.
    Intruder,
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
        match self.lines[index].spans {
            [mark, rest @ ..] if matches!(rest, [text] if marker::is_marker(sheet, mark) || is_raised(mark, text)) => {
                rest
            }
            _ if sheet.is_divider(&self.lines[index]) => &[],
            spans => spans,
        }
    }

    /// The lines around `seed` that keep to its gaps.
    fn grow(&self, seed: usize, is_taken: &[bool]) -> Result<Range<usize>> {
        let (channels, line) = (Channels::new(self.cells(seed)), &self.lines[seed]);
        let mut outline = Outline { channels, area: line.rect, em: line.size() };
        let below = (seed + 1..self.lines.len()).take_while(|at| !is_taken[*at]);
        let last = self.reach(seed, below, &mut outline)?;
        let above = (0..seed).rev().take_while(|at| !is_taken[*at]);
        Ok(self.reach(seed, above, &mut outline)?..last + 1)
    }

    /// The farthest of the `onward` lines that belongs to the table.
    fn reach(
        &self,
        seed: usize,
        onward: impl Iterator<Item = usize>,
        outline: &mut Outline,
    ) -> Result<usize> {
        let (mut farthest, mut previous) = (seed, seed);
        for index in onward.take_while(|_| !self.scene.is_over_work_limit()) {
            let line = &self.lines[index];
            let work: u64 = line.spans.iter().map(Span::work).sum();
            self.scene.budget.spend(10 * outline.channels.0.len() as u64 + 3 * work)?;
            match self.judge(index, previous, outline) {
                Verdict::Row if !self.starts_anew(farthest.min(index), farthest.max(index)) => {
                    outline.channels.narrow(line);
                    (farthest, outline.area) = (index, outline.area.union(line.rect));
                }
                Verdict::Rest if previous == farthest => farthest = index,
                Verdict::Intruder if previous == farthest => {}
                Verdict::Rest | Verdict::Label if index.abs_diff(farthest) <= MAX_LABEL_LINES => {}
                _ => break,
            }
            previous = index;
        }
        Ok(farthest)
    }

    /// What the line `index` is to a table that has come as far as its neighbour `previous`.
    fn judge(&self, index: usize, previous: usize, outline: &Outline) -> Verdict {
        let (line, Outline { channels, area, em }) = (&self.lines[index], outline);
        let Some(&(stub_end, values_start)) = channels.0.first() else { return Verdict::Outside };
        let gap = -line.rect.overlap_y(self.lines[previous].rect) / em;
        let (fit, is_upward) = (channels.fit(line), index < previous);
        let has_cells = self.cells(index).len() > 1;
        let max_gap = match (has_cells, fit.blocked) {
            (true, 0) if 2 * fit.kept > channels.0.len() => MAX_ROW_GAP + 1.0,
            (true, 1..) => MAX_CROSSING_GAP,
            _ => MAX_ROW_GAP,
        };
        let is_heading = line.size() > if has_cells { MAX_CELL_SIZE } else { MAX_LABEL_SIZE } * em
            || (!has_cells && self.scene.sheet.is_in_small_capitals(line) && gap > 1.0);
        if gap > max_gap || is_heading || marker::starts_caption(self.scene.sheet, line) {
            return Verdict::Outside;
        }
        if self.scene.sheet.is_divider(line) {
            return Verdict::Label;
        }
        let is_inset = line.rect.left > area.left + em && line.rect.right < area.right + 2.0 * em;
        // A head may span the columns below it.
        let is_head = is_upward && (is_inset || fit.blocked <= fit.kept);
        if has_cells && fit.kept > 0 && (3 * fit.blocked <= fit.kept || is_head) {
            return Verdict::Row;
        }
        let goes_on = self.scene.sheet.starts_lowercase(line.main);
        if fit.blocked > 0 && !((is_inset || goes_on) && line.rect.left > stub_end - em) {
            let is_short = !has_cells
                && line.rect.width() <= MAX_INTRUDER_WIDTH * area.width()
                && channels.0.len() > 1;
            return if is_short { Verdict::Intruder } else { Verdict::Outside };
        }
        let is_rest = if is_upward {
            gap < 1.0 && is_inset && line.rect.left > stub_end
        } else {
            let is_past_stub = (values_start - 0.5 * em..area.right).contains(&line.rect.left);
            gap < CELL_LINE_GAP && (is_past_stub || goes_on)
        };
        if is_rest { Verdict::Rest } else { Verdict::Label }
    }

    /// Whether the line `lower` is the head of another table: words, well below a row of figures.
    fn starts_anew(&self, upper: usize, lower: usize) -> bool {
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
        rules.upright.retain(|rule| rule.length() > COLUMN_RULE * area.height());
        rules.level.extend(dividers.iter().map(|line| Rule {
            at: line.rect.center_y(),
            from: line.rect.left,
            to: line.rect.right,
        }));
        sort_by(&mut rules.level, |rule| rule.at);
        let Some(grid) = Grid::new(scene, &spans, &rules, false)? else { return Ok(None) };
        let is_long = |rule: &&Rule| rule.level_rect().overlap_x(area) > ROW_RULE * area.width();
        let is_ruled = between(&scene.rules.level, area.top - em, area.bottom + em)
            .iter()
            .filter(is_long)
            .count()
            > 1;
        if is_chart(scene, area, em)? || alignment(&grid) < if is_ruled { 0.5 } else { MIN_ALIGNED }
        {
            return Ok(None);
        }
        let table = grid.into_table();
        let is_wide_apart = |line: &&Line| {
            line.spans.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > WIDE_GAP * em)
        };
        let is_plain_to_see = (table.width() > 2 && (is_ruled || rows.iter().all(is_wide_apart)))
            || (table.width() >= MANY_COLUMNS && table.is_head_bold(scene));
        let least_rows = if is_plain_to_see { 2 } else { 3 };
        Ok((table.full_rows() >= least_rows && table.density() > MIN_DENSITY).then_some(table))
    }

    /// Whether the lines are a program or its output, and not a typed table of figures.
    fn is_code(&self, lines: &[Line]) -> bool {
        let sheet = self.scene.sheet;
        let spans = || lines.iter().flat_map(|line| line.spans);
        let has_syntax = |span: &Span| {
            sheet.chars(span).any(|c| "[]{}#\"".contains(c)) || sheet.last_char(span) == Some(',')
        };
        share(lines, |line| sheet.share_in(line.spans, Style::CODE) > NEARLY_ALL) > MOST
            && (lines.len() < 5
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
        share(rows, |line| match line.spans {
            [title, page] | [_, title, page] => {
                title.has_leader
                    && self
                        .scene
                        .sheet
                        .chars(page)
                        .all(|c| c.is_ascii_digit() || "ivx,".contains(c))
            }
            _ => false,
        }) > 0.5
    }
}

/// The share of the entries past the first column that line up with another in their column.
fn alignment(grid: &Grid) -> f32 {
    let mut columns: Vec<Vec<Span>> = vec![Vec::new(); grid.columns.len()];
    grid.lines
        .iter()
        .flat_map(|line| line.values())
        .for_each(|entry| columns[entry.first].push(entry.span));

    let entries = columns.iter().flat_map(|column| (0..column.len()).map(move |at| (column, at)));
    share(entries, |(column, at)| {
        (at.saturating_sub(3)..column.len().min(at + 4))
            .any(|near| near != at && column[at].lines_up_with(&column[near]))
    })
}
