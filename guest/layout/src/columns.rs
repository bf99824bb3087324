//! Reading order: cuts a page at the gutters between its columns.
//!
//! A gap between the columns of a table looks like a gutter too. What tells them apart is
//! whether the text beside it flows, and whether it was drawn side by side or row by row.

use crate::geometry::{Rect, quantile, share, sort_by};
use crate::scene::Scene;
use crate::text::{Line, Span, lines, script};
use satchel_io::Result;
use std::ops::Range;

/// Something that takes up room on the page.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Text(Span),
    /// A table that has been found already, by its index.
    Table(Rect, usize),
    /// A level rule, which no gutter crosses.
    Rule(Rect),
}

impl Item {
    fn rect(&self) -> Rect {
        match *self {
            // Without ascenders and descenders, so that tightly set lines stay apart.
            Self::Text(Span { rect, size, .. }) => {
                Rect { top: rect.top + 0.15 * size, bottom: rect.bottom - 0.15 * size, ..rect }
            }
            Self::Table(rect, _) | Self::Rule(rect) => rect,
        }
    }

    pub fn span(&self) -> Option<Span> {
        if let Self::Text(span) = self { Some(*span) } else { None }
    }
}

/// Items that no level cut can part.
struct Strip {
    items: Range<usize>,
    rect: Rect,
    /// Its empty stretches from left to right, the margins included.
    gaps: Vec<(f32, f32)>,
}

/// A stretch that is empty in several strips running.
struct Gutter {
    left: f32,
    right: f32,
    strips: Range<usize>,
}

/// Parts the items into regions of one column each, in reading order.
pub(crate) fn regions(scene: &Scene, items: Vec<Item>) -> Result<Vec<Vec<Item>>> {
    let (mut done, mut waiting) = (Vec::new(), vec![items]);
    while let Some(mut items) = waiting.pop() {
        match find_cut(scene, &mut items)? {
            Some((range, x)) => {
                let below = items.split_off(range.end);
                let (left, right) =
                    items.drain(range.start..).partition(|item| item.rect().center_x() < x);
                waiting.extend(
                    [below, right, left, items].into_iter().filter(|part| !part.is_empty()),
                );
            }
            None => done.push(items),
        }
    }
    Ok(done)
}

/// Sorts the items from the top, and finds those beside the tallest gutter, and its `x`.
fn find_cut(scene: &Scene, items: &mut [Item]) -> Result<Option<(Range<usize>, f32)>> {
    scene.budget.spend(20 * items.len() as u64)?;
    sort_by(items, |item| item.rect().top);
    let em =
        quantile(items.iter().filter_map(Item::span).map(|span| span.size), 0.5).unwrap_or(10.0);
    let strips = strips(items, 0.6 * em);
    let mut gutters = gutters(scene, &strips, 0.6 * em)?;
    sort_by(&mut gutters, |gutter| {
        strips[gutter.strips.start].rect.top - strips[gutter.strips.end - 1].rect.bottom
    });
    for gutter in gutters {
        let (x, strips) = ((gutter.left + gutter.right) / 2.0, &strips[gutter.strips]);
        scene
            .budget
            .spend(20 * strips.iter().map(|strip| strip.items.len() as u64).sum::<u64>())?;
        let mut bands = bands(items, strips, em);
        bands.retain(|band| {
            let content =
                || items[band.clone()].iter().filter(|item| !matches!(item, Item::Rule(_)));
            content().any(|item| item.rect().center_x() < x)
                && content().any(|item| item.rect().center_x() >= x)
        });
        let is_one_of_many = bands.len() > 2;
        let cut = bands
            .into_iter()
            .find(|band| are_columns(scene, &items[band.clone()], x, is_one_of_many));
        if let Some(band) = cut {
            return Ok(Some((band, x)));
        }
    }
    Ok(None)
}

fn strips(items: &[Item], min_gap: f32) -> Vec<Strip> {
    let mut strips: Vec<Strip> = Vec::new();
    for (index, rect) in items.iter().map(Item::rect).enumerate() {
        match strips.last_mut().filter(|strip| rect.top < strip.rect.bottom) {
            Some(strip) => (strip.items.end, strip.rect) = (index + 1, strip.rect.union(rect)),
            None => strips.push(Strip { items: index..index + 1, rect, gaps: Vec::new() }),
        }
    }
    let bounds = Rect::around(strips.iter().map(|strip| strip.rect));
    let mut rects = Vec::new();
    for strip in &mut strips {
        rects.clear();
        rects.extend(items[strip.items.clone()].iter().map(Item::rect));
        rects.push(Rect { left: bounds.right, ..bounds });
        sort_by(&mut rects, |rect| rect.left);
        let mut edge = bounds.left;
        for rect in &rects {
            if rect.left - edge >= min_gap {
                strip.gaps.push((edge, rect.left));
            }
            edge = edge.max(rect.right);
        }
    }
    strips
}

fn gutters(scene: &Scene, strips: &[Strip], min_gap: f32) -> Result<Vec<Gutter>> {
    let narrowed = |gutter: &Gutter, gap: &(f32, f32)| {
        let (left, right) = (gutter.left.max(gap.0), gutter.right.min(gap.1));
        (right - left >= min_gap).then_some((left, right))
    };
    let (mut open, mut closed): (Vec<Gutter>, Vec<Gutter>) = (Vec::new(), Vec::new());
    for (index, strip) in strips.iter().enumerate() {
        scene.budget.spend((open.len() * strip.gaps.len()) as u64)?;
        let mut next = Vec::new();
        for gap in &strip.gaps {
            let count = next.len();
            next.extend(open.iter().filter_map(|gutter| {
                let (left, right) = narrowed(gutter, gap)?;
                Some(Gutter { left, right, strips: gutter.strips.start..index + 1 })
            }));
            if next.len() == count {
                next.push(Gutter { left: gap.0, right: gap.1, strips: index..index + 1 });
            }
        }
        let ends = |gutter: &Gutter| strip.gaps.iter().all(|gap| narrowed(gutter, gap).is_none());
        closed.extend(std::mem::replace(&mut open, next).into_iter().filter(ends));
    }
    closed.append(&mut open);
    let bounds = Rect::around(strips.iter().map(|strip| strip.rect));
    closed.retain(|gutter| gutter.left > bounds.left && gutter.right < bounds.right);
    // A gutter may have begun beside another that led nowhere.
    for gutter in &mut closed {
        while let Some(above) = strips[..gutter.strips.start].last()
            && let Some(sides) = above.gaps.iter().find_map(|gap| narrowed(gutter, gap))
        {
            scene.budget.spend(above.gaps.len() as u64)?;
            (gutter.left, gutter.right) = sides;
            gutter.strips.start -= 1;
        }
    }
    Ok(closed)
}

/// Parts strips at each wide gap above which everything was drawn before anything below.
fn bands(items: &[Item], strips: &[Strip], em: f32) -> Vec<Range<usize>> {
    let orders = |strip: &Strip| {
        items[strip.items.clone()].iter().filter_map(Item::span).map(|span| span.order)
    };
    let mut first_below = vec![u32::MAX; strips.len() + 1];
    for (index, strip) in strips.iter().enumerate().rev() {
        first_below[index] = orders(strip).fold(first_below[index + 1], u32::min);
    }
    let mut bands: Vec<Range<usize>> = Vec::new();
    let (mut last_above, mut bottom) = (0, f32::MIN);
    for (strip, first_below) in strips.iter().zip(first_below) {
        let is_apart = strip.rect.top - bottom > 1.2 * em && last_above < first_below;
        match bands.last_mut().filter(|_| !is_apart) {
            Some(band) => band.end = strip.items.end,
            None => bands.push(strip.items.clone()),
        }
        (last_above, bottom) = (orders(strip).fold(last_above, u32::max), strip.rect.bottom);
    }
    bands
}

/// What the text on one side of a gutter is like.
struct Side<'a> {
    lines: Vec<Line<'a>>,
    /// The share of lines that are long enough for running text.
    long: f32,
    /// The share of lines with a figure on its own.
    figures: f32,
    is_prose: bool,
}

impl<'a> Side<'a> {
    fn new(scene: &Scene, spans: &'a mut [Span]) -> Self {
        let lines = lines(spans);
        let usual = quantile(lines.iter().map(|line| line.main.rect.width()), 0.75).unwrap_or(0.0);
        let is_long = |line: &Line| line.main.rect.width() > 8.0 * line.size();
        let full = share(&lines, |line| is_long(line) && line.main.rect.width() > 0.75 * usual);
        let runs_on = share(&lines, |line| {
            scene
                .sheet
                .chars(line.main)
                .next()
                .is_some_and(|c| c.is_lowercase() || script::is_caseless(c))
        });
        let figures =
            share(&lines, |line| line.spans.iter().any(|span| scene.sheet.is_figure(span)));
        let is_prose = lines.len() >= 3 && full >= 0.5 && runs_on >= 0.25 && figures < 0.5;
        Self { long: share(&lines, is_long), figures, is_prose, lines }
    }

    /// The share of its lines that stand level with one of `other`.
    fn level_with(&self, other: &Self) -> f32 {
        share(&self.lines, |line| {
            let slack = 0.15 * line.size();
            let at =
                other.lines.partition_point(|other| other.baseline() < line.baseline() - slack);
            other.lines.get(at).is_some_and(|other| other.baseline() <= line.baseline() + slack)
        })
    }
}

fn are_columns(scene: &Scene, items: &[Item], x: f32, is_one_of_many: bool) -> bool {
    let mut spans: Vec<Span> = items.iter().filter_map(Item::span).collect();
    spans.sort_unstable_by_key(|span| span.order);
    let is_left = |span: &Span| span.rect.center_x() < x;
    let crossings = spans.windows(2).filter(|pair| is_left(&pair[0]) != is_left(&pair[1])).count();
    let (mut left, mut right): (Vec<Span>, Vec<Span>) = spans.into_iter().partition(is_left);
    let (left, right) = (Side::new(scene, &mut left), Side::new(scene, &mut right));
    let (few, many) =
        if left.lines.len() < right.lines.len() { (&left, &right) } else { (&right, &left) };
    let are_prose = left.is_prose && right.is_prose;
    if is_one_of_many {
        return are_prose && few.lines.len() >= 5;
    }
    if items.iter().any(|item| matches!(item, Item::Table(..))) {
        return true;
    }
    if crossings > 1 + few.lines.len() / 4 {
        let is_drawn_across = crossings >= few.lines.len();
        return are_prose && few.lines.len() >= if is_drawn_across { 4 } else { 12 };
    }
    let has_figures = right.figures.max(left.figures) >= 0.5;
    are_prose
        || (few.level_with(many) < 0.6 && many.lines.len() >= 2 + usize::from(has_figures))
        || (!has_figures && few.lines.len() >= 2 && left.long.min(right.long) >= 0.6)
        || (!has_figures && few.lines.len() >= 3 && many.is_prose)
        || (!has_figures && few.lines.len() >= 25)
        || (many.is_prose
            && many.lines.len() >= 5
            && 2 * few.lines.len() < many.lines.len()
            && few.long > 0.0)
}
