//! Settles the words of a finished span: their spaces, their rise and their emphasis.

use super::spans::PLACED_GAP;
use super::words::SPACE;
use super::{Sheet, Span, Word, script};
use crate::geometry::{quantile, share};
use satchel_document::Style;
use std::ops::Range;

impl Sheet {
    /// Decides where a span has spaces, and which of its words are raised or lowered.
    pub(super) fn settle(&mut self, span: &Span) {
        let range = span.words.0 as usize..span.words.1 as usize;
        let draws_spaces = self.words[range.clone()].iter().skip(1).any(|word| word.is_spaced);
        let tracking = self.tracking(&self.words[range.clone()]);
        for index in range.clone() {
            let is_spaced = if index == range.start {
                self.words[index].is_spaced
            } else {
                self.is_space_between(&self.words[index - 1], &self.words[index], tracking)
                    && !(draws_spaces && self.is_lettered(index, &range))
            };
            let word = &mut self.words[index];
            word.is_spaced = is_spaced;
            let rise = (span.baseline - word.baseline) / span.size;
            if word.size < 0.88 * span.size && !(-0.1..=0.2).contains(&rise) {
                word.style = if rise > 0.0 { Style::SUPERSCRIPT } else { Style::SUBSCRIPT };
            } else if word.style.has(Style::BOLD | Style::ITALIC) && !self.has_say(index, &range) {
                self.words[index].style =
                    self.words[index].style.with(Style::BOLD | Style::ITALIC, false);
            }
        }
    }

    /// Whether a word's emphasis is worth its marks: that of a sign on its own is not.
    fn has_say(&self, index: usize, span: &Range<usize>) -> bool {
        let is_alike =
            |at: usize| span.contains(&at) && self.words[at].style == self.words[index].style;
        self.text(&self.words[index]).contains(char::is_alphanumeric)
            || is_alike(index.wrapping_sub(1))
            || is_alike(index + 1)
    }

    /// Whether the gap before a word is one of several alike between single letters, where the
    /// file, which draws its spaces, has drawn none.
    fn is_lettered(&self, index: usize, span: &Range<usize>) -> bool {
        let gap = |at: usize| {
            let pair = self
                .words
                .get(at.checked_sub(1)?..=at)
                .filter(|_| span.start < at && at < span.end)?;
            let is_letter = |word: &Word| self.text(word).chars().nth(1).is_none();
            pair.iter().all(is_letter).then(|| (pair[1].left - pair[0].right) / pair[1].size)
        };
        let is_alike = |here: f32| {
            [gap(index - 1), gap(index + 1)].iter().flatten().any(|near| (near - here).abs() < 0.08)
        };
        !self.words[index].is_spaced
            && gap(index).is_some_and(|here| here < PLACED_GAP && is_alike(here))
    }

    /// The gap between the letters of text that is spaced out, or 0.
    fn tracking(&self, words: &[Word]) -> f32 {
        let is_single = |word: &Word| self.text(word).chars().nth(1).is_none();
        if words.len() < 4 || share(words, is_single) < 0.8 {
            return 0.0;
        }
        let is_letter = |word: &Word| self.text(word).starts_with(char::is_alphabetic);
        let pairs =
            words.windows(2).filter(|pair| !pair[1].is_spaced && pair.iter().all(is_letter));
        let gaps: Vec<f32> = pairs.map(|pair| pair[1].left - pair[0].right).collect();
        let is_lettering = 2 * gaps.len() >= words.len();
        quantile(gaps, 0.4)
            .filter(|gap| is_lettering && (words.len() > 5 || *gap < 0.22 * words[0].size))
            .map_or(0.0, |gap| gap.max(0.0))
    }

    fn is_space_between(&self, before: &Word, word: &Word, tracking: f32) -> bool {
        let gap = (word.left - before.right - tracking) / word.size.max(before.size);
        if word.is_spaced && gap > 0.03 {
            return true;
        }
        let is_unspaced = self.text(word).starts_with(script::is_unspaced)
            && self.text(before).ends_with(script::is_unspaced);
        gap >= if is_unspaced { PLACED_GAP } else { SPACE }
    }
}
