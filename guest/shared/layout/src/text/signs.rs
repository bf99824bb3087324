//! Currency signs, which accounts set at the far side of their figure's cell.

use super::{Sheet, Span, Word, script};
use crate::geometry::Rect;

/// The widest cell, in ems, across which a sign still belongs to a figure.
const MAX_GAP: f32 = 10.0;

impl Sheet {
    /// Joins each sign to the figure after it, among the spans of one row, from `first` on.
    pub(super) fn join_signs(&self, spans: &mut Vec<Span>, first: usize) {
        let is_sign = |word: &Word| self.text(word).chars().map(script::is_currency).eq([true]);
        let ends_in_sign = |span: &Span| self.words(span).last().is_some_and(is_sign);
        // In such a row, signs follow their figures.
        if !spans[first..].iter().any(ends_in_sign) || spans.last().is_some_and(ends_in_sign) {
            return;
        }
        for mut span in spans.split_off(first) {
            let is_near = |before: &Span| span.rect.left - before.rect.right < MAX_GAP * span.size;
            let is_value = || self.is_figure(&span) || self.chars(&span).all(|c| "-–—".contains(c));
            let has_own_sign = || self.chars(&span).any(script::is_currency);
            let is_due = |before: &&Span| {
                ends_in_sign(before) && is_near(before) && is_value() && !has_own_sign()
            };
            if let Some(&before) = spans[first..].last().filter(is_due) {
                // In a tight table it stands nearer to the figure before it.
                let (head, sign) = match self.words(&before).len() {
                    1 => (None, before),
                    count => {
                        let (head, sign) = self.split(&before, count - 1);
                        (Some(head), sign)
                    }
                };
                if head.is_none_or(|head| self.is_figure(&head)) {
                    spans.pop();
                    spans.extend(head);
                    let rect = Rect { left: sign.rect.left, ..span.rect };
                    span = Span { rect, words: (sign.words.0, span.words.1), ..span };
                }
            }
            spans.push(span);
        }
    }
}
