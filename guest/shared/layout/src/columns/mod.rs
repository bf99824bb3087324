//! Reading order: cuts a page at the gutters between its columns.
//!
//! The items are sliced into strips, and a gutter is an empty stretch that runs through several. The
//! tallest gutter whose sides are columns, and not the cells of a table, parts the items into those
//! above it, left of it, right of it and below it. Each of the four is then cut in the same way.

mod sides;
mod table_rows;

use crate::geometry::{Rect, greater, lesser, quantile, sort_by};
use crate::scene::Scene;
use crate::text::Span;
use satchel_io::Result;
use sides::are_columns;
use std::ops::Range;

/// In ems: the narrowest gutter.
const MIN_GUTTER: f32 = 0.6;
/// In ems: a gap that may end one group of columns and start another.
const BAND_GAP: f32 = 1.2;
/// In ems: what ascenders and descenders take of a line. Tightly set lines overlap by that.
const FRINGE: f32 = 0.15;

/// Something that takes up room on the page.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Text(Span),
    /// A table that has been found already, by its index.
    Table(Rect, usize),
    /// A box whose items are read on their own, by its index, with its first place in the order of
    /// drawing.
    Panel(Rect, usize, u32),
    /// A level rule, which no gutter crosses.
    Rule(Rect),
}

impl Item {
    fn rect(&self) -> Rect {
        match *self {
            Self::Text(Span { rect, size, .. }) => {
                Rect { top: rect.top + FRINGE * size, bottom: rect.bottom - FRINGE * size, ..rect }
            }
            Self::Table(rect, _) | Self::Panel(rect, ..) | Self::Rule(rect) => rect,
        }
    }

    fn order(&self) -> Option<u32> {
        match *self {
            Self::Text(Span { order, .. }) | Self::Panel(_, _, order) => Some(order),
            _ => None,
        }
    }

    fn is_panel(&self) -> bool {
        matches!(self, Self::Panel(..))
    }

    pub fn spans(items: &[Self]) -> Vec<Span> {
        let mut spans = Vec::with_capacity(items.len());
        spans.extend(items.iter().filter_map(Self::span));
        spans
    }

    fn span(&self) -> Option<Span> {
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
pub(crate) fn regions(
    scene: &Scene,
    mut items: Vec<Item>,
    panels: &[Rect],
) -> Result<Vec<Vec<Item>>> {
    let mut contents = Vec::new();
    for panel in panels {
        let (inside, others): (Vec<Item>, _) = items
            .into_iter()
            .partition(|item| panel.holds_center_of(item.rect()) && !item.is_panel());
        items = others;
        if let Some(order) = inside.iter().filter_map(Item::order).min() {
            items.push(Item::Panel(*panel, contents.len(), order));
            contents.push(inside);
        } else {
            items.extend(inside);
        }
    }
    let (mut done, mut waiting) = (Vec::new(), vec![items]);
    while let Some(mut items) = waiting.pop() {
        match find_cut(scene, &mut items)? {
            Some((range, x)) => {
                let below = items.split_off(range.end);
                let (left, right) = partition(&items[range.start..], |it| it.rect().center_x() < x);
                items.truncate(range.start);
                waiting.extend(
                    [below, right, left, items].into_iter().filter(|part| !part.is_empty()),
                );
            }
            None => match items.iter().position(Item::is_panel) {
                Some(at) => {
                    let below = items.split_off(at + 1);
                    if let Some(Item::Panel(_, index, _)) = items.pop() {
                        waiting.extend([below, std::mem::take(&mut contents[index]), items]);
                    }
                }
                None => done.extend((!items.is_empty()).then_some(items)),
            },
        }
    }
    Ok(done)
}

/// Sorts the items from the top, and finds those beside the tallest gutter, and its `x`.
#[inline(never)]
fn find_cut(scene: &Scene, items: &mut [Item]) -> Result<Option<(Range<usize>, f32)>> {
    if scene.is_over_work_limit() {
        return Ok(None);
    }
    scene.budget.spend(20 * items.len() as u64)?;
    sort_by(items, |item| item.rect().top);
    if have_x_in_common(items) {
        return Ok(None);
    }
    let em =
        quantile(items.iter().filter_map(Item::span).map(|span| span.size), 0.5).unwrap_or(10.0);
    let strips = strips(items, MIN_GUTTER * em);
    let mut gutters = gutters(scene, &strips, MIN_GUTTER * em)?;
    sort_by(&mut gutters, |gutter| {
        strips[gutter.strips.start].rect.top - strips[gutter.strips.end - 1].rect.bottom
    });
    for gutter in gutters.into_iter().take_while(|_| !scene.is_over_work_limit()) {
        let (x, strips) = ((gutter.left + gutter.right) / 2.0, &strips[gutter.strips]);
        let beside = strips.iter().flat_map(|strip| &items[strip.items.clone()]);
        scene.budget.spend(
            2 * beside.map(|item| item.span().map_or(10, |span| span.work())).sum::<u64>(),
        )?;
        let mut bands = bands(items, strips, em);
        bands.retain(|band| {
            let content =
                || items[band.clone()].iter().filter(|item| !matches!(item, Item::Rule(_)));
            content().any(|item| item.rect().center_x() < x)
                && content().any(|item| item.rect().center_x() >= x)
        });
        if let Some(beside) = bands.iter().find_map(|band| beside_panels(items, strips, band, x)) {
            return Ok(Some((beside, x)));
        }
        let starts: Vec<Option<Span>> =
            bands.iter().map(|band| first_right_of(&items[band.clone()], x)).collect();
        let is_row = |at: usize| {
            let lines_up = |other: usize| {
                starts[at]
                    .zip(starts.get(other).copied().flatten())
                    .is_some_and(|(one, other)| one.lines_up_with(&other))
            };
            lines_up(at + 1) || lines_up(at.wrapping_sub(1))
        };
        let is_cut = |at: &usize| {
            let (band, rows) = (&bands[*at], if is_row(*at) { bands.len() } else { 1 });
            let are_columns = |rows| are_columns(scene, &items[band.clone()], x, rows);
            are_columns(rows)
                && (!table_rows::is_in_table(scene, items, band, x) || are_columns(usize::MAX))
        };
        if let Some(at) = (0..bands.len()).find(is_cut) {
            return Ok(Some((bands[at].clone(), x)));
        }
    }
    Ok(None)
}

/// As `Iterator::partition`, without growing the two sides step by step.
fn partition<T: Copy>(items: &[T], is_left: impl Fn(&T) -> bool) -> (Vec<T>, Vec<T>) {
    let count = items.iter().filter(|item| is_left(item)).count();
    let (mut left, mut right) =
        (Vec::with_capacity(count), Vec::with_capacity(items.len() - count));
    items.iter().for_each(|item| if is_left(item) { left.push(*item) } else { right.push(*item) });
    (left, right)
}

/// Whether one upright line meets all items, so that none stands beside another.
fn have_x_in_common(items: &[Item]) -> bool {
    let (mut left, mut right) = (f32::MIN, f32::MAX);
    items.iter().map(Item::rect).all(|rect| {
        (left, right) = (greater(left, rect.left), lesser(right, rect.right));
        left < right
    })
}

/// The items of a band that are read side after side because there are panels among them. Where
/// both sides are panels, text above or below them has no part in that.
fn beside_panels(
    items: &[Item],
    strips: &[Strip],
    band: &Range<usize>,
    x: f32,
) -> Option<Range<usize>> {
    let mut boxed = strips.iter().map(|strip| &strip.items).filter(|strip| {
        band.contains(&strip.start) && items[(*strip).clone()].iter().any(Item::is_panel)
    });
    let first = boxed.next()?;
    let range = first.start..boxed.next_back().unwrap_or(first).end;
    let has_panel = |is_left: bool| {
        items[range.clone()].iter().any(|it| it.is_panel() && (it.rect().center_x() < x) == is_left)
    };
    Some(if has_panel(true) && has_panel(false) { range } else { band.clone() })
}

fn first_right_of(items: &[Item], x: f32) -> Option<Span> {
    let spans = items.iter().filter_map(Item::span).filter(|span| span.rect.left > x);
    spans.min_by(|one, other| one.rect.left.total_cmp(&other.rect.left))
}

#[inline(never)]
fn strips(items: &[Item], min_gap: f32) -> Vec<Strip> {
    let mut strips: Vec<Strip> = Vec::with_capacity(items.len());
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
            edge = greater(edge, rect.right);
        }
    }
    strips
}

#[inline(never)]
fn gutters(scene: &Scene, strips: &[Strip], min_gap: f32) -> Result<Vec<Gutter>> {
    let narrowed = |gutter: &Gutter, gap: &(f32, f32)| {
        let (left, right) = (greater(gutter.left, gap.0), lesser(gutter.right, gap.1));
        (right - left >= min_gap).then_some((left, right))
    };
    let (mut open, mut closed): (Vec<Gutter>, Vec<Gutter>) = (Vec::new(), Vec::new());
    let mut next = Vec::new();
    for (index, strip) in strips.iter().enumerate() {
        if scene.is_over_work_limit() {
            return Ok(Vec::new());
        }
        scene.budget.spend((open.len() * strip.gaps.len()) as u64)?;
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
        closed.extend(open.drain(..).filter(ends));
        std::mem::swap(&mut open, &mut next);
    }
    closed.append(&mut open);
    let bounds = Rect::around(strips.iter().map(|strip| strip.rect));
    closed.retain(|gutter| gutter.left > bounds.left && gutter.right < bounds.right);
    // A gutter may have begun beside another that led nowhere.
    for gutter in &mut closed {
        while !scene.is_over_work_limit()
            && let Some(above) = strips[..gutter.strips.start].last()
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
#[inline(never)]
fn bands(items: &[Item], strips: &[Strip], em: f32) -> Vec<Range<usize>> {
    let orders = |strip: &Strip| items[strip.items.clone()].iter().filter_map(Item::order);
    let mut first_below = vec![u32::MAX; strips.len() + 1];
    for (index, strip) in strips.iter().enumerate().rev() {
        first_below[index] = orders(strip).fold(first_below[index + 1], u32::min);
    }
    let mut bands: Vec<Range<usize>> = Vec::new();
    let (mut last_above, mut bottom) = (0, f32::MIN);
    for (strip, first_below) in strips.iter().zip(first_below) {
        let is_apart = strip.rect.top - bottom > BAND_GAP * em && last_above < first_below;
        match bands.last_mut().filter(|_| !is_apart) {
            Some(band) => band.end = strip.items.end,
            None => bands.push(strip.items.clone()),
        }
        (last_above, bottom) = (orders(strip).fold(last_above, u32::max), strip.rect.bottom);
    }
    bands
}
