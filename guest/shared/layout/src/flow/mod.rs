//! Reads the lines of one column as paragraphs, headings, lists and code.

mod bookmarks;
mod code;
mod formulas;
mod headings;
pub(crate) mod marker;
mod paragraphs;

use crate::Bookmark;
use crate::geometry::Rect;
use crate::parts::Part;
use crate::scene::Scene;
use crate::sizes::Sizes;
use crate::statistics::quantile;
use crate::text::{Line, Span, Word};
pub(crate) use headings::LARGE;
use paragraphs::Join;
use satchel_document::{Block, Marker, Role, Style, Text};
use satchel_io::Result;

/// Lists that seem to nest deeper are something else.
const MAX_DEPTH: usize = 8;
/// In ems: the least indent from one level of a list to the next.
const INDENT: f32 = 0.8;
/// In ems: edges or middles this near each other line up.
const ALIGNED: f32 = 0.3;
/// A note's mark is smaller than this share of its line.
const NOTE_MARK_SIZE: f32 = 0.88;
/// In ems: a note's mark is raised by more than this.
const NOTE_MARK_RISE: f32 = 0.2;
/// A note is smaller than this share of the body.
const NOTE_SIZE: f32 = 0.95;
/// In ems: the least pitch, which is the distance from one baseline to the next. Baselines that are
/// nearer are those of superscripts and subscripts.
const MIN_PITCH: f32 = 0.9;
/// The share of its column that a line of running text fills.
const FULL_LINE: f32 = 0.85;
/// In ems: the pitch of a manuscript that is double-spaced.
const MAX_PROSE_PITCH: f32 = 2.5;
/// In ems: short lines that are further apart are paragraphs of their own.
const MAX_PITCH: f32 = 1.5;
/// In ems: the pitch of type that is set without extra room.
const SOLID_PITCH: f32 = 1.15;
/// One end of a line is a title if it has so many times the size of the other.
const TITLE_SIZE: f32 = 1.25;
/// In ems: the least gap between such a title and the other end of its line.
const HALVES_GAP: f32 = 3.0;
/// In running text, about this share of the lines or more start in the middle of a sentence. In an
/// address, a list or a table, hardly any do.
pub(crate) const MID_SENTENCE_SHARE: f32 = 0.25;

/// Collects the parts of one page.
pub(crate) struct Flow<'a> {
    pub parts: Vec<Part>,
    scene: &'a Scene<'a>,
    sizes: &'a Sizes,
    /// The size of running text.
    body: f32,
    /// The outline's entries that are still to be met, each with its [`bookmarks::key`].
    bookmarks: Vec<(String, &'a Bookmark)>,
    /// The edges of the column, and the usual distance of its baselines in ems.
    column: Rect,
    pitch: f32,
    /// Where the marker and the text stand at each level of the open list.
    indents: Vec<(f32, f32)>,
}

impl<'a> Flow<'a> {
    pub fn new(scene: &'a Scene<'a>, sizes: &'a Sizes, body: f32) -> Self {
        let keyed =
            |bookmark: &'a Bookmark| (bookmarks::key(bookmark.title.chars()).collect(), bookmark);
        let mut bookmarks: Vec<(String, _)> = scene.page.bookmarks.iter().map(keyed).collect();
        bookmarks.retain(|(key, _)| !key.is_empty());
        let (parts, indents) = (Vec::new(), Vec::new());
        Self { parts, scene, sizes, body, bookmarks, column: Rect::default(), pitch: 0.0, indents }
    }

    /// Takes the measure of a column, whose lines then come through [`read`](Self::read).
    pub fn enter(&mut self, lines: &[Line]) {
        self.column = Rect::around(lines.iter().map(|line| line.rect));
        let pitches =
            lines.windows(2).map(|pair| (pair[1].baseline() - pair[0].baseline()) / pair[1].size());
        // The lower quartile, since the larger distances are those between paragraphs.
        let pitch = quantile(pitches.filter(|pitch| *pitch > MIN_PITCH), 0.25).unwrap_or(0.0);
        let full_lines =
            lines.iter().filter(|line| line.rect.width() > FULL_LINE * self.column.width()).count();
        let is_prose = 2 * full_lines > lines.len() && full_lines > 2;
        let max_pitch = if is_prose { MAX_PROSE_PITCH } else { MAX_PITCH };
        self.pitch = pitch.min(max_pitch).max(SOLID_PITCH);
        self.indents.clear();
    }

    pub fn read(&mut self, mut lines: &[Line]) -> Result<()> {
        while let Some(first) = lines.first() {
            if let Some(halves) = self.halves(first) {
                halves.iter().try_for_each(|half| self.read(&[*half]))?;
                lines = &lines[1..];
                continue;
            }
            let (block, count) = self.next_part(lines);
            self.scene.budget.spend((count * (100 + 8 * self.bookmarks.len())) as u64)?;
            let (taken, rest) = lines.split_at(count);
            if !matches!(block, Block::Paragraph(Role::Item { .. }, _)) {
                self.indents.clear();
            }
            self.parts.push(Part::new(self.scene, block, taken.iter().map(|line| line.spans)));
            lines = rest;
        }
        Ok(())
    }

    /// The two ends of a line that have only their height in common, such as a title and a date.
    fn halves<'b>(&self, line: &Line<'b>) -> Option<[Line<'b>; 2]> {
        let [left, right] = line.spans else { return None };
        let (small, large) = (left.size.min(right.size), left.size.max(right.size));
        let is_apart = large > TITLE_SIZE * small.max(self.body)
            && right.rect.left - left.rect.right > HALVES_GAP * large;
        Some([Line::new(&line.spans[..1])?, Line::new(&line.spans[1..])?]).filter(|_| is_apart)
    }

    /// The block that `lines` start with, and how many of them it takes.
    fn next_part(&mut self, lines: &[Line]) -> (Block, usize) {
        let (sheet, first) = (self.scene.sheet, &lines[0]);
        if let Some((level, count)) = self.bookmarked(lines) {
            return (self.heading(level, &lines[..count]), count);
        }
        if first.size() < LARGE * self.body
            && let count @ 1.. = code::length(sheet, lines)
        {
            return (Block::code("", &code::text(sheet, &lines[..count])), count);
        }
        if sheet.is_divider(first) {
            return (Block::Rule, 1);
        }
        if let Some(formula) = self.formula(lines) {
            return formula;
        }
        let opening = marker::opening(sheet, first).filter(|_| !self.is_footnote(first));
        let text_left = opening.as_ref().map(|opening| opening.rest[0].rect.left);
        let joins = self.joins(lines, text_left);
        let count = joins.len() + 1;
        if let Some(level) = self.heading_level(&lines[..count], lines.get(count)) {
            return (self.heading(level, &lines[..count]), count);
        }
        let spans = lines[..count].iter().flat_map(|line| line.spans);
        let mut text = Text::with_capacity(spans.map(|span| sheet.estimated_bytes(span)).sum());
        let opening_spans = opening.as_ref().map_or(first.spans, |opening| &opening.rest);
        self.write(opening_spans, &mut text);
        for ((above, line), join) in lines.iter().zip(&lines[1..]).zip(joins) {
            if join == Join::Wrap {
                self.scene.write_wrapped(above.spans, line.spans, Style::PLAIN, &mut text);
            } else {
                text.push("\n", Style::PLAIN);
                self.write(line.spans, &mut text);
            }
        }
        let role = match (opening.zip(text_left), self.item_around(&lines[..count])) {
            (Some((opening, text_left)), _) => {
                Role::Item { depth: self.open_item(first, text_left), marker: opening.marker }
            }
            (None, Some(depth)) => Role::Item { depth, marker: Marker::Continuation },
            (None, None) => Role::Body,
        };
        (Block::Paragraph(role, text), count)
    }

    /// Writes a line, with an ellipsis for each row of dots.
    fn write(&self, spans: &[Span], text: &mut Text) {
        for (index, spans) in spans.split_inclusive(|span| span.has_leader).enumerate() {
            text.push(if index > 0 { " … " } else { "" }, Style::PLAIN);
            self.scene.write_line(spans, Style::PLAIN, text);
        }
    }

    fn heading(&self, level: u8, lines: &[Line]) -> Block {
        let (mut text, mut above) = (Text::new(), &[][..]);
        for line in lines {
            self.scene.write_wrapped(above, line.spans, Style::BOLD | Style::ITALIC, &mut text);
            above = line.spans;
        }
        Block::heading(level, text)
    }

    /// Notes an item whose text starts at `text_left`, and gives its depth.
    fn open_item(&mut self, line: &Line, text_left: f32) -> u8 {
        let slack = INDENT * line.size();
        // Numbers may be set flush right, so the text counts as well as the marker.
        self.indents.retain(|(marker, text)| {
            *marker < line.rect.left - slack && *text < text_left - 0.5 * slack
        });
        self.indents.truncate(MAX_DEPTH);
        self.indents.push((line.rect.left, text_left));
        self.indents.len() as u8 - 1
    }

    /// The depth of the open item whose text a paragraph lines up with.
    fn item_around(&self, lines: &[Line]) -> Option<u8> {
        let starts_at = |text: f32| {
            lines.iter().all(|line| (line.rect.left - text).abs() < ALIGNED * line.size())
        };
        self.indents.iter().rposition(|(_, text)| starts_at(*text)).map(|depth| depth as u8)
    }

    /// Whether a line starts with the mark of a note.
    fn is_footnote(&self, line: &Line) -> bool {
        let first = self.scene.sheet.words(line.first()).first();
        let is_raised = |word: &Word| {
            word.size < NOTE_MARK_SIZE * line.size()
                && word.baseline < line.baseline() - NOTE_MARK_RISE * line.size()
        };
        let is_sign = |word: &Word| {
            line.size() < NOTE_SIZE * self.body
                && self.scene.sheet.text(word).chars().all(|c| "*†‡".contains(c))
        };
        first.is_some_and(|word| is_raised(word) || is_sign(word))
    }

    /// Whether every word of a line is bold. Code in a heading often has no bold face.
    fn is_bold(&self, line: &Line) -> bool {
        let sheet = self.scene.sheet;
        let is_plain = |word: &Word| {
            !word.style.has(Style::BOLD | Style::CODE | Style::SUPERSCRIPT)
                && sheet.text(word).contains(char::is_alphabetic)
        };
        !line.spans.iter().any(|span| sheet.words(span).iter().any(is_plain))
            && sheet.is_mostly(line.spans, Style::BOLD)
    }
}
