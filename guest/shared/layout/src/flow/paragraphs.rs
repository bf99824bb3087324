//! Where a paragraph ends, and which of its line ends were meant.
//!
//! Lines that are near and alike may be one paragraph. It ends at a list's marker, an indent or a change
//! of weight. Within it, a line that ended because the next word had no room runs on, and any other
//! keeps its break.

use super::{ALIGNED, Flow, MID_SENTENCE_SHARE, code, marker};
use crate::statistics::share;
use crate::text::{Line, Span, script};
use satchel_document::Style;

/// How many lines are looked at to tell what kind of text a paragraph is.
const LOOKAHEAD: usize = 12;
/// The share by which the sizes of a paragraph's lines may differ.
const SAME_SIZE: f32 = 0.07;
/// The same where a sentence goes on, or one line is mostly code.
const NEAR_SIZE: f32 = 0.17;
/// In ems: a line of running text that may be set wider than its column's others.
const WIDE_LINE: f32 = 18.0;
/// The share of its column that such a line fills.
const FULL_WIDTH: f32 = 0.88;
/// Edges that a program has lined up differ by less, in points or in ems.
const FLUSH: f32 = 0.1;
/// In ems: less extra room than this parts no paragraphs.
const PITCH_SLACK: f32 = 0.22;
/// In ems: the widest pitch within a paragraph.
const DOUBLE_SPACED: f32 = 2.5;
/// In ems: what a word needs besides its own width to fit on a line.
const SPACE_AND_SLACK: f32 = 0.6;
/// In ems: a gap or a margin this wide is meant, and no ragged edge.
const SPREAD: f32 = 3.0;
/// In ems: a shorter line is no running text.
const MIN_PROSE_WIDTH: f32 = 12.0;
/// A line that fills this share of its width runs on if the next starts in lower case.
const FILL_IN_SENTENCE: f32 = 0.6;
/// The same for any other line of running text.
const FILL: f32 = 0.85;
/// In ems: the least indent of a first line.
const INDENT: f32 = 0.6;
/// In ems: about 55 letters, more than a line of an address or a poem has.
const LONG_LINE: f32 = 28.0;
/// In ems: shorter lines may end flush by chance.
const MIN_JUSTIFIED_WIDTH: f32 = 15.0;
/// In ems: two or three lines are too few to show how they break. They are running text if the
/// first is this wide, and they reach the column's edge.
const MIN_SHORT_PARAGRAPH_WIDTH: f32 = 20.0;
/// In ems: lines that are further apart sideways are not one under the other.
const MAX_SIDEWAYS_GAP: f32 = 2.0;
/// In ems: what counts as a word in a script whose lines may break anywhere.
const UNSPACED_WORD_WIDTH: f32 = 2.0;

/// How a line follows the one above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    Wrap,
    Break,
    Apart,
}

/// What the lines at the start of a paragraph have in common.
struct Shape {
    /// Their right edge: a quotation or a box is narrower than its column.
    right: f32,
    /// Whether they are running text, and not short lines one under the other as in an address.
    is_prose: bool,
    /// Where the text of a list item starts.
    text_left: Option<f32>,
}

/// Two consecutive lines, and the signs of whether the second carries on the first.
struct LinePair<'a> {
    above: &'a Line<'a>,
    line: &'a Line<'a>,
    next: Option<&'a Line<'a>>,
    /// Whether `above` opens the paragraph.
    is_first: bool,
    /// Whether `above` ends a sentence.
    has_ended: bool,
    /// Whether `line` starts in the middle of one.
    goes_on: bool,
    /// Whether `above` ends because the next word had no room.
    is_full: bool,
}

impl Flow<'_> {
    /// How each further line of the first paragraph follows.
    pub(super) fn joins(&self, lines: &[Line], text_left: Option<f32>) -> Vec<Join> {
        let is_close = |pair: &&[Line]| self.is_close(&pair[0], &pair[1]);
        let close_lines = lines.windows(2).take(LOOKAHEAD).take_while(is_close).count();
        let shape = self.shape(&lines[..=close_lines], text_left);
        let join = |(index, pair): (usize, &[Line])| {
            let (sheet, above, line) = (self.scene.sheet, &pair[0], &pair[1]);
            let last =
                sheet.words(above.last()).iter().rfind(|word| !word.style.has(Style::SUPERSCRIPT));
            let has_ended = last.is_some_and(|word| script::ends_sentence(sheet.text(word)));
            let goes_on = sheet.starts_lowercase(line.first());
            let is_long = above.rect.width() > LONG_LINE * line.size() && !has_ended;
            let is_phrase = goes_on && sheet.words(above.main).len() > 2;
            let is_full = (goes_on && sheet.last_char(above.last()) == Some('-'))
                || ((shape.is_prose || is_long || is_phrase)
                    && !self.has_room(above, line, shape.right));
            let next = lines.get(index + 2);
            self.join(
                &LinePair { above, line, next, is_first: index == 0, has_ended, goes_on, is_full },
                &shape,
            )
        };
        let joins = lines.windows(2).take_while(is_close).enumerate().map(join);
        joins.take_while(|join| *join != Join::Apart).collect()
    }

    fn shape(&self, lines: &[Line], text_left: Option<f32>) -> Shape {
        let right = lines.iter().map(|line| line.rect.right).fold(f32::MIN, f32::max);
        let runs_on = |pair: &[Line]| {
            let first = self.scene.sheet.first_char(pair[1].first());
            let is_phrase = self.scene.sheet.words(pair[0].main).len() > 2
                && first.is_some_and(char::is_lowercase);
            is_phrase
                || (pair[0].rect.width() > MIN_PROSE_WIDTH * pair[0].size()
                    && first.is_some_and(script::is_caseless))
        };
        let is_flush = |line: &&Line| {
            right - line.rect.right < FLUSH * line.size()
                && line.rect.width() > MIN_JUSTIFIED_WIDTH * line.size()
        };
        let is_justified = lines.iter().filter(is_flush).count() > 1.max(lines.len() / 2);
        let is_wide = lines[0].rect.width() > MIN_SHORT_PARAGRAPH_WIDTH * lines[0].size()
            && self.column.right - right < SPREAD * lines[0].size()
            && lines.len() <= 3;
        Shape {
            right,
            is_prose: is_justified
                || is_wide
                || share(lines.windows(2), runs_on) > MID_SENTENCE_SHARE,
            text_left,
        }
    }

    /// Whether two lines are near and alike enough to be in one paragraph.
    fn is_close(&self, above: &Line, line: &Line) -> bool {
        let sheet = self.scene.sheet;
        let (size, pitch) = (above.size().max(line.size()), line.baseline() - above.baseline());
        let block =
            |span: &Span| self.scene.structure.place(span.tag).and_then(|place| place.block);
        let is_same_block =
            block(above.last()).is_some() && block(above.last()) == block(line.first());
        let is_code = |line: &Line| sheet.is_mostly(&[*line.main], Style::CODE);
        let change = (above.size() - line.size()).abs() / size;
        let is_alike = change < SAME_SIZE
            || (change < NEAR_SIZE
                && (sheet.starts_lowercase(line.first()) || is_code(above) || is_code(line)));
        // One paragraph may be set wider than the rest of its column.
        let runs_on = || {
            above.rect.width() > (WIDE_LINE * size).max(FULL_WIDTH * self.column.width())
                && sheet.last_char(above.last()).is_some_and(|c| c.is_lowercase() || c == ',')
                && (above.rect.left - line.rect.left).abs() < FLUSH
                && above.spans.len() == 1
                && !self.is_bold(line)
        };
        is_alike
            && (pitch < (self.pitch + PITCH_SLACK) * size
                || (pitch < DOUBLE_SPACED * size && (is_same_block || runs_on())))
            && above.rect.overlap_x(line.rect) > -MAX_SIDEWAYS_GAP * size
            && !sheet.is_divider(above)
            && !sheet.is_divider(line)
    }

    /// Whether the first word of `line` would have fitted behind `above`.
    fn has_room(&self, above: &Line, line: &Line, right: f32) -> bool {
        let (sheet, em) = (self.scene.sheet, line.size());
        let words = sheet.words(line.first());
        let end = words.iter().skip(1).take_while(|word| !word.is_spaced).last().or(words.first());
        let breaks_anywhere = sheet
            .first_char(line.first())
            .is_some_and(|c| script::is_unspaced(c) || script::is_hangul(c));
        let word = if breaks_anywhere {
            UNSPACED_WORD_WIDTH * em
        } else {
            end.map_or(0.0, |word| word.right - line.rect.left)
        };
        above.rect.right + word + SPACE_AND_SLACK * em <= right
    }

    fn join(&self, pair: &LinePair, shape: &Shape) -> Join {
        let LinePair { above, line, has_ended, goes_on, is_full, .. } = *pair;
        let em = line.size();
        let starts_code = !is_full && code::length(self.scene.sheet, &[*line]) > 0;
        if self.starts_item(pair, shape)
            || self.changes_weight(pair)
            || pair.changes_indent(shape)
            || starts_code
            || self.is_footnote(line)
        {
            return Join::Apart;
        }
        let has_leader = |line: &Line| line.spans.iter().any(|span| span.has_leader);
        let is_spread = |line: &Line| {
            line.spans.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > SPREAD * em)
        };
        let ends_apart = is_spread(line) && line.last().rect.width() < 0.5 * line.rect.width();
        // In a glossary, a term and its meaning stand under those of the line above.
        let lines_up = |meaning: &Span| (above.last().rect.left - meaning.rect.left).abs() < FLUSH;
        let is_entry = matches!(line.spans, [_, meaning] if lines_up(meaning));
        if has_leader(above)
            || is_entry
            || (!goes_on && (ends_apart || has_leader(line) || is_spread(above)))
        {
            return Join::Break;
        }
        let fill = above.rect.width() / (shape.right - above.rect.left);
        let is_nearly_full = above.rect.width() > MIN_PROSE_WIDTH * em
            && if goes_on { fill > FILL_IN_SENTENCE } else { fill > FILL && shape.is_prose };
        if is_full || (is_nearly_full && !has_ended) {
            Join::Wrap
        } else if has_ended && shape.is_prose {
            Join::Apart
        } else {
            Join::Break
        }
    }

    fn starts_item(&self, pair: &LinePair, shape: &Shape) -> bool {
        let LinePair { above, line, .. } = pair;
        let slack = 0.5 * line.size();
        let is_sibling = shape.text_left.is_some_and(|text_left| {
            line.rect.left < text_left.min(above.rect.left + 2.0 * slack) - slack
        });
        marker::opening(self.scene.sheet, line).is_some_and(|opening| {
            opening.is_certain || is_sibling || !pair.is_full || pair.has_ended
        })
    }

    /// Whether a bold line stands before plain text or after it, as a heading does.
    fn changes_weight(&self, pair: &LinePair) -> bool {
        match (self.is_bold(pair.above), self.is_bold(pair.line)) {
            (true, false) => {
                let first_word = self.scene.sheet.words(pair.line.first()).first();
                let starts_bold = first_word.is_some_and(|word| word.style.has(Style::BOLD));
                let is_open = self.scene.sheet.last_char(pair.above.last()) == Some(',');
                !(pair.is_full && (pair.goes_on || starts_bold || is_open))
            }
            (false, true) => pair.has_ended || !pair.is_full,
            _ => false,
        }
    }
}

impl LinePair<'_> {
    /// Whether an indent, or the end of a hanging one, starts a new paragraph.
    fn changes_indent(&self, shape: &Shape) -> bool {
        let (above, line, em) = (self.above.rect, self.line.rect, self.line.size());
        let is_centered = (line.center_x() - above.center_x()).abs() < ALIGNED * em;
        let is_set_right = !shape.is_prose && (line.right - above.right).abs() < ALIGNED * em;
        if self.goes_on || is_centered || is_set_right {
            return false;
        }
        let indent = (line.left - above.left) / em;
        if indent > INDENT {
            let hangs =
                self.is_first && (shape.text_left.is_some() || (self.is_full && !self.has_ended));
            !hangs
                && (self.has_ended
                    || self.next.is_some_and(|next| next.rect.left < line.left - INDENT * em))
        } else {
            indent < -INDENT && (!self.is_first || (shape.text_left.is_some() && !self.is_full))
        }
    }
}
