//! Reads the lines of one column as paragraphs, headings, lists and code.

mod code;
mod headings;
pub(crate) mod marker;

use crate::Bookmark;
use crate::geometry::{Rect, quantile};
use crate::parts::{Content, Part};
use crate::scene::Scene;
use crate::sizes::Sizes;
use crate::text::{Line, Span, script};
use satchel_io::Result;
use satchel_markdown::{Style, Text};

/// How a line follows the one above it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Join {
    Wrap,
    Break,
    Apart,
}

/// Collects the parts of one page.
pub(crate) struct Flow<'a> {
    pub parts: Vec<Part>,
    scene: &'a Scene<'a>,
    sizes: &'a Sizes,
    /// The size of running text.
    body: f32,
    /// The outline's entries that are still to be met, each with its [`headings::key`].
    bookmarks: Vec<(String, &'a Bookmark)>,
    /// The edges of the column, and the usual distance of its baselines in ems.
    column: Rect,
    pitch: f32,
    /// Where the markers of the open list's levels stand.
    indents: Vec<f32>,
}

impl<'a> Flow<'a> {
    pub fn new(scene: &'a Scene<'a>, sizes: &'a Sizes, body: f32) -> Self {
        let keyed =
            |bookmark: &'a Bookmark| (headings::key(bookmark.title.chars()).collect(), bookmark);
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
        let pitch = quantile(pitches.filter(|pitch| *pitch > 0.9), 0.25).unwrap_or(0.0);
        let runs_on =
            lines.iter().filter(|line| line.rect.width() > 0.85 * self.column.width()).count();
        self.pitch =
            pitch.min(if 2 * runs_on > lines.len() && runs_on > 2 { 2.5 } else { 1.5 }).max(1.15);
        self.indents.clear();
    }

    pub fn read(&mut self, mut lines: &[Line]) -> Result<()> {
        while !lines.is_empty() {
            let (content, count) = self.next_part(lines);
            self.scene.budget.spend((count * (100 + 8 * self.bookmarks.len())) as u64)?;
            let (taken, rest) = lines.split_at(count);
            if !matches!(content, Content::Item { .. }) {
                self.indents.clear();
            }
            self.parts.push(Part::new(content, taken.iter().flat_map(|line| line.spans)));
            lines = rest;
        }
        Ok(())
    }

    /// The block that `lines` start with, and how many of them it takes.
    fn next_part(&mut self, lines: &[Line]) -> (Content, usize) {
        let (sheet, first) = (self.scene.sheet, &lines[0]);
        if let Some((level, count)) = self.bookmarked(lines) {
            return (self.heading(level, &lines[..count]), count);
        }
        let count = code::length(sheet, lines);
        if count > 0 && first.size() < 1.14 * self.body {
            return (Content::Code(code::text(sheet, &lines[..count])), count);
        }
        let opening = marker::opening(sheet, first);
        let joins = self.joins(lines, opening.as_ref().map(|opening| opening.rest[0].rect.left));
        let count = joins.len() + 1;
        if let Some(level) = self.heading_level(&lines[..count], lines.get(count)) {
            return (self.heading(level, &lines[..count]), count);
        }
        let mut text = Text::new();
        let opening_spans = opening.as_ref().map_or(first.spans, |opening| &opening.rest);
        self.write(opening_spans, &mut text);
        for (line, join) in lines[1..].iter().zip(joins) {
            if join == Join::Wrap {
                self.scene.write_wrapped(line.spans, Style::PLAIN, &mut text);
            } else {
                text.push("\n", Style::PLAIN);
                self.write(line.spans, &mut text);
            }
        }
        let content = match opening {
            Some(opening) => Content::Item { depth: self.depth(first), label: opening.label, text },
            None if self.is_footnote(first) => Content::Footnote(text),
            None => Content::Paragraph(text),
        };
        (content, count)
    }

    /// Writes a line, with an ellipsis for each row of dots.
    fn write(&self, spans: &[Span], text: &mut Text) {
        for (index, spans) in spans.split_inclusive(|span| span.has_leader).enumerate() {
            text.push(if index > 0 { " … " } else { "" }, Style::PLAIN);
            self.scene.write_line(spans, Style::PLAIN, text);
        }
    }

    fn heading(&self, level: u8, lines: &[Line]) -> Content {
        let mut text = Text::new();
        for line in lines {
            self.scene.write_wrapped(line.spans, Style::BOLD | Style::ITALIC, &mut text);
        }
        Content::Heading { level, text }
    }

    fn depth(&mut self, line: &Line) -> u8 {
        let slack = 0.8 * line.size();
        self.indents.retain(|indent| *indent < line.rect.left - slack);
        self.indents.truncate(8);
        self.indents.push(line.rect.left);
        self.indents.len() as u8 - 1
    }

    /// Whether a line in small type starts with the mark of a note.
    fn is_footnote(&self, line: &Line) -> bool {
        let first = self.scene.sheet.words(line.first()).first();
        line.size() < 0.95 * self.body
            && first.is_some_and(|word| {
                word.size < 0.88 * line.size()
                    && word.baseline < line.baseline() - 0.2 * line.size()
            })
    }

    /// How each further line of the first paragraph follows. `hang` is where the text of a list
    /// item starts.
    fn joins(&self, lines: &[Line], hang: Option<f32>) -> Vec<Join> {
        let is_close = |pair: &&[Line]| self.is_close(&pair[0], &pair[1]);
        // The right edge is that of the lines near by: a quotation or a box is narrower than its column.
        let block = &lines[..=lines.windows(2).take(12).take_while(is_close).count()];
        let right = block.iter().map(|line| line.rect.right).fold(f32::MIN, f32::max);
        let join = |(index, pair): (usize, &[Line])| {
            let third = lines.get(index + 2).filter(|third| self.is_close(&pair[1], third));
            self.join([&pair[0], &pair[1]], third, right, hang, index == 0)
        };
        lines
            .windows(2)
            .take_while(is_close)
            .enumerate()
            .map(join)
            .take_while(|join| *join != Join::Apart)
            .collect()
    }

    /// Whether two lines are near and alike enough to be in one paragraph.
    fn is_close(&self, above: &Line, line: &Line) -> bool {
        let (size, pitch) = (above.size().max(line.size()), line.baseline() - above.baseline());
        let block =
            |span: &Span| self.scene.structure.place(span.tag).and_then(|place| place.block);
        let is_same_block =
            block(above.last()).is_some() && block(above.last()) == block(line.first());
        let is_code = |line: &Line| self.scene.sheet.share_in(&[*line.main], Style::CODE) > 0.5;
        let tolerance =
            if is_code(above) || is_code(line) || self.scene.sheet.starts_lowercase(line.first()) {
                0.17
            } else {
                0.07
            };
        (above.size() - line.size()).abs() < tolerance * size
            && pitch < if is_same_block { 2.5 } else { self.pitch + 0.22 } * size
            && above.rect.overlap_x(line.rect) > -2.0 * size
    }

    fn join(
        &self,
        [above, line]: [&Line; 2],
        third: Option<&Line>,
        right: f32,
        hang: Option<f32>,
        is_first: bool,
    ) -> Join {
        let (sheet, em) = (self.scene.sheet, line.size());
        let goes_on = sheet.starts_lowercase(line.first());
        let has_ended = sheet
            .words(above.last())
            .iter()
            .rfind(|word| !word.style.has(Style::SUPERSCRIPT))
            .is_some_and(|word| script::ends_sentence(sheet.text(word)));
        let is_full = self.is_full(above, line, right);
        let indent = line.rect.left - above.rect.left;
        if let Some(opening) = marker::opening(sheet, line) {
            let is_sibling =
                hang.is_some_and(|hang| line.rect.left < hang - 0.5 * em) && indent < 0.5 * em;
            if opening.is_certain || is_sibling || !is_full || (has_ended && !goes_on) {
                return Join::Apart;
            }
        }
        let is_bold = |line: &Line| sheet.share_in(line.spans, Style::BOLD);
        let (bold_above, bold) = (is_bold(above), is_bold(line));
        let changes_weight = (bold_above > 0.9 && bold < 0.5 && is_first && !(is_full && goes_on))
            || (bold > 0.9 && bold_above < 0.1 && (has_ended || !is_full));
        let is_centered = (line.rect.center_x() - above.rect.center_x()).abs() < 0.3 * em;
        let is_indented = indent > 0.6 * em
            && !is_centered
            && !(is_first && is_full && (hang.is_some() || !has_ended))
            && !goes_on
            && (has_ended
                || third.is_some_and(|third| third.rect.left < line.rect.left - 0.6 * em));
        let is_outdented = indent < -0.6 * em
            && !is_centered
            && !goes_on
            && (!is_first || (hang.is_some() && !is_full));
        let starts_code = !is_full && code::length(sheet, &[*line]) > 0;
        if changes_weight || is_indented || is_outdented || starts_code || self.is_footnote(line) {
            return Join::Apart;
        }
        let is_spread = |line: &Line| {
            line.spans
                .windows(2)
                .any(|pair| pair[0].has_leader || pair[1].rect.left - pair[0].rect.right > 3.0 * em)
        };
        if (is_spread(line) && line.last().rect.width() < 0.5 * line.rect.width())
            || (is_spread(above) && !goes_on)
            || above.spans.iter().any(|span| span.has_leader)
        {
            return Join::Break;
        }
        match (is_full, has_ended) {
            (true, _) => Join::Wrap,
            (false, false)
                if goes_on
                    && above.rect.width() > 0.6 * (right - above.rect.left)
                    && above.rect.width() > 12.0 * em =>
            {
                Join::Wrap
            }
            (false, true) if !is_first || above.rect.width() > 20.0 * em => Join::Apart,
            (false, _) => Join::Break,
        }
    }

    /// Whether `above` ends because the first word of `line` had no room on it.
    fn is_full(&self, above: &Line, line: &Line, right: f32) -> bool {
        let (sheet, em) = (self.scene.sheet, line.size());
        let words = sheet.words(line.first());
        let end = words.iter().skip(1).take_while(|word| !word.is_spaced).last().or(words.first());
        let is_unspaced = sheet
            .chars(line.first())
            .next()
            .is_some_and(|c| script::is_unspaced(c) || ('가'..='힣').contains(&c));
        let word = if is_unspaced {
            2.0 * em
        } else {
            end.map_or(0.0, |word| word.right - line.rect.left)
        };
        let is_hyphenated = sheet.chars(above.last()).next_back() == Some('-')
            && sheet.starts_lowercase(line.first());
        // Short lines one under the other, as in an address, fill nothing but each other.
        let is_narrow = above.rect.width() < 22.0 * em
            && right - above.rect.left < 0.7 * self.column.width()
            || above.rect.width() < 9.0 * em;
        let is_running =
            !is_narrow || sheet.starts_lowercase(line.first()) && sheet.words(above.main).len() > 2;
        is_hyphenated || (is_running && above.rect.right + word + 0.6 * em > right)
    }
}
