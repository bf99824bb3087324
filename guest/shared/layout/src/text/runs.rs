//! Gathers the words that were drawn one after the other along a baseline into runs. Rows of dots
//! are dropped on the way, and tall initials are set in their first line.

use super::lines::{CLEAR_SCRIPT_SIZE, script_reach};
use super::spans::{DRAWN_GAP, PLACED_GAP};
use super::words::SPACE;
use super::{Sheet, Word, script};
use crate::geometry::{greater, lesser};
use satchel_document::Style;
use std::ops::Range;

/// In ems: how far kerning may pull a word back.
const KERNING: f32 = 0.1;
/// The fewest dots that make a leader rather than an ellipsis.
const LEADER_DOTS: usize = 5;
/// In ems: the widest gap before a script.
const SCRIPT_GAP: f32 = 0.3;
/// In ems: how far a superscript or subscript may be from the baseline.
const SCRIPT_RISE: f32 = 0.62;
/// In ems: how far a subscript may start before the end of the superscript above it.
const SCRIPT_STEP_BACK: f32 = 1.5;
/// In its own ems: no word of a line is further from the baseline.
const MAX_RISE: f32 = 1.2;
/// In ems: a wider space has been stretched.
const STRETCHED_SPACE: f32 = 0.33;
/// In a justified line, TeX makes the space after punctuation up to so many times as wide as the
/// others.
const CLAUSE_STRETCH: f32 = 3.5;
/// Any other space of a justified line is at most so many times as wide as the one before.
const WORD_STRETCH: f32 = 1.1;
/// A dot's width, as a share of a letter's.
const DOT_WIDTH: f32 = 0.55;
/// In ems: an initial reaches at least this far below the first line.
const MIN_DROP: f32 = 0.7;
/// Such an initial has more than so many times the size of its text.
const DROP_CAP_SIZE: f32 = 2.0;
/// Room for those of an ordinary page.
const USUAL_RUNS: usize = 128;
/// So many of a run's last gaps are searched for a space to compare with.
const RECENT_GAPS: usize = 4;

/// Words that were drawn one after the other along a baseline.
pub(super) struct Run {
    pub words: Range<usize>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub has_leader: bool,
}

impl Sheet {
    #[inline(never)]
    pub(super) fn runs(&mut self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::with_capacity(USUAL_RUNS);
        let mut index = 0;
        while index < self.drawn.len() {
            let (leader, is_attached) = self.take_leader(index);
            if leader == 0 || is_attached {
                self.lower_drop_cap(index);
                let word = self.drawn[index];
                match runs.last_mut().filter(|run| self.continues(run, &word)) {
                    Some(run) => {
                        (run.words.end, run.right) = (index + 1, run.right.max(word.right));
                        if self.is_more_typical(run, &word) {
                            (run.baseline, run.size) = (word.baseline, word.size);
                        }
                    }
                    None => {
                        let Word { left, right, baseline, size, .. } = word;
                        let words = index..index + 1;
                        runs.push(Run { words, left, right, baseline, size, has_leader: false });
                    }
                }
            }
            if let Some(run) = runs.last_mut() {
                run.has_leader |= leader > 0;
            }
            index += leader.max(1);
            if let Some(run) = runs.last_mut().filter(|run| !run.has_leader) {
                index = self.extend_evenly(run);
            }
        }
        runs
    }

    /// Adds the words that plainly go on with a run: in its type, on its baseline, a space apart, and
    /// with no dot at the end. Returns the index of the next.
    #[inline(never)]
    fn extend_evenly(&self, run: &mut Run) -> usize {
        let (mut end, mut right) = (run.words.end, run.right);
        for words in self.drawn[end - 1..].array_windows() {
            let [last, word, next] = words;
            let (gap, ending) = (word.left - right, self.last_byte(word));
            if !(word.size == run.size
                && word.baseline == run.baseline
                && gap > -run.size
                && (gap < PLACED_GAP * run.size
                    || (gap < DRAWN_GAP * run.size && self.first_byte(word).is_ascii_alphabetic()))
                && word.left > last.left
                && word.right > right
                && word.size <= DROP_CAP_SIZE * next.size
                && ending.is_ascii()
                && ending != b'.')
            {
                break;
            }
            (end, right) = (end + 1, word.right);
        }
        (run.words.end, run.right) = (end, right);
        end
    }

    fn continues(&self, run: &Run, word: &Word) -> bool {
        let (small, large) = (lesser(run.size, word.size), greater(run.size, word.size));
        let (last, gap) = (&self.drawn[run.words.end - 1], word.left - run.right);
        let is_figure = |word| script::is_figure(self.text(word).chars());
        let is_near = || {
            gap < PLACED_GAP * large
                || (gap < DRAWN_GAP * large && !(is_figure(last) && is_figure(word)))
                || (gap < 2.0 * DRAWN_GAP * large && self.is_stretched(run, gap))
        };
        // An index may stand under an exponent, and either may be far from the baseline.
        let is_script = small < CLEAR_SCRIPT_SIZE * large && gap < SCRIPT_GAP * large;
        let (rise, step_back) = if is_script {
            (SCRIPT_RISE * large, SCRIPT_STEP_BACK * large)
        } else {
            (script_reach(small, large), KERNING * small)
        };
        !run.has_leader
            && (word.baseline - run.baseline).abs() < rise.min(MAX_RISE * small)
            && word.left > last.left - step_back
            && gap > -large.max(step_back)
            && (is_near() || (run.words.len() == 1 && self.is_mark_before(last, gap)))
    }

    /// Whether a gap behind a run is only a space of a justified line, like those in the run.
    fn is_stretched(&self, run: &Run, gap: f32) -> bool {
        let words = &self.drawn[run.words.clone()];
        let gaps = words
            .windows(2)
            .rev()
            .take(RECENT_GAPS)
            .map(|pair| (pair[1].left - pair[0].right, pair[1].style));
        let mut spaces =
            gaps.filter(|(gap, style)| *gap > SPACE * run.size && !style.has(Style::CODE));
        let ends_clause =
            words.last().is_some_and(|word| self.text(word).ends_with(['.', ',', ';']));
        spaces.next().is_some_and(|(space, _)| {
            space > STRETCHED_SPACE * run.size
                && gap < space * if ends_clause { CLAUSE_STRETCH } else { WORD_STRETCH }
        })
    }

    /// Whether a word shows the size and baseline of its run better than those before it.
    fn is_more_typical(&self, run: &Run, word: &Word) -> bool {
        let has_letters = |word| self.text(word).contains(char::is_alphanumeric);
        word.size != run.size
            && has_letters(word)
            && (word.size > run.size
                || (run.words.len() == 2 && !has_letters(&self.drawn[run.words.start])))
    }

    /// How many words from `index` are a row of dots, and whether the first starts with text,
    /// which is then cut free.
    fn take_leader(&mut self, index: usize) -> (usize, bool) {
        const DOTS: [char; 3] = ['.', '…', '·'];
        let first = self.drawn[index];
        if self.last_byte(&first).is_ascii_alphanumeric() {
            return (0, false);
        }
        let text = self.text(&first);
        let kept = text.trim_end_matches(DOTS).len();
        if kept == text.len() || (kept > 0 && text.len() - kept < 3) {
            return (0, false);
        }
        let is_dots = |word: &&Word| {
            (word.baseline - first.baseline).abs() < 1.0
                && self.text(word).chars().all(|c| DOTS.contains(&c))
        };
        let rest = self.drawn[index + 1..].iter().take_while(is_dots);
        let dots = |text: &str| text.chars().count() + text.matches('…').count();
        let (words, count) = rest.fold((1, dots(&text[kept..])), |(words, count), word| {
            (words + 1, count + dots(self.text(word)))
        });
        let ends_entry = || match self.drawn[index + words..] {
            [page, ref rest @ ..] => {
                self.text(&page).bytes().all(|byte| byte.is_ascii_digit())
                    && rest.first().is_none_or(|next| next.left < page.left)
            }
            [] => false,
        };
        if count < LEADER_DOTS && !(words > 1 && ends_entry()) {
            return (0, false);
        }
        // A dot is about half as wide as a letter.
        let part = kept as f32 / (kept as f32 + DOT_WIDTH * dots(&text[kept..]) as f32);
        self.drawn[index].right = first.left + part * (first.right - first.left);
        self.drawn[index].text.1 = first.text.0 + kept as u32;
        (words, kept > 0)
    }

    /// Sets an initial that is several lines tall in the first of them.
    fn lower_drop_cap(&mut self, index: usize) {
        if let [cap, next, ..] = self.drawn[index..]
            && cap.size > DROP_CAP_SIZE * next.size
            && (MIN_DROP * next.size..cap.size).contains(&(cap.baseline - next.baseline))
            && (next.left - cap.right).abs() < next.size
            && self.text(&cap).chars().map(char::is_uppercase).eq([true])
        {
            self.drawn[index] = Word { left: cap.left, right: next.left, text: cap.text, ..next };
        }
    }
}
