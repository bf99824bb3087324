//! Which lines are headings, and of what level.

use super::{Flow, marker};
use crate::text::Line;
use satchel_document::{Marker, Style};

/// The most lines that a heading takes.
pub(super) const MAX_LINES: usize = 4;
/// Type is large from so many times the body's size. Word's smallest step is from 11 to 13 points.
pub(crate) const LARGE: f32 = 1.14;
/// A heading in the body's size may be set a little smaller, in a font that looks larger.
const BODY_LIKE: f32 = 0.93;
/// The most letters of a heading in large type. Large type with more is a lead paragraph.
const MAX_LETTERS: usize = 160;
/// The same for a heading in the body's size.
const MAX_SMALL_LETTERS: usize = 100;
/// The same for a heading that ends in a full stop, as a sentence does.
const MAX_SENTENCE_LETTERS: usize = 40;
/// A line with no more letters that ends in a colon may be a label, such as "Bill to:".
const MAX_LABEL_LETTERS: usize = 12;
/// Fewer capitals on a line of their own are a page's number, or a code.
const MIN_CAPITALS: usize = 5;
/// In ems: a heading that is neither large nor bold needs this much room above it.
const ROOM_ABOVE: f32 = 0.55;
/// In ems: a line this wide is running text.
const PROSE_WIDTH: f32 = 15.0;
/// In ems: how far off the column's middle a centred line may be, and its least margin.
const OFF_CENTRE: f32 = 0.6;
const CENTRED_MARGIN: f32 = 2.0;
/// In ems: the widest number that stands apart before a heading's text.
const MAX_NUMBER_WIDTH: f32 = 4.0;
/// A line that is tagged as a heading but smaller than this share of the body is a label.
const MIN_TAGGED_SIZE: f32 = 0.9;
/// Markdown has no deeper heading.
const MAX_LEVEL: usize = 6;

impl Flow<'_> {
    /// The level of a paragraph that is a heading by its tag or its type.
    pub(super) fn heading_level(&self, lines: &[Line], next: Option<&Line>) -> Option<u8> {
        let (sheet, first) =
            (self.scene.sheet, lines.first().filter(|_| lines.len() <= MAX_LINES)?);
        if let Some(level) =
            self.scene.structure.place(first.main.tag).and_then(|place| place.heading)
            && first.size() > MIN_TAGGED_SIZE * self.body
        {
            return Some(level);
        }
        let is_large = first.size() > LARGE * self.body;
        let is_bold = |line: &Line| self.is_bold(line);
        let is_strong = || {
            lines.len() <= 2
                && ((first.size() > BODY_LIKE * self.body && lines.iter().all(is_bold))
                    || self.is_set_apart(lines, next))
        };
        if !is_large && !is_strong() {
            return None;
        }
        let text = lines.iter().map(|line| sheet.plain(line.spans)).collect::<Vec<_>>().join(" ");
        let letters = text.chars().filter(|c| c.is_alphabetic()).count();
        let is_worded = (2..=MAX_LETTERS).contains(&letters) && 3 * letters > text.chars().count();
        let is_row =
            |line: &Line| line.spans.len() > 2 || line.spans.iter().any(|span| span.has_leader);
        let is_sentence = text.ends_with([',', ';'])
            || (text.ends_with(['.', '。']) && letters > MAX_SENTENCE_LETTERS);
        let is_title = is_worded
            && !is_sentence
            && !lines.iter().any(is_row)
            && !marker::is_caption(&text)
            && marker::opening(sheet, first).is_none_or(|opening| opening.marker != Marker::Bullet);
        let level = || self.sizes.level(first.size()).max(section_depth(&text));
        if is_large {
            return is_title.then(level);
        }
        // Type in the body's size needs more evidence. A bold "Total: 12" is a field and its value.
        let is_field = text.trim_end_matches(':').contains(": ")
            && text.ends_with(|c: char| c.is_ascii_digit());
        let is_spread =
            first.spans.len() > 1 && first.first().rect.width() > MAX_NUMBER_WIDTH * first.size();
        let differs_from_next = next.is_none_or(|next| {
            !is_bold(next) || next.rect.top - first.rect.bottom > 0.5 * first.size()
        });
        // As "Bill to:" stands over an address.
        let is_label = text.ends_with(':')
            && letters <= MAX_LABEL_LETTERS
            && next.is_some_and(|next| {
                next.rect.width() < PROSE_WIDTH * next.size()
                    && marker::opening(sheet, next).is_none()
            });
        (is_title
            && !is_label
            && differs_from_next
            && letters <= MAX_SMALL_LETTERS
            && !is_field
            && !is_spread
            && !text.starts_with(char::is_lowercase))
        .then(level)
    }

    /// Whether lines that are neither large nor bold stand out: in small capitals, or over running
    /// text in capitals, or with a section's number in italics or in the middle.
    fn is_set_apart(&self, lines: &[Line], next: Option<&Line>) -> bool {
        let (sheet, first) = (self.scene.sheet, &lines[0]);
        let above = self.parts.last().filter(|part| part.rect.top < first.rect.top);
        if above.is_some_and(|part| first.rect.top - part.rect.bottom < ROOM_ABOVE * self.body)
            || first.size() < BODY_LIKE * BODY_LIKE * self.body
        {
            return false;
        }
        if lines.iter().all(|line| sheet.is_in_small_capitals(line)) {
            return true;
        }
        let is_prose = |line: &Line| {
            line.spans.len() == 1
                && line.rect.width() > PROSE_WIDTH * line.size()
                && sheet.chars(line.main).any(char::is_lowercase)
        };
        if lines.len() > 1 || first.spans.len() > 2 || !next.is_some_and(is_prose) {
            return false;
        }
        let text = sheet.plain(first.spans);
        let is_centred = (first.rect.center_x() - self.column.center_x()).abs()
            < OFF_CENTRE * self.body
            && first.rect.left > self.column.left + CENTRED_MARGIN * self.body;
        let is_in_capitals = text.matches(char::is_uppercase).count() >= MIN_CAPITALS
            && !text.contains(|c: char| c.is_lowercase() || c == ':' || c == '=');
        let is_italic = || sheet.is_mostly(first.spans, Style::ITALIC);
        !text.ends_with('.')
            && (is_in_capitals || (section_depth(&text) > 0 && (is_centred || is_italic())))
    }
}

/// How many parts the number has that a title starts with: 3 for `2.1.4 Scope`.
fn section_depth(title: &str) -> u8 {
    let number = title.split(' ').next().unwrap_or_default();
    number
        .split('.')
        .take(MAX_LEVEL)
        .take_while(|part| part.len() < 3 && part.parse::<u8>().is_ok())
        .count() as u8
}
