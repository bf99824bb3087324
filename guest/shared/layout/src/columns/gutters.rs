//! Finds the gutters among items that are sorted from the top.
//!
//! Items that overlap in height form a strip. A sweep from the top keeps a list of the gutters that
//! are still open. Each gap of the next strip narrows the gutters that it overlaps, or opens a new
//! one, and a gutter that meets no gap is closed.

use super::Item;
use crate::geometry::{Rect, greater, lesser, sort_by};
use crate::scene::Scene;
use satchel_io::Result;
use std::ops::Range;

/// Items that overlap in height, so that no horizontal cut can separate them.
pub(super) struct Strip {
    pub items: Range<usize>,
    pub rect: Rect,
    /// Its empty stretches from left to right, the margins included.
    gaps: Vec<(f32, f32)>,
}

/// A range of `x` that is empty in several consecutive strips.
pub(super) struct Gutter {
    pub left: f32,
    pub right: f32,
    pub strips: Range<usize>,
}

#[inline(never)]
pub(super) fn strips(items: &[Item], min_gap: f32) -> Vec<Strip> {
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
pub(super) fn gutters(scene: &Scene, strips: &[Strip], min_gap: f32) -> Result<Vec<Gutter>> {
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
    // A gutter may start higher up than the sweep saw, beside another that then closed.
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
/// In ems: a gap that may end one group of columns and start another.
const BAND_GAP: f32 = 1.2;

/// Groups strips into bands, each as its range of items. A band ends at a wide gap, if everything
/// above that gap was drawn before anything below it.
#[inline(never)]
pub(super) fn bands(items: &[Item], strips: &[Strip], em: f32) -> Vec<Range<usize>> {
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
