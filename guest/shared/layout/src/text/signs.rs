//! Signs that accounts set apart from their figures: currencies at the far side of the cell, and per
//! cent signs and closing brackets in a narrow column of their own.

use super::{Sheet, Span, Word, script};
use crate::geometry::Rect;

/// The widest cell, in ems, across which a sign still belongs to a figure.
const MAX_GAP: f32 = 10.0;
/// In ems: the widest gap before a per cent sign or a bracket.
const MAX_ENDING_GAP: f32 = 2.5;

impl Sheet {
    /// Joins each per cent sign or bracket to the figure before it, among the spans from `first` on.
    pub(super) fn join_endings(&self, spans: &mut Vec<Span>, first: usize) {
        let is_ending = |word: &Word| matches!(self.text(word), "%" | ")" | ")%" | "%)");
        if !spans[first..].iter().skip(1).any(|span| is_ending(&self.words(span)[0])) {
            return;
        }
        for span in spans.split_off(first) {
            let words = self.words(&span);
            let belongs_to = |before: &&mut Span| {
                is_ending(&words[0])
                    && span.rect.left - before.rect.right < MAX_ENDING_GAP * span.size
                    && self
                        .last_char(before)
                        .is_some_and(|c| c.is_ascii_digit() || ")—".contains(c))
                    && self
                        .words(before)
                        .iter()
                        .all(|word| !self.text(word).contains(char::is_alphabetic))
                    && !words.iter().any(|word| self.text(word).contains(char::is_alphabetic))
            };
            match spans[first..].last_mut().filter(belongs_to) {
                Some(before) => {
                    (before.words.1, before.rect.right) = (span.words.0 + 1, words[0].right);
                    spans.extend((words.len() > 1).then(|| self.split(&span, 1).1));
                }
                None => spans.push(span),
            }
        }
    }

    /// Joins each sign to the figure after it, among the spans of one row, from `first` on.
    pub(super) fn join_signs(&self, spans: &mut Vec<Span>, first: usize) {
        let is_sign = |word: &Word| {
            !self.last_byte(word).is_ascii_alphanumeric()
                && self.text(word).chars().map(script::is_currency).eq([true])
        };
        let ends_in_sign = |span: &Span| self.words(span).last().is_some_and(is_sign);
        // In such a row, signs follow their figures.
        if !spans[first..].iter().any(ends_in_sign) || spans.last().is_some_and(ends_in_sign) {
            return;
        }
        for mut span in spans.split_off(first) {
            let is_near = |before: &Span| span.rect.left - before.rect.right < MAX_GAP * span.size;
            let is_value = || self.is_figure(&span) || self.chars(&span).all(|c| "-–—".contains(c));
            let has_own_sign = || self.chars(&span).any(script::is_currency);
            let belongs_to = |before: &&Span| {
                ends_in_sign(before) && is_near(before) && is_value() && !has_own_sign()
            };
            if let Some(&before) = spans[first..].last().filter(belongs_to) {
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
