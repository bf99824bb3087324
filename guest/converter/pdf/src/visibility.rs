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
const MAX_AREAS: usize = 20_000;
/// Points. A thinner box is a rule, and covers no letter.
const MIN_COVER: f32 = 2.5;
/// The comparisons that one page may take, about a tenth of a second's.
const MAX_STEPS: usize = 40_000_000;
/// A cover with no lighter channel is a bar that a person sees in place of the text.
const DARK: u8 = 96;
const BAR: &str = "█";
/// In ems: how far a glyph is taken to reach beyond its core.
const CLIP_MARGIN: f32 = 0.15;
/// In ems. Glyphs with a smaller gap between them are of one word.
const WORD_GAP: f32 = 0.1;
/// So many comparisons count as one unit of the work budget.
const STEPS_PER_WORK: usize = 8;

/// A painted area.
#[derive(Clone, Copy)]
pub struct PaintedArea {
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
    bounds: Rect,
    /// How many areas were painted before it. Those lie below it, and the rest above.
    areas_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Seen,
    Unseen,
    Clipped,
    BlackedOut,
}

#[derive(Default)]
pub struct Visibility {
    runs: Vec<Run>,
    areas: Vec<PaintedArea>,
    /// The indices of the patches that can cover a letter.
    covers: Vec<usize>,
}

impl Visibility {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.areas.clear();
        self.covers.clear();
    }

    pub fn paint(&mut self, mut painted: PaintedArea) {
        if painted.paint == Paint::Unset || area(&painted.rect) <= 0. {
            return;
        }
        if let Some(rest) = self.areas.get_mut(MAX_AREAS) {
            rest.rect = rest.rect.union(painted.rect);
            return;
        }
        if self.areas.len() == MAX_AREAS {
            painted.paint = Paint::Unknown;
        }
        painted.is_box &= painted.paint != Paint::Unknown
            && painted.rect.width().min(painted.rect.height()) >= MIN_COVER;
        self.covers.extend(painted.is_box.then_some(self.areas.len()));
        self.areas.push(painted);
    }

    /// Notes the glyphs from `first_glyph` on, which lie within `bounds`.
    #[inline]
    pub fn add_run(&mut self, first_glyph: usize, ink: Paint, clip: Rect, bounds: Rect) {
        let areas_before = self.areas.len();
        match self.runs.last_mut() {
            Some(run)
                if (run.ink, run.clip, run.areas_before) == (ink, clip, areas_before)
                    && run.bounds.top == bounds.top =>
            {
                run.bounds = run.bounds.union(bounds);
            }
            Some(run) if run.first_glyph == first_glyph => {
                *run = Run { first_glyph, ink, clip, bounds, areas_before }
            }
            _ => self.runs.push(Run { first_glyph, ink, clip, bounds, areas_before }),
        }
    }

    /// Forgets the runs that start after glyph `count`, when a replacement text takes their place.
    pub fn truncate(&mut self, count: usize) {
        self.runs.truncate(self.runs.partition_point(|run| run.first_glyph <= count));
    }

    /// Takes the hidden glyphs off the page, or only marks them if `keeps_hidden`. Returns whether
    /// any was a letter or a digit, and the work that it took.
    ///
    /// On a page that `has_unreadable` glyphs, invisible text counts as seen: it may be the only
    /// readable copy of those glyphs.
    pub fn apply(
        &self,
        page: &mut Page,
        has_unreadable: bool,
        keeps_hidden: bool,
    ) -> (bool, usize) {
        let mut checker = Checker { visibility: self, page, has_unreadable, steps: 0 };
        let mut hidden = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            if checker.steps < MAX_STEPS && checker.may_be_hidden(run) {
                checker.check_run(run, self.glyphs_of(index, page), &mut hidden);
            }
        }
        let text = |index| page.glyph(index).map_or("", |(_, text)| text);
        let has_words =
            hidden.iter().any(|(index, _)| text(*index).contains(char::is_alphanumeric));
        let steps = checker.steps;
        if keeps_hidden {
            hidden.iter().for_each(|(index, _)| page.mark(*index, Style::HIDDEN));
        } else if !hidden.is_empty() {
            let mut hidden = hidden.into_iter().peekable();
            page.replace(|index| {
                let (_, verdict) = hidden.next_if(|it| it.0 == index)?;
                Some(if verdict == Verdict::BlackedOut { BAR } else { "" })
            });
        }
        (has_words, steps / STEPS_PER_WORK)
    }

    fn glyphs_of(&self, run: usize, page: &Page) -> Range<usize> {
        self.runs[run].first_glyph
            ..self.runs.get(run + 1).map_or(page.glyph_count(), |next| next.first_glyph)
    }
}

struct Checker<'a> {
    visibility: &'a Visibility,
    page: &'a Page,
    has_unreadable: bool,
    steps: usize,
}

impl Checker<'_> {
    /// Most text is ruled out here, without a look at its glyphs.
    fn may_be_hidden(&mut self, run: &Run) -> bool {
        let Visibility { areas, covers, .. } = self.visibility;
        let may_hide = |index: &usize| {
            let PaintedArea { rect, paint, .. } = areas[*index];
            overlap(rect, run.bounds) && (*index >= run.areas_before || run.ink.is_lost_on(paint))
        };
        self.steps += covers.len();
        !run.ink.is_tinted() || !run.clip.contains(run.bounds) || covers.iter().any(may_hide)
    }

    /// Adds the glyphs of a run that are hidden to `hidden`, each with its index.
    fn check_run(&mut self, run: &Run, glyphs: Range<usize>, hidden: &mut Vec<(usize, Verdict)>) {
        let near = |areas: &[PaintedArea]| -> Vec<PaintedArea> {
            areas.iter().filter(|it| overlap(it.rect, run.bounds)).copied().collect()
        };
        let (below, above) = self.visibility.areas.split_at(run.areas_before);
        let (below, above) = (near(below), near(above));
        self.steps += self.visibility.areas.len() + glyphs.len() * (below.len() + above.len());
        let mut checked = Vec::with_capacity(glyphs.len());
        for (index, (glyph, text)) in glyphs.clone().zip(self.page.glyphs_in(glyphs)) {
            if self.steps >= MAX_STEPS {
                break;
            }
            let verdict = self.check_glyph(run, (&glyph, text), &below, &above);
            // A space still parts the words on both sides.
            if !text.trim().is_empty() || verdict == Verdict::BlackedOut {
                checked.push((index, glyph, verdict));
            }
        }
        let is_next = |one: &Glyph, next: &Glyph| {
            (next.x - one.x).hypot(next.y - one.y) < one.advance + WORD_GAP * one.size
        };
        for word in checked.chunk_by(|one, next| is_next(&one.1, &next.1)) {
            // A word or a figure that is cut off at an edge stays whole.
            let is_seen_in_part = word.iter().any(|it| it.2 == Verdict::Seen);
            let is_hidden = |verdict| {
                verdict != Verdict::Seen && !(verdict == Verdict::Clipped && is_seen_in_part)
            };
            hidden.extend(word.iter().filter(|it| is_hidden(it.2)).map(|it| (it.0, it.2)));
        }
    }

    /// `below` was painted before the glyph, and `above` after it.
    fn check_glyph(
        &mut self,
        run: &Run,
        (glyph, text): (&Glyph, &str),
        below: &[PaintedArea],
        above: &[PaintedArea],
    ) -> Verdict {
        let core = core(glyph);
        let covers = |painted: &&PaintedArea| painted.is_box && painted.rect.contains(core);
        let touches = |painted: &&PaintedArea| overlap(painted.rect, core);
        if !overlap(run.clip, core.grown(CLIP_MARGIN * glyph.size)) {
            return Verdict::Clipped;
        }
        // A scan may be drawn over its own text, and over all that is between them.
        let is_scanned = above
            .iter()
            .rfind(touches)
            .is_some_and(|top| top.paint == Paint::Unknown && run.ink == Paint::Unset);
        if let Some(cover) = above.iter().rfind(covers).filter(|_| !is_scanned) {
            return hidden_by(cover.paint);
        }
        if run.ink == Paint::Unset {
            let line = core.grown(0.5 * glyph.size);
            let is_drawn = |painted: &PaintedArea| {
                !painted.is_box && overlap(painted.rect, line) && painted.rect.height() >= MIN_COVER
            };
            let mut on_top = below.iter().chain(above).rev().take_while(|painted| !covers(painted));
            return if self.has_unreadable || on_top.any(is_drawn) {
                Verdict::Seen
            } else {
                Verdict::Unseen
            };
        }
        // A shape of the glyph's own colour changes nothing, wherever in its bounds it lies.
        let decides = |painted: &&PaintedArea| {
            touches(painted) && (covers(painted) || !run.ink.is_lost_on(painted.paint))
        };
        let ground = below.iter().rfind(decides).map_or(Paint::WHITE, |painted| painted.paint);
        if !run.ink.is_lost_on(ground) || self.lies_on_glyph(run, core, text) {
            Verdict::Seen
        } else {
            hidden_by(ground)
        }
    }

    /// Whether a glyph of another colour sets this one off: its own shadow, or a disc under a
    /// digit.
    fn lies_on_glyph(&mut self, own: &Run, place: Rect, text: &str) -> bool {
        let (runs, page) = (&self.visibility.runs, self.page);
        let sets_off = |(other, other_text): (Glyph, &str)| {
            // The same letter again, or a geometric shape or dingbat, which start at U+2500.
            let is_backing = other_text == text
                || other_text.starts_with(|c| c > '\u{2500}' && !char::is_alphanumeric(c));
            is_backing && core(&other).grown(CLIP_MARGIN * other.size).holds_center_of(place)
        };
        self.steps += runs.len();
        runs.iter().enumerate().any(|(index, run)| {
            let is_near =
                run.ink != own.ink && run.ink != Paint::Unset && overlap(run.bounds, place);
            is_near && {
                let glyphs = self.visibility.glyphs_of(index, page);
                self.steps += glyphs.len();
                page.glyphs_in(glyphs).any(sets_off)
            }
        })
    }
}

/// The verdict on a glyph that is hidden by an area of this colour.
fn hidden_by(paint: Paint) -> Verdict {
    match paint {
        Paint::Solid(colour) if colour.0.iter().all(|channel| *channel < DARK) => {
            Verdict::BlackedOut
        }
        _ => Verdict::Unseen,
    }
}

fn overlap(one: Rect, other: Rect) -> bool {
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
