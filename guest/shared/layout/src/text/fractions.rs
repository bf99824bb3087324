//! Fractions, which become one word of LaTeX.
//!
//! A fraction's bar is a short rule that is as wide as the wider of what stands centred over and
//! under it. The two were drawn one after the other, which tells them from a sum in a table. And
//! either a line of text runs up to the bar, or they hold signs of arithmetic, which tells them from
//! an underlined heading. The shortest bars come first, so that fractions nest.

use super::{Sheet, Word};
use crate::geometry::{Rect, sort_by};
use crate::rules::Rule;
use satchel_document::Style;
use satchel_io::{Budget, Result};
use std::ops::Range;

/// In points: half a page's width.
const MAX_BAR: f32 = 300.0;
/// A page with more short rules is a table or a drawing, and only so many are looked at.
const MAX_BARS: usize = 150;
/// In ems: how far the bar lies above the baseline of its line.
pub(super) const AXIS: f32 = 0.27;
/// In ems: how far the baselines of the two parts, with their scripts, are from the bar.
const ABOVE: Range<f32> = 0.05..1.5;
const BELOW: Range<f32> = 0.4..1.7;
/// In ems: how far a bar reaches past its text, and how far off its middle that may be.
const OVERHANG: Range<f32> = -0.2..0.45;
const OFF_CENTRE: f32 = 0.3;
/// In ems: how far from the bar the text of its line may be.
const LINE_REACH: f32 = 1.2;
const OPERATORS: &str = "+−×·⋅=∂√∑∫";

impl Sheet {
    /// Takes their bars out of `horizontal`.
    pub(super) fn read_fractions(
        &mut self,
        horizontal: &mut Vec<Rule>,
        budget: &Budget,
    ) -> Result<()> {
        let is_short = |rule: &Rule| rule.length() < MAX_BAR;
        let mut bars: Vec<Rule> = horizontal.iter().copied().filter(is_short).collect();
        sort_by(&mut bars, Rule::length);
        for bar in bars.into_iter().take(MAX_BARS) {
            budget.spend(self.drawn.len() as u64 / 2)?;
            if let Some((above, below)) = self.parts_at(bar) {
                self.join_parts(bar, above, below);
                horizontal.retain(|rule| (rule.at, rule.from) != (bar.at, bar.from));
            }
        }
        Ok(())
    }

    /// The words of the numerator and of the denominator, in the order of `drawn`.
    fn parts_at(&self, bar: Rule) -> Option<(Range<usize>, Range<usize>)> {
        let is_within = |word: &Word, heights: Range<f32>, side: f32| {
            let slack = -OVERHANG.start * word.size;
            heights.contains(&(side * (word.baseline - bar.at) / word.size))
                && word.left > bar.from - slack
                && word.right < bar.to + slack
        };
        let is_above = |word: &&Word| is_within(word, ABOVE, -1.0);
        let is_below = |word: &&Word| is_within(word, BELOW, 1.0);
        let (above, below) = (1..self.drawn.len()).find_map(|at| {
            let (before, after) = self.drawn.split_at(at);
            let (last, next) = (before.last()?, after.first()?);
            let back =
                |test: &dyn Fn(&&Word) -> bool| at - before.iter().rev().take_while(test).count();
            let on = |test: &dyn Fn(&&Word) -> bool| at + after.iter().take_while(test).count();
            if is_above(&last) && is_below(&next) {
                Some((back(&is_above)..at, at..on(&is_below)))
            } else {
                // Browsers draw the denominator first.
                (is_below(&last) && is_above(&next))
                    .then(|| (at..on(&is_above), back(&is_below)..at))
            }
        })?;
        let parts = [&self.drawn[above.clone()], &self.drawn[below.clone()]];
        let words = || parts.into_iter().flatten();
        if !self.fit_in_formula(words()) {
            return None;
        }
        let em = words().map(|word| word.size).fold(0.0, f32::max);
        let rects = parts.map(|part| Rect::around(part.iter().map(Word::rect)));
        let is_centred = |rect: &Rect| {
            (rect.center_x() - bar.horizontal_rect().center_x()).abs() < OFF_CENTRE * em
        };
        let overhang = (bar.length() - rects[0].width().max(rects[1].width())) / (2.0 * em);
        if !OVERHANG.contains(&overhang) || !rects.iter().all(is_centred) {
            return None;
        }
        let leads_up = |word: &Word| {
            (word.baseline - AXIS * word.size - bar.at).abs() < OFF_CENTRE / 2.0 * word.size
                && (-LINE_REACH * word.size..=1.0)
                    .contains(&word.rect().overlap_x(bar.horizontal_rect()))
        };
        let has_operator = |word: &Word| self.text(word).contains(|c| OPERATORS.contains(c));
        (self.drawn.iter().any(leads_up) || words().any(has_operator)).then_some((above, below))
    }

    fn join_parts(&mut self, bar: Rule, above: Range<usize>, below: Range<usize>) {
        let all = above.start.min(below.start)..above.end.max(below.end);
        let [over, under] = [above, below].map(|part| self.latex(self.drawn[part].to_vec()));
        let first = self.drawn[all.start];
        let own = self.drawn.drain(all.clone()).map(|word| word.size).fold(0.0, f32::max);
        // In a line of text, the parts are set smaller than the words beside them.
        let is_level = |word: &&Word| (word.baseline - AXIS * word.size - bar.at).abs() < own / 4.0;
        let beside = self.drawn.iter().skip(all.start.saturating_sub(1)).take(2).find(is_level);
        let (baseline, size) =
            beside.map_or((bar.at + AXIS * own, own), |it| (it.baseline, it.size));
        let (left, right, style) = (bar.from, bar.to, first.style & Style::HIDDEN);
        let word = Word { left, right, baseline, size, style, is_latex: true, ..first };
        self.insert(all.start, word, &format!("\\frac{{{over}}}{{{under}}}"));
    }
}
