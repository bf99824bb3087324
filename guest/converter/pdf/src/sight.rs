//! Finds the text of a page that nobody can see.
//!
//! Text and painted areas are noted in the order of drawing. A glyph is hidden if it is clipped
//! away, if a later box covers it, if it has the colour of what lies right under it, or if it has
//! none and lies on no picture. Anything but an opaque box of a known colour leaves it in doubt,
//! and then it counts as seen.

use crate::matrix::{area, intersection};
use satchel_document::{Paint, Style};
use satchel_layout::{Direction, Glyph, Page, Rect};
use std::ops::Range;

/// A page with more painted areas than this is a map, and the rest of them count as one.
const MAX_PATCHES: usize = 20_000;
/// Points. A thinner box is a rule, and covers no letter.
const MIN_COVER: f32 = 2.5;
/// The comparisons that one page may take, about a tenth of a second's.
const MAX_STEPS: usize = 40_000_000;
/// A cover with no lighter channel is a bar that a person sees in place of the text.
const DARK: u8 = 96;
const BAR: &str = "█";

/// A painted area.
#[derive(Clone, Copy)]
pub struct Patch {
    pub rect: Rect,
    pub paint: Paint,
    /// Whether it fills all of `rect`.
    pub is_box: bool,
}

/// Glyphs that were drawn one after the other in one way.
struct Run {
    first_glyph: usize,
    /// Unset if they are invisible.
    ink: Paint,
    clip: Rect,
    around: Rect,
    patches_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Seen,
    Unseen,
    Clipped,
    BlackedOut,
}

#[derive(Default)]
pub struct Sight {
    runs: Vec<Run>,
    patches: Vec<Patch>,
    /// The indices of the patches that can cover a letter.
    covers: Vec<usize>,
}

impl Sight {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.patches.clear();
        self.covers.clear();
    }

    pub fn paint(&mut self, mut patch: Patch) {
        if patch.paint == Paint::Unset || area(&patch.rect) <= 0. {
            return;
        }
        if let Some(rest) = self.patches.get_mut(MAX_PATCHES) {
            rest.rect = rest.rect.union(patch.rect);
            return;
        }
        if self.patches.len() == MAX_PATCHES {
            patch.paint = Paint::Unknown;
        }
        patch.is_box &= patch.paint != Paint::Unknown
            && patch.rect.width().min(patch.rect.height()) >= MIN_COVER;
        self.covers.extend(patch.is_box.then_some(self.patches.len()));
        self.patches.push(patch);
    }

    /// Notes the glyphs from `first_glyph` on, which lie within `around`.
    #[inline]
    pub fn write(&mut self, first_glyph: usize, ink: Paint, clip: Rect, around: Rect) {
        let patches_before = self.patches.len();
        match self.runs.last_mut() {
            Some(run)
                if (run.ink, run.clip, run.patches_before) == (ink, clip, patches_before)
                    && run.around.top == around.top =>
            {
                run.around = run.around.union(around);
            }
            Some(run) if run.first_glyph == first_glyph => {
                *run = Run { first_glyph, ink, clip, around, patches_before }
            }
            _ => self.runs.push(Run { first_glyph, ink, clip, around, patches_before }),
        }
    }

    /// The glyphs after the first `count` have become one.
    pub fn truncate(&mut self, count: usize) {
        self.runs.truncate(self.runs.partition_point(|run| run.first_glyph <= count));
    }

    /// Takes the hidden glyphs off the page, or marks them if they are kept. Returns whether any
    /// was a letter or a digit, and the work that it took. A page that `has_unreadable` glyphs may
    /// have its text a second time, invisible.
    pub fn apply(&self, page: &mut Page, has_unreadable: bool, keeps: bool) -> (bool, usize) {
        let mut judge = Judge { sight: self, page, has_unreadable, steps: 0 };
        let mut hidden = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            if judge.steps < MAX_STEPS && judge.is_suspect(run) {
                judge.run(run, self.glyphs_of(index, page), &mut hidden);
            }
        }
        let text = |index| page.glyph(index).map_or("", |(_, text)| text);
        let (has_words, steps) = (
            hidden.iter().any(|(index, _)| text(*index).contains(char::is_alphanumeric)),
            judge.steps,
        );
        if keeps {
            hidden.iter().for_each(|(index, _)| page.mark(*index, Style::HIDDEN));
        } else if !hidden.is_empty() {
            let mut hidden = hidden.into_iter().peekable();
            page.replace(|index| {
                Some(if hidden.next_if(|it| it.0 == index)?.1 == Verdict::BlackedOut {
                    BAR
                } else {
                    ""
                })
            });
        }
        (has_words, steps / 8)
    }

    fn glyphs_of(&self, run: usize, page: &Page) -> Range<usize> {
        self.runs[run].first_glyph
            ..self.runs.get(run + 1).map_or(page.glyph_count(), |next| next.first_glyph)
    }
}

struct Judge<'a> {
    sight: &'a Sight,
    page: &'a Page,
    has_unreadable: bool,
    steps: usize,
}

impl Judge<'_> {
    /// Most text is ruled out here, without a look at its glyphs.
    fn is_suspect(&mut self, run: &Run) -> bool {
        let Sight { patches, covers, .. } = self.sight;
        let may_hide = |index: &usize| {
            let Patch { rect, paint, .. } = patches[*index];
            meet(rect, run.around) && (*index >= run.patches_before || run.ink.is_lost_on(paint))
        };
        self.steps += covers.len();
        !run.ink.is_tinted() || !run.clip.contains(run.around) || covers.iter().any(may_hide)
    }

    fn run(&mut self, run: &Run, glyphs: Range<usize>, hidden: &mut Vec<(usize, Verdict)>) {
        let near = |patches: &[Patch]| -> Vec<Patch> {
            patches.iter().filter(|it| meet(it.rect, run.around)).copied().collect()
        };
        let (below, above) = self.sight.patches.split_at(run.patches_before);
        let (below, above) = (near(below), near(above));
        self.steps += self.sight.patches.len() + glyphs.len() * (below.len() + above.len());
        let mut judged = Vec::with_capacity(glyphs.len());
        for (index, (glyph, text)) in glyphs.clone().zip(self.page.glyphs_in(glyphs)) {
            if self.steps >= MAX_STEPS {
                break;
            }
            let verdict = self.glyph(run, (&glyph, text), &below, &above);
            // A space still parts the words on both sides.
            if !text.trim().is_empty() || verdict == Verdict::BlackedOut {
                judged.push((index, glyph, verdict));
            }
        }
        let is_next = |one: &Glyph, next: &Glyph| {
            (next.x - one.x).hypot(next.y - one.y) < one.advance + 0.1 * one.size
        };
        for word in judged.chunk_by(|one, next| is_next(&one.1, &next.1)) {
            // A word or a figure that is cut off at an edge stays whole.
            let is_seen_in_part = word.iter().any(|it| it.2 == Verdict::Seen);
            let is_hidden = |verdict| {
                verdict != Verdict::Seen && !(verdict == Verdict::Clipped && is_seen_in_part)
            };
            hidden.extend(word.iter().filter(|it| is_hidden(it.2)).map(|it| (it.0, it.2)));
        }
    }

    fn glyph(
        &mut self,
        run: &Run,
        (glyph, text): (&Glyph, &str),
        below: &[Patch],
        above: &[Patch],
    ) -> Verdict {
        let core = core(glyph);
        let covers = |patch: &&Patch| patch.is_box && patch.rect.contains(core);
        let touches = |patch: &&Patch| meet(patch.rect, core);
        if !meet(run.clip, core.grown(0.15 * glyph.size)) {
            return Verdict::Clipped;
        }
        // A scan may be drawn over its own text, and over all that is between them.
        let is_scanned = above
            .iter()
            .rfind(touches)
            .is_some_and(|top| top.paint == Paint::Unknown && run.ink == Paint::Unset);
        if let Some(cover) = above.iter().rfind(covers).filter(|_| !is_scanned) {
            return under(cover.paint);
        }
        if run.ink == Paint::Unset {
            let line = core.grown(0.5 * glyph.size);
            let is_drawn = |patch: &Patch| {
                !patch.is_box && meet(patch.rect, line) && patch.rect.height() >= MIN_COVER
            };
            let mut on_top = below.iter().chain(above).rev().take_while(|patch| !covers(patch));
            return if self.has_unreadable || on_top.any(is_drawn) {
                Verdict::Seen
            } else {
                Verdict::Unseen
            };
        }
        // A shape of the glyph's own colour changes nothing, wherever in its bounds it lies.
        let decides =
            |patch: &&Patch| touches(patch) && (covers(patch) || !run.ink.is_lost_on(patch.paint));
        let ground = below.iter().rfind(decides).map_or(Paint::WHITE, |patch| patch.paint);
        if !run.ink.is_lost_on(ground) || self.lies_on_glyph(run, core, text) {
            Verdict::Seen
        } else {
            under(ground)
        }
    }

    /// Whether a glyph of another colour sets this one off: its own shadow, or a disc under a digit.
    fn lies_on_glyph(&mut self, own: &Run, place: Rect, text: &str) -> bool {
        let (runs, page) = (&self.sight.runs, self.page);
        let sets_off = |(other, other_text): (Glyph, &str)| {
            let is_backing = other_text == text
                || other_text.starts_with(|c| c > '\u{2500}' && !char::is_alphanumeric(c));
            is_backing && core(&other).grown(0.15 * other.size).holds_center_of(place)
        };
        self.steps += runs.len();
        runs.iter().enumerate().any(|(index, run)| {
            let is_near = run.ink != own.ink && run.ink != Paint::Unset && meet(run.around, place);
            is_near && {
                let glyphs = self.sight.glyphs_of(index, page);
                self.steps += glyphs.len();
                page.glyphs_in(glyphs).any(sets_off)
            }
        })
    }
}

fn under(paint: Paint) -> Verdict {
    match paint {
        Paint::Solid(colour) if colour.0.iter().all(|channel| *channel < DARK) => {
            Verdict::BlackedOut
        }
        _ => Verdict::Unseen,
    }
}

fn meet(one: Rect, other: Rect) -> bool {
    let both = intersection(&one, &other);
    both.left <= both.right && both.top <= both.bottom
}

/// The middle of a glyph, without which it cannot be read.
pub fn core(glyph: &Glyph) -> Rect {
    let Glyph { x, y, advance, size, .. } = *glyph;
    let ([start, end], [low, high]) = ([0.3 * advance, 0.7 * advance], [0.1 * size, 0.45 * size]);
    match glyph.direction {
        Direction::Right => Rect::new(x + start, y - low, x + end, y - high),
        Direction::Left => Rect::new(x - start, y + low, x - end, y + high),
        Direction::Down => Rect::new(x + low, y + start, x + high, y + end),
        Direction::Up => Rect::new(x - low, y - start, x - high, y - end),
        Direction::Vertical => Rect::new(x - 0.2 * size, y + start, x + 0.2 * size, y + end),
        Direction::Slanted => Rect::new(x, y, x, y).grown(0.7 * size),
    }
}
