//! Spans that stand side by side.

use super::Span;
use crate::geometry::{Rect, greater, lesser, sort_by};

/// Type under this share of the size beside it may join that line from well off its baseline.
pub(super) const CLEAR_SCRIPT_SIZE: f32 = 0.85;
/// In ems: how far apart the baselines of one line may be.
const SAME_SIZE_REACH: f32 = 0.4;
/// A span with so many times the size of the line so far shows its true baseline.
const LARGER: f32 = 1.15;

/// One or more spans at the same height, from left to right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub spans: &'a [Span],
    pub rect: Rect,
    /// The span with the most text, whose type stands for the line's.
    pub main: &'a Span,
}

impl<'a> Line<'a> {
    pub fn new(spans: &'a [Span]) -> Option<Self> {
        if let [main] = spans {
            return Some(Self { spans, rect: main.rect, main });
        }
        let main =
            spans.iter().max_by(|one, other| one.rect.width().total_cmp(&other.rect.width()))?;
        Some(Self { spans, rect: Rect::around(spans.iter().map(|span| span.rect)), main })
    }

    pub fn size(&self) -> f32 {
        self.main.size
    }

    pub fn baseline(&self) -> f32 {
        self.main.baseline
    }

    pub fn first(&self) -> &'a Span {
        self.spans.first().unwrap_or(self.main)
    }

    pub fn last(&self) -> &'a Span {
        self.spans.last().unwrap_or(self.main)
    }
}

/// How far the baseline of small type may be from that of the large type in its line: about half
/// its own size, and a little more beside larger type.
pub(super) fn script_reach(small: f32, large: f32) -> f32 {
    0.55 * small + 0.1 * large
}

/// Sorts spans into lines, from the top down.
pub(crate) fn lines(mut spans: &mut [Span]) -> Vec<Line<'_>> {
    sort_by(spans, |span| span.baseline);
    let mut lines = Vec::with_capacity(spans.len());
    while let Some(&(mut anchor)) = spans.first() {
        let is_level = |span: &&Span| {
            let (small, large) = (lesser(span.size, anchor.size), greater(span.size, anchor.size));
            let reach = if small < CLEAR_SCRIPT_SIZE * large {
                script_reach(small, large)
            } else {
                SAME_SIZE_REACH * large
            };
            let is_level = span.baseline - anchor.baseline <= reach;
            if is_level && span.size > LARGER * anchor.size {
                anchor = **span;
            }
            is_level
        };
        let count = spans.iter().take_while(is_level).count().max(1);
        let (line, rest) = spans.split_at_mut(count);
        sort_by(line, |span| span.rect.left);
        lines.extend(Line::new(line));
        spans = rest;
    }
    lines
}
