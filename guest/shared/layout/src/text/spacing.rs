//! Settles the words of a finished span: their spaces, their rise and their emphasis.

use super::SCRIPT_SIZE;
use super::spans::PLACED_GAP;
use super::words::{NARROW_SPACE, SPACE};
use super::{Sheet, Span, Word, script};
use crate::statistics::share;
use satchel_document::Style;
use std::ops::Range;

/// In ems above the baseline: smaller type within this is no script.
const ON_THE_LINE: Range<f32> = -0.1..0.2;
/// A justified line whose spaces are squeezed has at least so many narrow gaps.
const MIN_SQUEEZED_GAPS: usize = 3;
/// Its words have so many bytes on average, which tells them from spaced-out letters.
const MIN_SQUEEZED_BYTES: u32 = 3;
/// In ems: its usual gap is below this.
const SQUEEZED_SPACE: f32 = 0.18;
/// In ems: a space that is drawn but takes less room is none.
const MIN_DRAWN_SPACE: f32 = 0.03;
/// In ems: the gaps between spaced-out letters differ by less.
const EVEN: f32 = 0.08;

impl Sheet {
    /// Decides where a span has spaces, and which of its words are raised or lowered.
    pub(super) fn finish_span(&mut self, span: &Span) {
        let range = span.words.0 as usize..span.words.1 as usize;
        let draws_spaces = self.words[range.clone()].iter().skip(1).any(|word| word.is_spaced);
        let space = if !draws_spaces && self.is_squeezed(span) { NARROW_SPACE } else { SPACE };
        if self.finish_plain_span(span, draws_spaces, space) {
            return;
        }
        for index in range.clone() {
            let is_spaced = if index == range.start {
                self.words[index].is_spaced
            } else {
                self.is_space_between(&self.words[index - 1], &self.words[index], space)
                    && !(draws_spaces && self.is_letter_spaced(index, &range))
            };
            let word = &mut self.words[index];
            word.is_spaced = is_spaced;
            let rise = (span.baseline - word.baseline) / span.size;
            if word.size < SCRIPT_SIZE * span.size && !ON_THE_LINE.contains(&rise) {
                let script = if rise > 0.0 { Style::SUPERSCRIPT } else { Style::SUBSCRIPT };
                word.style = script | (word.style & (Style::STRIKE | Style::HIDDEN));
            } else if word.style.has(Style::BOLD | Style::ITALIC)
                && !self.keeps_emphasis(index, &range)
            {
                self.words[index].style =
                    self.words[index].style.with(Style::BOLD | Style::ITALIC, false);
            }
        }
    }

    /// Settles a span of words in one size, with no emphasis and a clear space between each two, and
    /// tells whether it was one. Most are.
    #[inline(never)]
    fn finish_plain_span(&mut self, span: &Span, draws_spaces: bool, space: f32) -> bool {
        let range = span.words.0 as usize..span.words.1 as usize;
        let is_even =
            |word: &Word| word.size == span.size && !word.style.has(Style::BOLD | Style::ITALIC);
        let is_apart = |[before, word]: &[Word; 2]| {
            let gap = (word.left - before.right) / span.size;
            match draws_spaces {
                true => word.is_spaced && gap > MIN_DRAWN_SPACE,
                false => gap >= space && self.first_byte(word).is_ascii(),
            }
        };
        let words = &self.words[range.clone()];
        let is_settled = words.first().is_some_and(is_even)
            && words.array_windows().all(|pair| is_even(&pair[1]) && is_apart(pair));
        if is_settled && !draws_spaces {
            self.words[range].iter_mut().skip(1).for_each(|word| word.is_spaced = true);
        }
        is_settled
    }

    /// Whether most of the gaps between a span's words are narrower than spaces usually are.
    fn is_squeezed(&self, span: &Span) -> bool {
        let words = self.words(span);
        let gaps = || {
            let gaps = words.windows(2).map(|pair| (pair[1].left - pair[0].right) / span.size);
            gaps.filter(|gap| *gap >= NARROW_SPACE)
        };
        let bytes = || words.iter().map(|word| word.text.1 - word.text.0).sum::<u32>();
        gaps().filter(|gap| *gap < SQUEEZED_SPACE).count() >= MIN_SQUEEZED_GAPS
            && share(gaps(), |gap| gap < SQUEEZED_SPACE) > 0.5
            && bytes() >= MIN_SQUEEZED_BYTES * words.len() as u32
    }

    /// Whether a word's emphasis is worth its marks: that of a sign on its own is not.
    fn keeps_emphasis(&self, index: usize, span: &Range<usize>) -> bool {
        let is_alike =
            |at: usize| span.contains(&at) && self.words[at].style == self.words[index].style;
        self.text(&self.words[index]).contains(char::is_alphanumeric)
            || is_alike(index.wrapping_sub(1))
            || is_alike(index + 1)
    }

    /// Whether the gap before a word is one of several alike between single letters, where the
    /// file, which draws its spaces, has drawn none.
    fn is_letter_spaced(&self, index: usize, span: &Range<usize>) -> bool {
        let gap = |at: usize| {
            let pair = self
                .words
                .get(at.checked_sub(1)?..=at)
                .filter(|_| span.start < at && at < span.end)?;
            let is_letter = |word: &Word| self.text(word).chars().nth(1).is_none();
            pair.iter().all(is_letter).then(|| (pair[1].left - pair[0].right) / pair[1].size)
        };
        let is_alike = |here: f32| {
            [gap(index - 1), gap(index + 1)].iter().flatten().any(|near| (near - here).abs() < EVEN)
        };
        !self.words[index].is_spaced
            && gap(index).is_some_and(|here| here < PLACED_GAP && is_alike(here))
    }

    fn is_space_between(&self, before: &Word, word: &Word, space: f32) -> bool {
        let gap = (word.left - before.right) / word.size.max(before.size);
        if word.is_spaced && gap > MIN_DRAWN_SPACE {
            return true;
        }
        let is_unspaced = !self.first_byte(word).is_ascii()
            && self.text(word).starts_with(script::is_unspaced)
            && self.text(before).ends_with(script::is_unspaced);
        gap >= if is_unspaced { PLACED_GAP } else { space }
    }
}
