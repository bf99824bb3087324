//! Joins glyphs into words. An accent that is drawn on its own is put on its letter, and text that
//! is printed twice to look bold is read once.

use super::stretch::{self, Edges};
use super::{Sheet, Word, script, strikes};
use crate::frame::Frame;
use crate::glyphs::Packed;
use crate::rules::Rule;
use crate::{Direction, Glyph, Page};
use satchel_document::Style;
use satchel_io::{Budget, Result};

/// The narrowest gap that is a space, in ems. Kerning stays below it, a thin space above.
pub(super) const SPACE: f32 = 0.14;
/// The same in a justified line that is squeezed, where all spaces are as narrow.
pub(super) const NARROW_SPACE: f32 = 0.085;
/// How many glyphs back the first copy of overprinted text is looked for.
const OVERPRINT_REACH: usize = 200;
/// More rules than this through one line are a drawing.
const MAX_STRIKES: usize = 16;
/// In ems: baselines that are nearer are those of one line.
const LEVEL: f32 = 0.15;
/// In ems: glyphs that are nearer have no space between them.
const TOUCHING: f32 = 0.03;
/// In ems: edges or baselines that are nearer are the same.
const TOLERANCE: f32 = 0.1;
/// In points: what rounding leaves of a mark that takes no room.
const NO_WIDTH: f32 = 0.01;
/// The share by which the sizes within a word may differ.
const SAME_SIZE: f32 = 0.05;
/// In ems: the narrowest space in slanted text.
const SLANTED_SPACE: f32 = 0.2;
/// In ems: how far beside its letter a mark without width may stand.
const MARK_SLACK: f32 = 0.05;
/// In ems: how far above or below its letter an accent may stand.
const ACCENT_REACH: f32 = 0.8;
/// In ems: how far the second print of a glyph is shifted at most.
const OVERPRINT_SHIFT: f32 = 0.12;
/// It is also shifted by less than this share of its width, or a double `l` would pass for one.
const OVERPRINT_WIDTH: f32 = 0.4;

/// In points: smaller type counts as this size.
const MIN_SIZE: f32 = 0.5;
/// Unicode's blocks for Chinese, Japanese and Korean start here.
const FIRST_CJK: char = '\u{2e80}';

/// A glyph in its frame.
#[derive(Clone, Copy)]
struct Placed<'a> {
    left: f32,
    right: f32,
    baseline: f32,
    glyph: Glyph,
    text: &'a str,
    marks: Style,
}

impl Placed<'_> {
    /// Whether `accent` stands over or under this glyph.
    fn carries(&self, accent: &Self) -> bool {
        let middle = (accent.left + accent.right) / 2.0;
        let slack =
            if accent.right - accent.left < NO_WIDTH { MARK_SLACK * self.glyph.size } else { 0.0 };
        (self.left - slack..self.right + slack).contains(&middle)
            && (self.baseline - accent.baseline).abs() < ACCENT_REACH * self.glyph.size
    }
}

struct Reader<'a> {
    sheet: &'a mut Sheet,
    last: Option<Placed<'a>>,
    /// An accent that waits for its letter.
    accent: Option<(Placed<'a>, char)>,
    after_space: bool,
    /// The page's horizontal rules, and those that run through the line with this baseline.
    horizontal: &'a [Rule],
    through: (f32, &'a [Rule]),
}

impl Sheet {
    #[inline(never)]
    pub(super) fn read_words(
        &mut self,
        page: &Page,
        frame: Frame,
        horizontal: &[Rule],
        budget: &Budget,
    ) -> Result<()> {
        self.drawn.clear();
        let mut reader = Reader {
            sheet: self,
            last: None,
            accent: None,
            after_space: false,
            horizontal,
            through: (f32::NAN, &[]),
        };
        // While text is being printed again: the index of the glyph that the last one repeated.
        let mut original = None;
        let is_upright = frame.direction == Direction::Right && !frame.is_mirrored;
        for (first, style, run) in page.glyphs.runs() {
            let mut rest = if style.direction.turn() == frame.direction { run } else { &[] };
            while let Some(packed) = rest.split_off_first() {
                let index = first + run.len() - rest.len() - 1;
                let (glyph, text) = (style.on(packed), page.glyphs.text(packed));
                let (x, baseline) = frame.origin(&glyph);
                if !(x + baseline + glyph.advance + glyph.size).is_finite() {
                    continue;
                }
                let (left, right) = (x.min(x + glyph.advance), x.max(x + glyph.advance));
                let placed =
                    Placed { left, right, baseline, glyph, text, marks: page.marks(index) };
                let is_overprint_of = |at: &usize| is_overprint(page, *at, &glyph, text);
                original = original.map(|at| at + 1).filter(is_overprint_of);
                if original.is_none() && reader.steps_back(&placed) {
                    budget.spend(OVERPRINT_REACH as u64 / 4)?;
                    original =
                        (index.saturating_sub(OVERPRINT_REACH)..index).rev().find(is_overprint_of);
                }
                if original.is_none() {
                    reader.read(placed);
                    if is_upright && index >= page.end_of_marks() && stretch::is_plain(packed) {
                        rest = &rest[reader.read_stretch(rest)..];
                    }
                }
            }
        }
        reader.release_accent();
        Ok(())
    }
}

/// Whether a glyph only prints the one at `index` again, to make it bolder or give it a shadow.
fn is_overprint(page: &Page, index: usize, glyph: &Glyph, text: &str) -> bool {
    let reach = (OVERPRINT_SHIFT * glyph.size).min(OVERPRINT_WIDTH * glyph.advance.abs());
    let is_alike = |first| page.glyphs.text(first) == text;
    page.glyphs.packed().get(index).is_some_and(|it| (it.x - glyph.x).abs() < reach && is_alike(it))
        && page.glyph(index).is_some_and(|(first, _)| (first.y - glyph.y).abs() < reach)
}

impl<'a> Reader<'a> {
    fn steps_back(&self, next: &Placed) -> bool {
        self.last.is_some_and(|last| {
            next.left < (last.left + last.right) / 2.0
                && (next.baseline - last.baseline).abs() < LEVEL * next.glyph.size
        })
    }

    #[inline]
    fn read(&mut self, placed: Placed<'a>) {
        if self.accent.is_none() && matches!(placed.text.as_bytes(), [b'!'..=b']' | b'a'..=b'}']) {
            return self.push(placed);
        }
        if placed.text.chars().all(char::is_whitespace) {
            self.after_space |= !placed.text.is_empty();
            return;
        }
        let mut chars = placed.text.chars();
        let mark = chars.next().and_then(script::combining_form).filter(|_| chars.next().is_none());
        match (mark, self.accent) {
            (Some(mark), _) if self.last.is_some_and(|last| last.carries(&placed)) => {
                self.mark(mark)
            }
            (Some(mark), _) => {
                self.release_accent();
                self.accent = Some((placed, mark));
            }
            (None, Some((accent, mark))) if placed.carries(&accent) => {
                self.accent = None;
                self.push(placed);
                self.mark(mark);
            }
            (None, _) => {
                self.release_accent();
                self.push(placed);
            }
        }
    }

    /// Reads the plain text that follows a plain glyph. All `glyphs` have that one's style. Returns
    /// how many it took.
    fn read_stretch(&mut self, glyphs: &[Packed]) -> usize {
        let Sheet { text, drawn, stretch, .. } = &mut *self.sheet;
        let (Some(last), [], Some(&open)) = (&mut self.last, self.through.1, drawn.last()) else {
            return 0;
        };
        let size = last.glyph.size.abs().max(MIN_SIZE);
        let space = if open.style.has(Style::CODE) { SPACE } else { NARROW_SPACE } * size;
        let mut edges = Edges { left: last.left, right: last.right, word_right: open.right };
        let count = stretch.read(glyphs, space, &mut edges);
        (last.left, last.right) = (edges.left, edges.right);
        self.after_space = stretch.ends_in_space;
        let start = text.len() as u32;
        text.push_str(stretch.text());
        let small_capitals = last.glyph.face.small_capitals;
        let like = Word { baseline: last.baseline, size, small_capitals, ..open };
        stretch.add_words(drawn, &like, start);
        count
    }

    /// Writes a waiting accent that turned out to have no letter.
    fn release_accent(&mut self) {
        if let Some((accent, _)) = self.accent.take() {
            let follows = |last: Placed| accent.left - last.right < TOUCHING * accent.glyph.size;
            let is_space_behind = self.after_space && self.last.is_some_and(follows);
            self.push(accent);
            self.after_space = is_space_behind;
        }
    }

    fn mark(&mut self, mark: char) {
        if let Some(word) = self.sheet.drawn.last_mut() {
            script::add_mark(&mut self.sheet.text, mark);
            word.text.1 = self.sheet.text.len() as u32;
        }
    }

    #[inline]
    fn push(&mut self, placed: Placed<'a>) {
        let Placed { left, right, baseline, glyph, text, marks: own } = placed;
        let sheet = &mut *self.sheet;
        let start = sheet.text.len() as u32;
        match text.as_bytes() {
            [byte @ b'!'..=b'~'] => sheet.text.push(char::from(*byte)),
            _ => sheet.push_text(text),
        }
        let end = sheet.text.len() as u32;
        if start == end {
            return;
        }
        let size = glyph.size.abs().max(MIN_SIZE);
        // Fonts for Chinese and Japanese are all of fixed pitch, and none is meant as code.
        let is_code =
            glyph.face.mono && !text.starts_with(|c| c >= FIRST_CJK) && own == Style::PLAIN;
        let style = own
            .with(Style::BOLD, glyph.face.bold)
            .with(Style::ITALIC, glyph.face.italic)
            .with(Style::CODE, is_code);
        let is_spaced = std::mem::take(&mut self.after_space);
        if !self.horizontal.is_empty() && self.through.0 != baseline {
            self.through = (baseline, strikes::rules_through(self.horizontal, baseline, size));
        }
        // In a printed redline, a struck 100 touches the 200 that replaces it.
        let ends_here =
            |rule: &Rule| (rule.from - left).abs().min((rule.to - left).abs()) < TOLERANCE * size;
        if let (Some(word), Some(last)) = (sheet.drawn.last_mut(), self.last.replace(placed))
            && !is_spaced
            && !self.through.1.iter().take(MAX_STRIKES).any(ends_here)
            && left - word.right < if is_code { SPACE } else { NARROW_SPACE } * size
            && (left > last.left - NO_WIDTH || (right - left < NO_WIDTH && left > word.left - size))
            && (baseline - last.baseline).abs() < TOLERANCE * size
            && (word.size - size).abs() < SAME_SIZE * size
            && (word.style, word.tag) == (style, glyph.tag)
        {
            (word.right, word.text.1) = (word.right.max(right), end);
            return;
        }
        let (tag, small_capitals, text) = (glyph.tag, glyph.face.small_capitals, (start, end));
        let word = Word {
            left,
            right,
            baseline,
            size,
            style,
            tag,
            is_spaced,
            small_capitals,
            text,
            ..Word::default()
        };
        sheet.drawn.push(word);
    }
}

/// The text that runs at an angle, in drawing order: it has no lines to be sorted into.
pub(crate) fn slanted_text(page: &Page) -> String {
    let mut out = String::new();
    let mut last: Option<Glyph> = None;
    for (glyph, text) in page.slanted_glyphs() {
        if let Some(last) = last.replace(glyph)
            && (glyph.x - last.x).hypot(glyph.y - last.y) > last.advance + SLANTED_SPACE * last.size
        {
            out.push(' ');
        }
        script::push_glyph_text(&mut out, text);
    }
    out
}
