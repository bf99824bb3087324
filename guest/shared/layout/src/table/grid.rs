//! The lines of a table with each span in its columns.

use super::columns::{self, Border, DOUBLE_RULE};
use crate::geometry::Rect;
use crate::rules::{Rule, Rules, between};
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{DRAWN_GAP, Line, Span, Word, lines};
use satchel_io::Result;

/// In ems: within a table, a gap this wide parts two cells.
const CELL_GAP: f32 = 0.65;
/// In ems: how far text may reach into the next column.
const OVERHANG: f32 = 0.4;
/// In ems: how far an underline reaches past its text.
const UNDERLINE_OVERHANG: f32 = 0.3;
/// In ems: how far below the baseline it lies.
const UNDERLINE_DEPTH: f32 = 0.22;

/// A span and the columns from `first` to `last` that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub span: Span,
    pub first: usize,
    pub last: usize,
    pub is_figure: bool,
    /// Whether it stands left of the frame, as the label of a total may.
    pub is_outside: bool,
}

/// One line of text, which may be a row or a part of one.
pub(super) struct GridLine {
    pub entries: Vec<Entry>,
    pub baseline: f32,
    pub size: f32,
    /// The rules between it and the line above.
    pub rules_above: Vec<Rule>,
}

impl GridLine {
    /// Its text in the first column.
    pub fn stub(&self) -> Option<&Entry> {
        self.entries.first().filter(|entry| entry.first == 0)
    }

    /// Whether it was begun before the line `above` was finished.
    pub fn is_drawn_within(&self, above: &Self) -> bool {
        let start = self.entries.iter().map(|entry| entry.span.order).min();
        start < above.entries.iter().map(|entry| entry.span.order).max()
    }

    pub fn in_column(&self, column: usize) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.first == column)
    }

    /// Its entries past the first column.
    pub fn values(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.first > 0)
    }
}

pub(super) struct Grid<'a> {
    pub scene: &'a Scene<'a>,
    pub lines: Vec<GridLine>,
    /// The text's extent in each column, spanning entries aside.
    pub columns: Vec<Rect>,
    /// Whether rules were drawn around and between the columns.
    pub is_framed: bool,
    /// Whether most borders between its columns are drawn for a few lines only.
    pub is_ragged: bool,
}

impl<'a> Grid<'a> {
    /// `None` if it is larger than any page can show.
    pub fn new(
        scene: &'a Scene,
        spans: &[Span],
        rules: &Rules,
        is_framed: bool,
    ) -> Result<Option<Self>> {
        let work: u64 = spans.iter().map(Span::work).sum();
        scene.budget.spend(work * (10 + rules.len() as u64 / 8))?;
        let mut pieces = Vec::with_capacity(spans.len());
        spans.iter().for_each(|span| split_at_rules(scene, *span, &rules.vertical, &mut pieces));
        let lines = lines(&mut pieces);
        let mut unsigned: Vec<Span> =
            lines.iter().flat_map(|line| with_signs_attached(scene, line)).collect();
        let borders = columns::borders(scene, &crate::text::lines(&mut unsigned), &rules.vertical)?;
        if scene.is_over_work_limit() || !super::is_plausible_size(lines.len(), borders.len() + 1) {
            return Ok(None);
        }
        let pairs =
            |line: &Line| line.spans.len() as u64 * (line.spans.len() + borders.len()) as u64;
        scene.budget.spend(2 * lines.iter().map(pairs).sum::<u64>())?;
        let is_ragged =
            borders.len() > 3 && lines.len() > 8 && share(&borders, |border| border.is_drawn) < 0.5;
        let mut grid = Self { scene, lines: Vec::new(), columns: Vec::new(), is_framed, is_ragged };
        let left = lines.iter().map(|line| line.rect.left).fold(f32::MAX, f32::min);
        let has_frame = is_framed && rules.vertical.first().is_some_and(|rule| rule.at < left);
        for (index, line) in lines.iter().enumerate() {
            let above = index.checked_sub(1).map(|index| &lines[index]);
            grid.lines.push(GridLine {
                entries: entries(scene, line, &borders, &rules.vertical, has_frame),
                baseline: line.baseline(),
                size: line.size(),
                rules_above: above
                    .map_or(Vec::new(), |above| rules_between(above, line, &rules.horizontal)),
            });
        }
        grid.measure_columns(&borders);
        Ok(Some(grid))
    }

    /// Whether a rule runs over a column, just above a line.
    pub fn is_ruled_above(&self, line: usize, column: usize) -> bool {
        self.lines[line].rules_above.iter().any(|rule| rule.covers(self.columns[column].center_x()))
    }

    fn measure_columns(&mut self, borders: &[Border]) {
        let mut extents: Vec<Option<Rect>> = vec![None; borders.len() + 1];
        for entry in self
            .lines
            .iter()
            .flat_map(|line| &line.entries)
            .filter(|entry| entry.first == entry.last)
        {
            let extent = &mut extents[entry.first];
            *extent = Some(extent.map_or(entry.span.rect, |extent| extent.union(entry.span.rect)));
        }
        let between_borders = |index: usize| {
            let last = borders.len().saturating_sub(1);
            let x = |index: usize| borders.get(index.min(last)).map_or(0.0, |border| border.x);
            Rect::new(x(index.saturating_sub(1)), 0.0, x(index), 0.0)
        };
        let extents = extents.into_iter().enumerate();
        self.columns = extents
            .map(|(index, extent)| extent.unwrap_or_else(|| between_borders(index)))
            .collect();
    }
}

/// Splits a span where a rule crosses it, or a gap is wider than a space.
fn split_at_rules(scene: &Scene, mut span: Span, vertical: &[Rule], out: &mut Vec<Span>) {
    let y = span.rect.center_y();
    let is_parted = |pair: &[Word]| {
        let (right, left) = (pair[0].right, pair[1].left);
        let is_cell_gap = (CELL_GAP..DRAWN_GAP).contains(&((left - right) / pair[1].size))
            && !scene.sheet.text(&pair[1]).starts_with(['%', ')'])
            && !scene.sheet.is_mark_before(&pair[0], left - right);
        let has_rule =
            || between(vertical, right - 1.0, left + 1.0).iter().any(|rule| rule.covers(y));
        is_cell_gap || (pair[1].is_spaced && has_rule())
    };
    while let Some(at) = scene.sheet.words(&span).windows(2).position(is_parted) {
        let (head, tail) = scene.sheet.split(&span, at + 1);
        out.push(head);
        span = tail;
    }
    out.push(span);
}

/// The spans of a line, where each sign reaches up to its figure.
fn with_signs_attached(scene: &Scene, line: &Line) -> Vec<Span> {
    let mut spans = line.spans.to_vec();
    for index in 1..spans.len() {
        if scene.sheet.is_currency_sign(&spans[index - 1])
            && !scene.sheet.is_currency_sign(&spans[index])
        {
            spans[index - 1].rect.right = spans[index].rect.left;
        }
    }
    spans
}

/// Places the spans of a line in their columns. A span takes several where its text crosses a
/// border, or where a border that is drawn beside other lines is missing beside this one.
fn entries(
    scene: &Scene,
    line: &Line,
    borders: &[Border],
    vertical: &[Rule],
    has_frame: bool,
) -> Vec<Entry> {
    let column = |x: f32| borders.partition_point(|border| border.x < x);
    let y = line.main.rect.center_y();
    let is_open = |border: &Border| {
        border.is_drawn
            && !between(vertical, border.x - 0.1, border.x + DOUBLE_RULE)
                .iter()
                .any(|rule| rule.covers(y))
    };
    let mut entries: Vec<Entry> = Vec::new();
    for span in line.spans {
        let slack = (OVERHANG * span.size).min(span.rect.width() / 2.0);
        let (mut first, mut last) =
            (column(span.rect.left + slack), column(span.rect.right - slack));
        let is_figure = scene.sheet.is_figure(span);
        if is_figure && first < last && !borders[first..last].iter().all(is_open) {
            first = column(span.rect.center_x());
            last = first;
        }
        let is_outside = has_frame
            && vertical
                .iter()
                .find(|rule| rule.covers(y))
                .is_some_and(|rule| rule.at > span.rect.center_x());
        if is_outside {
            first = last;
        }
        entries.push(Entry { span: *span, first, last, is_figure, is_outside });
    }
    // A cell reaches as far as no rule and no other text stops it.
    for index in 0..entries.len() {
        let floor = index
            .checked_sub(1)
            .map_or(entries[0].is_figure.into(), |before| entries[before].last + 1);
        let ceiling =
            entries.get(index + 1).map_or(borders.len(), |next| next.first.saturating_sub(1));
        let entry = &mut entries[index];
        while entry.first > floor && !entry.is_outside && is_open(&borders[entry.first - 1]) {
            entry.first -= 1;
        }
        while entry.last < ceiling && is_open(&borders[entry.last]) {
            entry.last += 1;
        }
    }
    entries
}

/// The rules between two lines, but for those that only underline the text of the upper one.
fn rules_between(above: &Line, line: &Line, horizontal: &[Rule]) -> Vec<Rule> {
    let is_underline = |rule: &Rule| {
        let underlines = |span: &Span| {
            rule.from > span.rect.left - 1.0
                && rule.to < span.rect.right + UNDERLINE_OVERHANG * span.size
        };
        rule.at < above.baseline() + UNDERLINE_DEPTH * above.size()
            && above.spans.iter().any(underlines)
    };
    let rules = between(horizontal, above.main.rect.center_y(), line.main.rect.center_y());
    rules.iter().filter(|rule| !is_underline(rule)).copied().collect()
}
