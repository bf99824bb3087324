//! Sums, integrals and tall brackets, whose glyphs hang from far above their line.
//!
//! Each is set on the baseline of the words beside it, and a sum takes its limits along, as one word
//! of LaTeX. A displayed formula is then one line like any other.

use super::SCRIPT_SIZE;
use super::{Sheet, Word};
use satchel_io::{Budget, Result};

/// A limit has at most so many words.
const MAX_LIMIT_WORDS: usize = 24;
/// In ems: how far from its line a glyph may hang, and how far its neighbour on that line may be.
const MAX_DROP: f32 = 2.6;
const MAX_GAP: f32 = 1.0;
/// In ems: a bracket that is further off the baseline hangs.
const MIN_DROP: f32 = 0.4;
/// In ems: how wide the limits under a sum may be, to each side.
const LIMIT_REACH: f32 = 5.0;

impl Sheet {
    pub(super) fn read_operators(&mut self, budget: &Budget) -> Result<()> {
        if !self.has_maths
            || !self.drawn.iter().any(|word| word.is_latex || self.is_big_operator(word))
        {
            return Ok(());
        }
        let mut index = 0;
        while index < self.drawn.len() {
            if self.is_big_operator(&self.drawn[index]) {
                budget.spend(self.drawn.len() as u64)?;
                index = self.join_limits(index);
            }
            index += 1;
        }
        for index in (0..self.drawn.len()).rev() {
            self.lower_bracket(index);
        }
        Ok(())
    }

    /// Makes one word of the operator at `index` and its limits, on the baseline of the text after
    /// it. Returns the index of that word.
    fn join_limits(&mut self, index: usize) -> usize {
        let sign = self.drawn[index];
        let after = self.drawn[index + 1..].iter().take(2 * MAX_LIMIT_WORDS);
        let is_on_line = |word: &&Word| {
            word.size >= SCRIPT_SIZE * sign.size
                && (word.baseline - sign.baseline).abs() < MAX_DROP * sign.size
                && self.text(word).contains(char::is_alphanumeric)
                && !self.is_big_operator(word)
        };
        let Some(&line) = after.clone().find(is_on_line) else { return index };
        let is_limit = |word: &&Word| {
            word.size < SCRIPT_SIZE * line.size
                && (word.baseline - line.baseline).abs() < MAX_DROP * line.size
                && word.rect().overlap_x(sign.rect()) > -LIMIT_REACH * line.size
        };
        // A script of the word before ends where the sign starts.
        let is_over = |word: &&Word| word.right > sign.left && word.baseline < line.baseline;
        let before = self.drawn[..index].iter().rev().take(MAX_LIMIT_WORDS);
        let start = index - before.take_while(is_limit).take_while(is_over).count();
        // The upper limit of the next sum is drawn before that sum.
        let own = |word: &&Word| {
            word.left < sign.right + MAX_GAP * line.size || word.baseline > line.baseline
        };
        let end = index + 1 + after.take_while(is_limit).take_while(own).count();
        let limits = self.drawn[start..index].iter().chain(&self.drawn[index + 1..end]);
        let (above, below): (Vec<Word>, Vec<Word>) =
            limits.partition(|it| it.baseline < line.baseline);
        let right = above.iter().chain(&below).map(|it| it.right).fold(sign.right, f32::max);
        let left = above.iter().chain(&below).map(|it| it.left).fold(sign.left, f32::min);
        let word = Word { left, right, baseline: line.baseline, size: line.size, ..sign };
        if end - start == 1 || !self.fit_in_formula(&self.drawn[start..end]) {
            self.drawn[index] = word;
            return index;
        }
        let text = self.with_scripts(&sign, below, above);
        self.drawn.drain(start..end);
        self.insert(start, Word { is_latex: true, ..word }, &text);
        start
    }

    /// If the word at `index` is a tall bracket or a root, sets it on the baseline of its
    /// neighbour.
    fn lower_bracket(&mut self, index: usize) {
        let word = self.drawn[index];
        let text = self.text(&word);
        if !text.chars().all(|c| "()[]{}√".contains(c)) {
            return;
        }
        let is_beside = |other: &&Word| {
            other.size >= SCRIPT_SIZE * word.size
                && (other.baseline - word.baseline).abs() < MAX_DROP * word.size
                && (-MAX_GAP * word.size..1.0).contains(&other.rect().overlap_x(word.rect()))
        };
        let line = if text.ends_with([')', ']', '}']) {
            let is_full = |other: &&Word| other.size >= SCRIPT_SIZE * word.size;
            let is_near = |other: &&Word| {
                (other.baseline - word.baseline) < MAX_DROP * word.size && other.left < word.left
            };
            self.drawn[..index].iter().rev().take(MAX_LIMIT_WORDS).find(is_full).filter(is_near)
        } else {
            self.drawn.get(index + 1).filter(is_beside)
        };
        if let Some(line) = line.filter(|line| line.baseline - word.baseline > MIN_DROP * word.size)
        {
            self.drawn[index].baseline = line.baseline;
        }
    }
}
