//! Joins the pieces of one table.
//!
//! Shading, blank rows and the labels of sections can each make a table look like several. Two that
//! follow each other closely are one if the lower has no heads of its own, and its columns stand
//! under those of the upper. Its grid is then worked out anew from all the text.

use super::heads::MAX_HEAD_LINES;
use super::{Grid, Table};
use crate::flow::marker;
use crate::geometry::Rect;
use crate::rules::REACH;
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Line, Span};
use satchel_io::Result;

/// The most lines between two pieces.
const MAX_LABELS: usize = 4;
/// In ems: the widest gap on the way from one piece to the next, which is a blank row. Between two
/// frames it is less, since those may be meant as two.
const MAX_GAP: f32 = 2.2;
const MAX_FRAMED_GAP: f32 = 1.2;
/// The label of a section takes at most this share of the table's width, unless it ends in a colon.
const MAX_LABEL_WIDTH: f32 = 0.7;
/// In ems: larger type between two tables is a heading.
const MAX_LABEL_SIZE: f32 = 1.08;

impl Table {
    /// This table with the lines `between` and the table `below`, if they are one.
    pub fn joined(&self, scene: &Scene, between: &[Line], below: &Self) -> Result<Option<Self>> {
        scene.budget.spend((self.spans().count() + below.spans().count()) as u64)?;
        if !self.leads_to(scene, between, below) || !self.shares_heads_with(scene, below) {
            return Ok(None);
        }
        let labels = between.iter().flat_map(|line| line.spans);
        let table = self.rebuilt_with(scene, labels.chain(below.spans()))?;
        // Heads on their own have no column for the rows' names.
        Ok(table.filter(|table| (0..=1).contains(&table.width().wrapping_sub(self.width()))))
    }

    /// For a table that starts with data: finds its heads among the last of the lines `above` it.
    /// Returns the table with them, and how many lines they are.
    pub fn with_heads(&self, scene: &Scene, above: &[Line]) -> Result<Option<(Self, usize)>> {
        let columns = self.column_rects();
        let [names, values, ..] = columns[..] else { return Ok(None) };
        let mut top = self.rect.top;
        let is_head = |line: &&Line| {
            let gap = std::mem::replace(&mut top, line.rect.top) - line.rect.bottom;
            let is_in_place = |span: &Span| {
                span.rect.left > names.right.min(values.left) - span.size
                    || span.rect.right < values.left
            };
            gap < MAX_FRAMED_GAP * line.size()
                && line.spans.iter().all(is_in_place)
                && line.rect.right < self.rect.right + MAX_GAP * line.size()
                && !marker::starts_caption(scene.sheet, line)
        };
        let near: Vec<&Line> =
            above.iter().rev().take(MAX_HEAD_LINES).take_while(is_head).collect();
        let over_values =
            |line: &Line| line.spans.iter().filter(|it| it.rect.right > values.left).count();
        let count = near.iter().rposition(|line| over_values(line) > 0).map_or(0, |last| last + 1);
        if self.is_headless
            || !self.starts_with_data(scene)
            || !near.iter().any(|line| 2 * over_values(line) >= columns.len().max(3))
        {
            return Ok(None);
        }
        let table = self.rebuilt_with(scene, near[..count].iter().flat_map(|line| line.spans))?;
        Ok(table.filter(|table| table.width() == self.width()).map(|table| (table, count)))
    }

    /// The table that this one's text makes together with `more`.
    fn rebuilt_with<'a>(
        &'a self,
        scene: &Scene,
        more: impl Iterator<Item = &'a Span>,
    ) -> Result<Option<Self>> {
        let spans: Vec<Span> = self.spans().chain(more).copied().collect();
        let (area, em) = (Rect::around(spans.iter().map(|span| span.rect)), spans[0].size);
        let mut rules = scene.rules.within(area.grown(if self.is_framed { em } else { REACH }));
        if !self.is_framed {
            rules.vertical.retain(|rule| rule.length() > area.height() / 2.0);
        }
        Ok(Grid::new(scene, &spans, &rules, self.is_framed)?.map(Grid::into_table))
    }

    /// Whether its first row of several cells has a name and figures.
    pub(super) fn starts_with_data(&self, scene: &Scene) -> bool {
        self.cells.iter().find(|row| super::is_full_row(row)).is_some_and(|row| {
            !row[0].is_empty()
                && share(row[1..].iter().flatten(), |it| super::is_value(scene, it)) >= 0.5
        })
    }

    /// Whether `below` follows this table closely, with only the labels of sections `between` them.
    fn leads_to(&self, scene: &Scene, between: &[Line], below: &Self) -> bool {
        let Some(em) = below.spans().next().map(|span| span.size) else { return false };
        let width = self.rect.union(below.rect).width();
        let is_label = |line: &Line| {
            let is_short = line.rect.width() < MAX_LABEL_WIDTH * width
                || scene.sheet.last_char(line.last()) == Some(':');
            line.size() < MAX_LABEL_SIZE * em
                && (is_short || line.spans.len() > 1 || line.rect.left > below.rect.left + 2.0 * em)
                && !marker::starts_caption(scene.sheet, line)
        };
        let max_gap = if self.is_framed && below.is_framed { MAX_FRAMED_GAP } else { MAX_GAP };
        let rects = || between.iter().map(|line| line.rect);
        let mut steps = [self.rect].into_iter().chain(rects()).zip(rects().chain([below.rect]));
        between.len() <= MAX_LABELS
            && between.iter().all(is_label)
            && steps.all(|(upper, lower)| (-em..max_gap * em).contains(&(lower.top - upper.bottom)))
    }

    /// Whether the heads of this table serve `below` too.
    fn shares_heads_with(&self, scene: &Scene, below: &Self) -> bool {
        let is_plain =
            self.is_head_bold(scene) && !below.is_head_bold(scene) && self.width() == below.width();
        let (upper, lower) = (self.column_rects(), below.column_rects());
        // The columns are paired from the right, where the figures are.
        let mut pairs = upper.iter().rev().zip(lower.iter().rev());
        (below.starts_with_data(scene) || is_plain)
            && !self.is_headless
            && !below.is_headless
            && lower.len() <= upper.len() + 1
            && pairs.all(|(one, other)| one.overlap_x(*other) > 0.0)
    }

    /// The extent of each column's text.
    fn column_rects(&self) -> Vec<Rect> {
        let column = |at| self.column(at).map(|span| span.rect);
        (0..self.width()).map(|at| Rect::around(column(at))).collect()
    }
}
