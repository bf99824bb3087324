//! Reading order: cuts a page at the gutters between its columns.
//!
//! The items are sliced into strips, and a gutter is an empty stretch that runs through several. The
//! tallest gutter whose sides are columns, and not the cells of a table, parts the items into those
//! above it, left of it, right of it and below it. Each of the four is then cut in the same way.

mod gutters;
mod sides;
mod table_rows;

use crate::DEFAULT_TYPE_SIZE;
use crate::geometry::{Rect, greater, lesser, sort_by};
use crate::scene::Scene;
use crate::statistics::quantile;
use crate::text::Span;
use gutters::{Strip, bands, gutters, strips};
use satchel_io::Result;
use sides::{SURELY_A_TABLE, are_columns};
use std::ops::Range;

/// In ems: the narrowest gutter. A space between words is narrower.
const MIN_GUTTER: f32 = 0.6;
/// In ems: tightly set lines overlap by their ascenders and descenders. This much is taken off the
/// top and the bottom of each span, so that such lines fall into separate strips.
const LINE_OVERLAP: f32 = 0.15;

/// Something that takes up room on the page.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Text(Span),
    /// A table that has been found already, by its index.
    Table(Rect, usize),
    /// A box whose items are read on their own, by its index, with its first place in the order of
    /// drawing.
    Panel(Rect, usize, u32),
    /// A horizontal rule, which no gutter crosses.
    Rule(Rect),
}

impl Item {
    fn rect(&self) -> Rect {
        match *self {
            Self::Text(Span { rect, size, .. }) => Rect {
                top: rect.top + LINE_OVERLAP * size,
                bottom: rect.bottom - LINE_OVERLAP * size,
                ..rect
            },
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
    // `waiting` is a stack, so pieces are pushed in reverse reading order.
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
            // With no gutter left, a panel's content is read where the panel stands.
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
    let sizes = items.iter().filter_map(Item::span).map(|span| span.size);
    let em = quantile(sizes, 0.5).unwrap_or(DEFAULT_TYPE_SIZE);
    let strips = strips(items, MIN_GUTTER * em);
    let mut gutters = gutters(scene, &strips, MIN_GUTTER * em)?;
    // The tallest first.
    sort_by(&mut gutters, |gutter| {
        strips[gutter.strips.start].rect.top - strips[gutter.strips.end - 1].rect.bottom
    });
    for gutter in gutters.into_iter().take_while(|_| !scene.is_over_work_limit()) {
        let (x, strips) = ((gutter.left + gutter.right) / 2.0, &strips[gutter.strips]);
        let beside = strips.iter().flat_map(|strip| &items[strip.items.clone()]);
        let work: u64 = beside.map(|item| item.span().map_or(10, |span| span.work())).sum();
        scene.budget.spend(2 * work)?;
        let mut bands = bands(items, strips, em);
        // Only a band with content on both sides can be cut here.
        bands.retain(|band| {
            let content =
                || items[band.clone()].iter().filter(|item| !matches!(item, Item::Rule(_)));
            content().any(|item| item.rect().center_x() < x)
                && content().any(|item| item.rect().center_x() >= x)
        });
        if let Some(beside) = bands.iter().find_map(|band| beside_panels(items, strips, band, x)) {
            return Ok(Some((beside, x)));
        }
        // Bands whose right sides line up with each other may be the rows of one table.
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
                && (!table_rows::is_in_table(scene, items, band, x) || are_columns(SURELY_A_TABLE))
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

/// Whether one vertical line meets all items, so that none stands beside another.
fn have_x_in_common(items: &[Item]) -> bool {
    let (mut left, mut right) = (f32::MIN, f32::MAX);
    items.iter().map(Item::rect).all(|rect| {
        (left, right) = (greater(left, rect.left), lesser(right, rect.right));
        left < right
    })
}

/// If a band has panels, the items to cut at `x`: panels are always read one side after the other.
/// With panels on both sides, the text above and below them is left out of the cut.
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
