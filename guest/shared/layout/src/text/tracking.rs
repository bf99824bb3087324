//! Text with tracking, which is extra room between its letters, as in "C O N T E N T S".
//!
//! Each such letter has been read as a word. This finds rows of short words, measures their usual
//! gap, and widens each letter by it, so that only the true spaces remain.

use super::spans::DRAWN_GAP;
use super::{Sheet, Word, script};
use crate::statistics::{quantile, share};
use satchel_document::Style;

/// The widest gap, in ems, that designers put between the letters of a word.
const MAX_TRACKING: f32 = 1.05;
/// In ems: baselines or gaps that differ by less are the same.
const TOLERANCE: f32 = 0.1;
/// The share of the pieces of spaced-out text that are single letters.
const SINGLE_LETTERS: f32 = 0.7;
/// In ems: the widest gap in a spaced-out word of few letters, which is less than a space.
const MAX_SHORT_WORD_TRACKING: f32 = 0.22;
/// Text that is spaced out has at least so many pieces.
const MIN_LETTERS: usize = 4;
/// A piece of spaced-out text is one letter, or a few that kerning has joined.
const MAX_PIECE_BYTES: usize = 4;
/// So few single letters may just as well be words, or the headers of columns.
const SHORT_WORD_LETTERS: usize = 5;

/// Whether a word may be a piece of spaced-out text.
fn is_short(word: &Word) -> bool {
    word.text_bytes() <= MAX_PIECE_BYTES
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
    /// Lets each letter of text that is spaced out reach to the next, so that only its words are apart.
    #[inline(never)]
    pub(super) fn close_up_letters(&mut self) {
        let mut drawn = std::mem::take(&mut self.drawn);
        let follows = |one: &Word, next: &Word| {
            // Type of fixed pitch has spaces as wide as letters.
            !one.style.has(Style::CODE)
                && is_short(one)
                && is_short(next)
                && (next.baseline - one.baseline).abs() < TOLERANCE * one.size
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
                Some((one, next)) => {
                    (next.left - one.right - tracking).abs() < TOLERANCE * one.size
                }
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
        } else if words.len() > SHORT_WORD_LETTERS {
            DRAWN_GAP
        } else {
            MAX_SHORT_WORD_TRACKING
        };
        quantile(gaps, 0.4).filter(|gap| is_lettering && *gap < most * words[0].size).unwrap_or(0.0)
    }
}
