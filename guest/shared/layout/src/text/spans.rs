//! Gathers runs into spans by where they stand: runs are sorted into rows by their baselines, and
//! neighbours in a row are joined unless a wide gap lies between them.

use super::runs::Run;
use super::{Sheet, Span, Word, script};
use crate::geometry::{Rect, sort_by};

/// The widest gap, in ems, between words of a span that were drawn one after the other.
pub(crate) const DRAWN_GAP: f32 = 0.8;
/// The same for words that only stand side by side, and for two figures.
pub(super) const PLACED_GAP: f32 = 0.5;
/// In ems: how far its text may stand from a bullet,
const BULLET_REACH: f32 = 3.0;
/// and from a check box.
const BOX_REACH: f32 = 1.3;
/// In ems: baselines, or the starts of a text and its copy, that are nearer are the same.
const LEVEL: f32 = 0.15;
/// A copy is also shifted by less than this share of its width.
const COPY_SHIFT: f32 = 0.4;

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
        spans.iter().for_each(|span| self.finish_span(span));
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
}
