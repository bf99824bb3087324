//! Finds tables by the gaps that their lines have in common.

use super::{Grid, Table, is_chart};
use crate::flow::marker;
use crate::geometry::{Rect, share};
use crate::rules::between;
use crate::scene::Scene;
use crate::text::{Line, Span};
use satchel_io::Result;
use satchel_markdown::Style;
use std::ops::Range;

/// The widest gap between two rows, in ems.
const MAX_ROW_GAP: f32 = 2.6;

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
        starts.zip(ends).filter(|(left, right)| right - left > 2.5)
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
    for seed in seeds {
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
        match self.lines[index].spans {
            [first, rest @ ..] if rest.len() == 1 && marker::is_marker(self.scene.sheet, first) => {
                rest
            }
            spans => spans,
        }
    }

    /// The lines around `seed` that keep to its gaps.
    fn grow(&self, seed: usize, is_taken: &[bool]) -> Result<Range<usize>> {
        let mut channels = Channels::new(self.cells(seed));
        let mut area = self.lines[seed].rect;
        let below = (seed + 1..self.lines.len()).take_while(|at| !is_taken[*at]);
        let last = self.reach(seed, below, &mut channels, &mut area)?;
        let above = (0..seed).rev().take_while(|at| !is_taken[*at]);
        Ok(self.reach(seed, above, &mut channels, &mut area)?..last + 1)
    }

    /// The farthest of the `onward` lines that belongs to the table.
    fn reach(
        &self,
        seed: usize,
        onward: impl Iterator<Item = usize>,
        channels: &mut Channels,
        area: &mut Rect,
    ) -> Result<usize> {
        let (mut farthest, mut previous) = (seed, seed);
        for index in onward {
            let (line, near) = (&self.lines[index], &self.lines[previous]);
            self.scene.budget.spend(10 * (channels.0.len() + line.spans.len()) as u64)?;
            let em = self.lines[seed].size();
            let gap = -line.rect.overlap_y(near.rect) / em;
            let fit = channels.fit(line);
            let is_row = self.cells(index).len() > 1 && fit.kept > 0;
            let is_perfect = is_row && fit.blocked == 0 && 2 * fit.kept > channels.0.len();
            let is_upward = index < seed;
            if gap > MAX_ROW_GAP + f32::from(u8::from(is_perfect))
                || line.size() > 1.4 * em
                || self.is_caption(line)
            {
                break;
            }
            let Some(&(stub_end, first_channel)) = channels.0.first() else { break };
            let is_inset =
                line.rect.left > area.left + em && line.rect.right < area.right + 2.0 * em;
            if is_row
                && (3 * fit.blocked <= fit.kept
                    || (is_upward && gap < 1.5 && (is_inset || fit.blocked <= fit.kept)))
            {
                if self.starts_anew(index.max(previous), index.min(previous), farthest, index) {
                    break;
                }
                channels.narrow(line);
                (farthest, *area) = (index, area.union(line.rect));
            } else if self.cells(index).len() > 1 && fit.blocked > 0 && !is_inset {
                break;
            } else if fit.blocked == 0 || line.rect.left > stub_end - em && is_inset {
                // A label between rows, or the rest of a cell.
                let is_rest = line.rect.left > first_channel - 0.5 * em
                    && line.rect.left < area.right
                    || (is_upward && is_inset && line.rect.left > stub_end)
                    || (!is_upward && self.scene.sheet.starts_lowercase(line.main));
                if previous == farthest && is_rest && gap < if is_upward { 1.0 } else { 0.6 } {
                    farthest = index;
                }
            } else if line.rect.width() > 0.6 * area.width()
                || channels.0.len() < 2
                || previous != farthest
            {
                break;
            }
            if index.abs_diff(farthest) > 4 {
                break;
            }
            previous = index;
        }
        Ok(farthest)
    }

    /// Whether the line `lower` is the head of another table: a row of words that follows
    /// figures after a heading or a wide gap.
    fn starts_anew(&self, lower: usize, upper: usize, one: usize, other: usize) -> bool {
        let (first, second) = (&self.lines[one.min(other)], &self.lines[one.max(other)]);
        let figures = |line: &Line| {
            line.spans.iter().skip(1).filter(|span| self.scene.sheet.is_figure(span)).count()
        };
        let is_apart = one.abs_diff(other) > 1
            || self.lines[lower].rect.top - self.lines[upper].rect.bottom > 1.8 * second.size();
        is_apart
            && second.spans.len() > 2
            && figures(second) == 0
            && figures(first) > 0
            && second.rect.top - first.rect.bottom > 1.8 * second.size()
    }

    fn is_caption(&self, line: &Line) -> bool {
        marker::is_caption(&self.scene.sheet.plain(&line.spans[..1]))
    }

    fn table(&self, range: Range<usize>) -> Result<Option<Table>> {
        let (scene, lines) = (self.scene, &self.lines[range.clone()]);
        let rows: Vec<&Line> =
            range.filter(|at| self.cells(*at).len() > 1).map(|at| &self.lines[at]).collect();
        if rows.len() < 2 || self.is_code(lines) || self.is_contents(&rows) {
            return Ok(None);
        }
        let spans: Vec<Span> = lines.iter().flat_map(|line| line.spans).copied().collect();
        let (area, em) = (Rect::around(lines.iter().map(|line| line.rect)), rows[0].size());
        let mut rules = scene.rules.within(area);
        rules.upright.retain(|rule| rule.length() > 0.6 * area.height());
        let grid = Grid::new(scene, &spans, &rules, false)?;
        let is_long =
            |rule: &&crate::rules::Rule| rule.level_rect().overlap_x(area) > 0.8 * area.width();
        let is_ruled = between(&scene.rules.level, area.top - em, area.bottom + em)
            .iter()
            .filter(is_long)
            .count()
            > 1;
        if is_chart(scene, area, em)? || alignment(&grid) < if is_ruled { 0.5 } else { 0.75 } {
            return Ok(None);
        }
        let table = grid.into_table();
        let is_wide_apart = |line: &&Line| {
            line.spans.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > 1.5 * em)
        };
        let least_rows =
            if table.width() > 2 && (is_ruled || rows.iter().all(is_wide_apart)) { 2 } else { 3 };
        Ok((table.full_rows() >= least_rows && table.density() > 0.35).then_some(table))
    }

    fn is_code(&self, lines: &[Line]) -> bool {
        let spans = lines.iter().flat_map(|line| line.spans);
        share(lines, |line| self.scene.sheet.share_in(line.spans, Style::CODE) > 0.9) > 0.7
            && share(spans, |span| self.scene.sheet.is_figure(span)) < 0.7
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
    let lines_up = |one: &Span, other: &Span| {
        let (slack, one, other) = (0.25 * one.size, one.rect, other.rect);
        [one.left - other.left, one.right - other.right, one.center_x() - other.center_x()]
            .iter()
            .any(|off| off.abs() < slack)
    };
    let entries = columns.iter().flat_map(|column| (0..column.len()).map(move |at| (column, at)));
    share(entries, |(column, at)| {
        (at.saturating_sub(3)..column.len().min(at + 4))
            .any(|near| near != at && lines_up(&column[at], &column[near]))
    })
}
