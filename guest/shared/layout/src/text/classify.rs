//! What kind of text a span or a line is: bold, a figure, a typed rule.

use super::{Line, Sheet, Span, Word, script};
use satchel_document::Style;

/// Fewer dashes are a blank to fill in, or stand for a missing value.
const MIN_DIVIDER_CHARS: usize = 12;

impl Sheet {
    /// The share of the spans' width that is set in a style.
    pub fn share_in(&self, spans: &[Span], style: Style) -> f32 {
        if !spans.iter().any(|span| self.words(span).iter().any(|word| word.style.has(style))) {
            return 0.0;
        }
        let (mut styled, mut all) = (0.0, f32::MIN_POSITIVE);
        for span in spans {
            for word in self.words(span) {
                all += word.right - word.left;
                styled += if word.style.has(style) { word.right - word.left } else { 0.0 };
            }
        }
        styled / all
    }

    /// Whether more than half of the spans' width is set in a style.
    #[inline]
    pub fn is_mostly(&self, spans: &[Span], style: Style) -> bool {
        self.share_in(spans, style) > 0.5
    }

    /// Whether a span is a figure, such as `-1,200.5`, `(3%)` or `$ 12`.
    pub fn is_figure(&self, span: &Span) -> bool {
        let words = self.words(span).iter().filter(|word| !word.style.has(Style::SUPERSCRIPT));
        words.clone().next().is_some_and(|first| !self.first_byte(first).is_ascii_alphabetic())
            && script::is_figure(words.flat_map(|word| self.text(word).chars()))
    }

    /// Whether a span is a figure with decimals or thousands, which no year or counter has.
    pub fn is_amount(&self, span: &Span) -> bool {
        self.is_figure(span) && self.chars(span).rev().skip(1).any(|c| c == '.' || c == ',')
    }

    /// Whether a span is a currency sign, which accounts set at the far side of its figure's cell.
    pub fn is_currency_sign(&self, span: &Span) -> bool {
        self.chars(span).map(script::is_currency).eq([true])
    }

    /// Whether a span starts as only the middle of a sentence does.
    pub fn starts_lowercase(&self, span: &Span) -> bool {
        self.first_char(span).is_some_and(char::is_lowercase)
    }

    /// By its font, or since it starts with a capital and goes on with that word in smaller type.
    pub fn is_in_small_capitals(&self, line: &Line) -> bool {
        /// Their size, as a share of that of the full capitals.
        const SIZES: std::ops::Range<f32> = 0.6..0.88;
        let is_start = |pair: &[Word]| {
            self.text(&pair[0]).chars().map(char::is_uppercase).eq([true])
                && !pair[1].is_spaced
                && SIZES.contains(&(pair[1].size / pair[0].size))
                && !pair[1].style.has(Style::SUPERSCRIPT | Style::SUBSCRIPT)
                && self.text(&pair[1]).chars().take(2).map(char::is_alphabetic).eq([true; 2])
        };
        let words = self.words(line.main);
        if words.iter().all(|word| word.small_capitals) {
            return true;
        }
        // A number may come first.
        words.windows(2).take(3).any(is_start)
            && words.iter().all(|word| {
                word.size < SIZES.end * line.size() || !self.text(word).contains(char::is_lowercase)
            })
    }

    /// Whether a line is a rule that is typed with dashes or the like.
    #[inline]
    pub fn is_divider(&self, line: &Line) -> bool {
        let first = self.words(line.first()).first();
        !first.is_some_and(|word| self.first_byte(word).is_ascii_alphanumeric())
            && self.is_all_dashes(line)
    }

    #[inline(never)]
    fn is_all_dashes(&self, line: &Line) -> bool {
        let mut chars = line.spans.iter().flat_map(|span| self.chars(span));
        chars.clone().all(|c| "-=_*+─━═".contains(c)) && chars.nth(MIN_DIVIDER_CHARS - 1).is_some()
    }
}
