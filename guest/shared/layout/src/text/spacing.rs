//! Settles the words of a finished span: their spaces, their rise and their emphasis.

use super::spans::{DRAWN_GAP, PLACED_GAP};
use super::words::{NARROW_SPACE, SPACE};
use super::{Sheet, Span, Word, script};
use crate::geometry::{quantile, share};
use satchel_document::Style;
use std::ops::Range;

/// The widest gap, in ems, that designers put between the letters of a word.
const MAX_TRACKING: f32 = 1.05;
/// In ems above the baseline: smaller type within this is no script.
const ON_THE_LINE: Range<f32> = -0.1..0.2;
/// A squeezed line has so many gaps, and so many bytes to a word: spaced-out letters have fewer.
const MIN_SQUEEZED_GAPS: usize = 3;
const MIN_SQUEEZED_BYTES: u32 = 3;
/// In ems: its usual gap is below this.
const SQUEEZED_SPACE: f32 = 0.18;
/// In ems: baselines or gaps that differ by less are the same.
const WOBBLE: f32 = 0.1;
/// The share of the pieces of spaced-out text that are single letters.
const SINGLE_LETTERS: f32 = 0.7;
/// In ems: the widest gap in a spaced-out word of few letters, which is less than a space.
const BRIEF_TRACKING: f32 = 0.22;
/// In ems: a space that is drawn but takes less room is none.
const MIN_DRAWN_SPACE: f32 = 0.03;
/// A script is smaller than this share of its line.
const SCRIPT_SIZE: f32 = 0.88;
/// In ems: the gaps between spaced-out letters differ by less.
const EVEN: f32 = 0.08;

/// Text that is spaced out has at least so many pieces.
const MIN_LETTERS: usize = 4;

/// Whether a word may be one of those pieces. Kerning may have joined a few letters.
fn is_short(word: &Word) -> bool {
    word.text_bytes() <= 4
}

/// How many words stand before the first row of short ones that is long enough to be spaced out.
#[inline(never)]
fn before_short_words(words: &[Word]) -> usize {
    let mut row = 0;
    let ends_row = |word| {
        row = (row + 1) * usize::from(is_short(word));
        row == MIN_LETTERS
    };
    words.iter().position(ends_row).map_or(words.len(), |last| last + 1 - MIN_LETTERS)
}

impl Sheet {
    /// Decides where a span has spaces, and which of its words are raised or lowered.
    pub(super) fn settle(&mut self, span: &Span) {
        let range = span.words.0 as usize..span.words.1 as usize;
        let draws_spaces = self.words[range.clone()].iter().skip(1).any(|word| word.is_spaced);
        let space = if !draws_spaces && self.is_squeezed(span) { NARROW_SPACE } else { SPACE };
        if self.settle_evenly(span, draws_spaces, space) {
            return;
        }
        for index in range.clone() {
            let is_spaced = if index == range.start {
                self.words[index].is_spaced
            } else {
                self.is_space_between(&self.words[index - 1], &self.words[index], space)
                    && !(draws_spaces && self.is_lettered(index, &range))
            };
            let word = &mut self.words[index];
            word.is_spaced = is_spaced;
            let rise = (span.baseline - word.baseline) / span.size;
            if word.size < SCRIPT_SIZE * span.size && !ON_THE_LINE.contains(&rise) {
                let script = if rise > 0.0 { Style::SUPERSCRIPT } else { Style::SUBSCRIPT };
                word.style = script | (word.style & (Style::STRIKE | Style::HIDDEN));
            } else if word.style.has(Style::BOLD | Style::ITALIC) && !self.has_say(index, &range) {
                self.words[index].style =
                    self.words[index].style.with(Style::BOLD | Style::ITALIC, false);
            }
        }
    }

    /// Settles a span of words in one size, with no emphasis and a clear space between each two, and
    /// tells whether it was one. Most are.
    #[inline(never)]
    fn settle_evenly(&mut self, span: &Span, draws_spaces: bool, space: f32) -> bool {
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
            [gap(index - 1), gap(index + 1)].iter().flatten().any(|near| (near - here).abs() < EVEN)
        };
        !self.words[index].is_spaced
            && gap(index).is_some_and(|here| here < PLACED_GAP && is_alike(here))
    }

    /// Lets each letter of text that is spaced out reach to the next, so that only its words are apart.
    #[inline(never)]
    pub(super) fn close_up_letters(&mut self) {
        let mut drawn = std::mem::take(&mut self.drawn);
        let follows = |one: &Word, next: &Word| {
            // Type of fixed pitch has spaces as wide as letters.
            !one.style.has(Style::CODE)
                && is_short(one)
                && is_short(next)
                && (next.baseline - one.baseline).abs() < WOBBLE * one.size
                && (0.0..2.0 * MAX_TRACKING + 0.5).contains(&((next.left - one.right) / one.size))
        };
        let mut start = 0;
        loop {
            start += before_short_words(&drawn[start..]);
            let Some(length) = drawn[start..].chunk_by(follows).next().map(<[Word]>::len) else {
                break;
            };
            let letters = start..start + length;
            start = letters.end;
            let tracking =
                if length < MIN_LETTERS { 0.0 } else { self.tracking(&drawn[letters.clone()]) };
            // In "a b c and d", the gaps are the spaces of the line.
            let is_as_far = |at: usize| match drawn.get(at.wrapping_sub(1)).zip(drawn.get(at)) {
                Some((one, next)) => (next.left - one.right - tracking).abs() < WOBBLE * one.size,
                None => false,
            };
            if tracking > 0.0 && !is_as_far(letters.start) && !is_as_far(letters.end) {
                for index in letters.skip(1) {
                    drawn[index - 1].right =
                        drawn[index].left.min(drawn[index - 1].right + tracking);
                }
            }
        }
        self.drawn = drawn;
    }

    /// The gap between the letters of text that is spaced out, or 0.
    fn tracking(&self, words: &[Word]) -> f32 {
        if share(words, |word| self.text(word).chars().nth(1).is_none()) < SINGLE_LETTERS {
            return 0.0;
        }
        let is_letter = |word: &Word| {
            self.text(word).starts_with(|c: char| c.is_alphabetic() && !script::is_unspaced(c))
        };
        let pairs =
            words.windows(2).filter(|pair| !pair[1].is_spaced && pair.iter().all(is_letter));
        let gaps: Vec<f32> = pairs.map(|pair| pair[1].left - pair[0].right).collect();
        let is_lettering = 2 * gaps.len() >= words.len();
        // A few letters that are as far apart as words may be words, and wider ones heads of columns.
        let has_words = words[1..].iter().any(|word| word.is_spaced);
        let most = if has_words {
            MAX_TRACKING
        } else if words.len() > 5 {
            DRAWN_GAP
        } else {
            BRIEF_TRACKING
        };
        quantile(gaps, 0.4).filter(|gap| is_lettering && *gap < most * words[0].size).unwrap_or(0.0)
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
