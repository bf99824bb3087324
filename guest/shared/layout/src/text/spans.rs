//! Gathers words into spans: first as they were drawn, then by where they stand.

use super::lines::{SCRIPT_SIZE, script_reach};
use super::words::SPACE;
use super::{Sheet, Span, Word, script};
use crate::geometry::{Rect, greater, lesser, sort_by};
use satchel_document::Style;
use std::ops::Range;

/// The widest gap, in ems, between words of a span that were drawn one after the other.
pub(crate) const DRAWN_GAP: f32 = 0.8;
/// The same for words that only stand side by side, and for two figures.
pub(super) const PLACED_GAP: f32 = 0.5;
/// In ems: how far kerning may pull a word back.
const KERNING: f32 = 0.1;
/// The fewest dots that make a leader rather than an ellipsis.
const LEADER_DOTS: usize = 5;
/// In ems: the widest gap before a script.
const SCRIPT_GAP: f32 = 0.3;
/// In ems: how far a script may be from the baseline,
const SCRIPT_RISE: f32 = 0.62;
/// and how far it may start before the end of the script above it.
const SCRIPT_STEP_BACK: f32 = 1.5;
/// In its own ems: no word of a line is further from the baseline.
const MAX_RISE: f32 = 1.2;
/// In ems: a wider space has been stretched.
const STRETCHED_SPACE: f32 = 0.33;
/// So many times as wide as the line's other spaces, TeX makes the one behind a clause,
const CLAUSE_STRETCH: f32 = 3.5;
/// and so many times any other.
const WORD_STRETCH: f32 = 1.1;
/// In ems: how far its text may stand from a bullet,
const BULLET_REACH: f32 = 3.0;
/// and from a check box.
const BOX_REACH: f32 = 1.3;
/// In ems: baselines, or the starts of a text and its copy, that are nearer are the same.
const LEVEL: f32 = 0.15;
/// A copy is also shifted by less than this share of its width.
const COPY_SHIFT: f32 = 0.4;
/// A dot's width, as a share of a letter's.
const DOT_WIDTH: f32 = 0.55;
/// In ems: an initial reaches at least this far below the first line.
const MIN_DROP: f32 = 0.7;
/// It has more than so many times the size of its text.
const DROP_CAP_SIZE: f32 = 2.0;

/// Words that were drawn one after the other along a baseline.
struct Run {
    words: Range<usize>,
    left: f32,
    right: f32,
    baseline: f32,
    size: f32,
    has_leader: bool,
}

impl Sheet {
    #[inline(never)]
    pub(super) fn gather_spans(&mut self) -> Vec<Span> {
        let mut runs = self.runs();
        sort_by(&mut runs, |run| run.baseline);
        let mut spans: Vec<Span> = Vec::with_capacity(runs.len());
        let is_level = |one: &Run, next: &Run| next.baseline - one.baseline < LEVEL * next.size;
        for row in runs.chunk_by_mut(is_level) {
            sort_by(row, |run| run.left);
            let (mut before, first): (Option<&Run>, _) = (None, spans.len());
            for run in &*row {
                if before.is_some_and(|before| self.repeats(before, run)) {
                    continue;
                }
                let joined = spans.pop_if(|span| before.is_some() && self.joins(span, run));
                let start = joined.map_or(self.words.len() as u32, |span| span.words.0);
                self.words.extend_from_slice(&self.drawn[run.words.clone()]);
                let (baseline, size) = match joined {
                    Some(span) if span.rect.width() > run.right - run.left => {
                        (span.baseline, span.size)
                    }
                    _ => (run.baseline, run.size),
                };
                let rect =
                    Word { left: run.left, right: run.right, baseline, size, ..Word::default() }
                        .rect();
                spans.push(Span {
                    rect: Rect { left: joined.map_or(rect.left, |span| span.rect.left), ..rect },
                    baseline,
                    size,
                    order: joined.map_or(run.words.start as u32, |span| span.order),
                    tag: self.drawn[run.words.end - 1].tag,
                    has_leader: run.has_leader,
                    words: (start, self.words.len() as u32),
                });
                before = Some(run);
            }
            if spans.len() > first + 1 {
                self.join_endings(&mut spans, first);
                self.join_signs(&mut spans, first);
            }
        }
        spans.iter().for_each(|span| self.settle(span));
        spans
    }

    /// The parts of a span before and from its word `at`, which must be an inner one.
    pub fn split(&self, span: &Span, at: usize) -> (Span, Span) {
        let (words, middle) = (self.words(span), span.words.0 + at as u32);
        let (mut head, mut tail) = (*span, *span);
        (head.words.1, head.rect.right, head.tag) =
            (middle, words[at - 1].right, words[at - 1].tag);
        (tail.words.0, tail.rect.left) = (middle, words[at].left);
        (head, tail)
    }

    #[inline(never)]
    fn runs(&mut self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::with_capacity(128);
        let mut index = 0;
        while index < self.drawn.len() {
            let (leader, is_attached) = self.take_leader(index);
            if leader == 0 || is_attached {
                self.lower_drop_cap(index);
                let word = self.drawn[index];
                match runs.last_mut().filter(|run| self.continues(run, &word)) {
                    Some(run) => {
                        (run.words.end, run.right) = (index + 1, run.right.max(word.right));
                        if self.sets_the_type(run, &word) {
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
        let is_script = small < SCRIPT_SIZE * large && gap < SCRIPT_GAP * large;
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
            .take(4)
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
    fn sets_the_type(&self, run: &Run, word: &Word) -> bool {
        let has_letters = |word| self.text(word).contains(char::is_alphanumeric);
        word.size != run.size
            && has_letters(word)
            && (word.size > run.size
                || (run.words.len() == 2 && !has_letters(&self.drawn[run.words.start])))
    }

    pub fn is_bullet(&self, word: &Word) -> bool {
        self.text(word).chars().all(script::is_bullet)
    }

    /// Whether a word is a bullet or a check box that belongs to the text a `gap` behind it.
    pub fn is_mark_before(&self, word: &Word, gap: f32) -> bool {
        (gap < BULLET_REACH * word.size && self.is_bullet(word))
            || (gap < BOX_REACH * word.size && matches!(self.text(word), "[ ]" | "[x]"))
    }

    fn joins(&self, span: &Span, run: &Run) -> bool {
        let (gap, size) = (run.left - span.rect.right, span.size.min(run.size));
        let is_bullet = matches!(self.words(span), [word] if self.is_mark_before(word, gap));
        !span.has_leader && gap > -0.5 * size && (gap < PLACED_GAP * size || is_bullet)
    }

    /// Whether a run prints the one before it again.
    fn repeats(&self, before: &Run, run: &Run) -> bool {
        let text = |run: &Run| {
            self.drawn[run.words.clone()].iter().flat_map(|word| self.text(word).bytes())
        };
        run.left - before.left < (LEVEL * run.size).min(COPY_SHIFT * (run.right - run.left))
            && text(before).eq(text(run))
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
