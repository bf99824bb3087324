//! What is on a page. The PDF engine fills one [`Page`] and clears it for the next, so that
//! nothing is allocated for a glyph. All coordinates are those of [`Rect`]; any value is safe.

use crate::Rect;
use crate::geometry::{greater, lesser};
use crate::glyphs::{Glyphs, Packed};
use satchel_document::{Area, Style};
use std::mem::take;
use std::ops::Range;

/// The way in which text advances, as the reader of the page sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// Ordinary text. Arabic and Hebrew too: glyphs are given where they are drawn.
    #[default]
    Right,
    /// Turned a quarter clockwise.
    Down,
    /// Upside down.
    Left,
    /// Turned a quarter anticlockwise.
    Up,
    /// Upright glyphs from top to bottom. The origin is the middle of the glyph's top edge.
    Vertical,
    /// A watermark: more than about ten degrees off the others, or tiled over an area.
    Slanted,
}

/// What a font looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Face {
    pub bold: bool,
    pub italic: bool,
    pub mono: bool,
    /// Whether its small letters are drawn as small capitals.
    pub small_capitals: bool,
}

/// Where and how a glyph is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glyph {
    /// The origin, on the baseline, text rise included.
    pub x: f32,
    pub y: f32,
    /// The glyph's own width along `direction`, without character or word spacing.
    pub advance: f32,
    /// The height of the em on the page.
    pub size: f32,
    pub direction: Direction,
    pub face: Face,
    /// The innermost structure element, as an index into [`Page::tags`].
    pub tag: Option<u16>,
}

/// The standard type of a structure element, after the role map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `H1` to `H6`; `H` and `Title` are level 1.
    Heading(u8),
    /// `P`, `Caption`, `TOCI`, `Note` and `BlockQuote`.
    Paragraph,
    List,
    Item,
    Table,
    Row,
    /// `TD` and `TH`.
    Cell,
    Other,
}

/// A structure element that has content on the page, or an ancestor of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    pub role: Role,
    /// An index into [`Page::tags`].
    pub parent: Option<u16>,
    /// The position among its parent's children.
    pub rank: u32,
}

/// Something that a path paints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A stroked segment that is horizontal or vertical; each side of a stroked rectangle is one.
    Rule(Rect),
    /// A filled rectangle, however thin, and its colour as a grey from 0 (black) to 255 (white).
    Fill(Rect, u8),
    /// The bounds of a path with curves or slopes, which tell a chart from a table.
    Drawing(Rect),
}

/// An image. Its bytes are asked for by `id` when its place in the text is reached.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub rect: Rect,
    pub id: usize,
    pub alt: String,
}

/// An area that leads to a URL.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub rect: Rect,
    pub target: String,
}

/// What a form field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Text(String),
    /// A check box or a radio button.
    Check(bool),
}

/// A form field's widget. Its appearance's glyphs are not to be pushed as well.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub rect: Rect,
    pub value: Value,
}

/// An annotation with text: a note, free text, or a remark on a highlight.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub rect: Rect,
    /// Empty if unknown.
    pub author: String,
    pub text: String,
}

/// An entry of the outline that points to this page.
#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub title: String,
    /// From 1.
    pub level: u8,
    /// How far down the page it points, if it says.
    pub y: Option<f32>,
}

/// One page's content.
#[derive(Default)]
pub struct Page {
    /// From 1. It tells a printed page number from other numbers in the margin.
    pub number: u32,
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    pub pictures: Vec<Picture>,
    pub links: Vec<Link>,
    pub fields: Vec<Field>,
    pub comments: Vec<Comment>,
    pub tags: Vec<Tag>,
    pub bookmarks: Vec<Bookmark>,
    /// For a scan that was straightened: where a rectangle is on the page as it is shown.
    pub as_shown: Option<Box<dyn Fn(Rect) -> Rect>>,
    pub(crate) glyphs: Glyphs,
    /// For each glyph up to the last that has any, the angle of its line in radians, clockwise.
    pub(crate) tilts: Vec<f32>,
    /// Where the blocks are that were tilted.
    pub(crate) straightened: Vec<Rect>,
    /// For each glyph up to the last that has any, whether it is struck or hidden.
    marks: Vec<Style>,
}

impl Page {
    /// Empties the page and keeps its memory.
    pub fn reset(&mut self, width: f32, height: f32) {
        (self.width, self.height) = (width, height);
        self.shapes.clear();
        self.pictures.clear();
        self.links.clear();
        self.fields.clear();
        self.comments.clear();
        self.tags.clear();
        self.bookmarks.clear();
        self.glyphs.clear();
        self.marks.clear();
        self.tilts.clear();
        self.straightened.clear();
    }

    /// Adds the next glyph in content order, spaces included. `text` is what the font maps it
    /// to, ligatures and presentation forms as they come. An `ActualText` span is one wide glyph.
    pub fn push(&mut self, text: &str, glyph: Glyph) {
        self.glyphs.push(text, &glyph);
    }

    /// Adds glyphs in bulk. `fill` is given room for at least one, and returns how many it has
    /// written. They take their baseline, size, direction, face and tag from `like`.
    #[inline(always)]
    pub fn fill(&mut self, like: &Glyph, fill: impl FnOnce(&mut [Packed]) -> usize) {
        self.glyphs.fill(like, fill);
    }

    /// How many glyphs have been pushed.
    #[inline]
    pub fn glyph_count(&self) -> usize {
        self.glyphs.packed().len()
    }

    /// The bytes of the texts that are no [`ShortText`](crate::ShortText).
    #[inline]
    pub fn long_text_bytes(&self) -> usize {
        self.glyphs.long_bytes()
    }

    /// Drops the glyphs after the first `count`.
    pub fn truncate(&mut self, count: usize) {
        if count < self.glyph_count() {
            self.glyphs.truncate(count);
            // One glyph may take their place.
            self.tilts.truncate(count + 1);
        }
    }

    /// Notes that the glyphs from `start` on run at an angle, for [`straighten`](Self::straighten).
    pub fn tilt_from(&mut self, start: usize, angle: f32) {
        self.tilts.resize(start, 0.0);
        self.tilts.resize(self.glyph_count(), angle);
    }

    /// Adds to what a glyph's face makes of it.
    pub fn mark(&mut self, index: usize, marks: Style) {
        self.marks.resize(self.marks.len().max(index + 1), Style::PLAIN);
        self.marks[index] = self.marks[index] | marks;
    }

    #[inline]
    pub(crate) fn marks(&self, index: usize) -> Style {
        self.marks.get(index).copied().unwrap_or_default()
    }

    /// No glyph from this one on has marks.
    pub(crate) fn end_of_marks(&self) -> usize {
        self.marks.len()
    }

    /// Gives each glyph the text that `replace` has for its index, if any. One without is dropped.
    pub fn replace(&mut self, mut replace: impl FnMut(usize) -> Option<&'static str>) {
        let (glyphs, marks) = (take(&mut self.glyphs), take(&mut self.marks));
        let tilts = take(&mut self.tilts);
        for (index, (glyph, text)) in glyphs.iter_from(0).enumerate() {
            let text = replace(index).unwrap_or(text);
            if !text.is_empty() {
                self.push(text, glyph);
                self.marks.extend(marks.get(index));
                self.tilts.extend(tilts.get(index));
            }
        }
    }

    /// As much of a rectangle as is on the page, with so many bytes of text in it.
    pub(crate) fn area(&self, rect: Rect, text_bytes: usize) -> Area {
        let [left, right] = [rect.left, rect.right].map(|x| greater(0.0, lesser(self.width, x)));
        let [top, bottom] = [rect.top, rect.bottom].map(|y| greater(0.0, lesser(self.height, y)));
        let rect = Rect { left, top, right, bottom };
        let Rect { left, top, right, bottom } = self.as_shown.as_ref().map_or(rect, |it| it(rect));
        Area { page: self.number, left, top, right, bottom, text_bytes: text_bytes as u32 }
    }

    /// This takes a search, so a loop should use [`glyphs_in`](Self::glyphs_in).
    pub fn glyph(&self, index: usize) -> Option<(Glyph, &str)> {
        self.glyphs.iter_from(index).next()
    }

    pub fn glyphs_in(&self, range: Range<usize>) -> impl Iterator<Item = (Glyph, &str)> {
        self.glyphs.iter_from(range.start).take(range.len())
    }

    /// The glyphs in content order, each with its text.
    pub fn glyphs(&self) -> impl Iterator<Item = (Glyph, &str)> {
        self.glyphs.iter_from(0)
    }

    pub(crate) fn slanted_glyphs(&self) -> impl Iterator<Item = (Glyph, &str)> {
        let runs = self.glyphs.runs().filter(|(_, style, _)| style.direction == Direction::Slanted);
        runs.flat_map(|(_, style, run)| run.iter().map(move |it| (style, it)))
            .map(|(style, packed)| (style.on(packed), self.glyphs.text(packed)))
    }
}
