//! Where a paragraph ends, and which of its line ends were meant.

use super::{Flow, code, marker};
use crate::geometry::share;
use crate::text::{Line, Span, script};
use satchel_document::Style;

/// How many lines are looked at to tell what kind of text a paragraph is.
const LOOKAHEAD: usize = 12;

/// How a line follows the one above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    Wrap,
    Break,
    Apart,
}

/// What the lines at the start of a paragraph have in common.
struct Setting {
    /// Their right edge: a quotation or a box is narrower than its column.
    right: f32,
    /// Whether they are running text, and not short lines one under the other as in an address.
    is_prose: bool,
    /// Where the text of a list item starts.
    hang: Option<f32>,
}

/// Two lines, and what is to be seen where they meet.
struct Seam<'a> {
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
    pub(super) fn joins(&self, lines: &[Line], hang: Option<f32>) -> Vec<Join> {
        let is_close = |pair: &&[Line]| self.is_close(&pair[0], &pair[1]);
        let setting = self.setting(
            &lines[..=lines.windows(2).take(LOOKAHEAD).take_while(is_close).count()],
            hang,
        );
        let join = |(index, pair): (usize, &[Line])| {
            let (sheet, above, line) = (self.scene.sheet, &pair[0], &pair[1]);
            let last =
                sheet.words(above.last()).iter().rfind(|word| !word.style.has(Style::SUPERSCRIPT));
            let has_ended = last.is_some_and(|word| script::ends_sentence(sheet.text(word)));
            let goes_on = sheet.starts_lowercase(line.first());
            let is_long = above.rect.width() > 28.0 * line.size() && !has_ended;
            let is_phrase = goes_on && sheet.words(above.main).len() > 2;
            let is_full = (goes_on && sheet.chars(above.last()).next_back() == Some('-'))
                || ((setting.is_prose || is_long || is_phrase)
                    && !self.has_room(above, line, setting.right));
            let next = lines.get(index + 2);
            self.join(
                &Seam { above, line, next, is_first: index == 0, has_ended, goes_on, is_full },
                &setting,
            )
        };
        let joins = lines.windows(2).take_while(is_close).enumerate().map(join);
        joins.take_while(|join| *join != Join::Apart).collect()
    }

    fn setting(&self, lines: &[Line], hang: Option<f32>) -> Setting {
        let right = lines.iter().map(|line| line.rect.right).fold(f32::MIN, f32::max);
        let runs_on = |pair: &[Line]| {
            let first = self.scene.sheet.chars(pair[1].first()).next();
            let is_phrase = self.scene.sheet.words(pair[0].main).len() > 2
                && first.is_some_and(char::is_lowercase);
            is_phrase
                || (pair[0].rect.width() > 12.0 * pair[0].size()
                    && first.is_some_and(script::is_caseless))
        };
        let is_flush = |line: &&Line| {
            right - line.rect.right < 0.1 * line.size() && line.rect.width() > 15.0 * line.size()
        };
        let is_justified = lines.iter().filter(is_flush).count() > 1.max(lines.len() / 2);
        let is_wide = lines[0].rect.width() > 20.0 * lines[0].size()
            && self.column.right - right < 3.0 * lines[0].size()
            && lines.len() <= 3;
        Setting {
            right,
            is_prose: is_justified || is_wide || share(lines.windows(2), runs_on) > 0.25,
            hang,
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
        let is_code = |line: &Line| sheet.share_in(&[*line.main], Style::CODE) > 0.5;
        let change = (above.size() - line.size()).abs() / size;
        let is_alike = change < 0.07
            || (change < 0.17
                && (sheet.starts_lowercase(line.first()) || is_code(above) || is_code(line)));
        // One paragraph may be set wider than the rest of its column.
        let runs_on = || {
            above.rect.width() > (18.0 * size).max(0.88 * self.column.width())
                && sheet
                    .chars(above.last())
                    .next_back()
                    .is_some_and(|c| c.is_lowercase() || c == ',')
                && (above.rect.left - line.rect.left).abs() < 0.1
                && above.spans.len() == 1
                && !self.is_bold(line)
        };
        is_alike
            && (pitch < (self.pitch + 0.22) * size
                || (pitch < 2.5 * size && (is_same_block || runs_on())))
            && above.rect.overlap_x(line.rect) > -2.0 * size
            && !sheet.is_divider(above)
            && !sheet.is_divider(line)
    }

    /// Whether the first word of `line` would have fitted behind `above`.
    fn has_room(&self, above: &Line, line: &Line, right: f32) -> bool {
        let (sheet, em) = (self.scene.sheet, line.size());
        let words = sheet.words(line.first());
        let end = words.iter().skip(1).take_while(|word| !word.is_spaced).last().or(words.first());
        let breaks_anywhere = sheet
            .chars(line.first())
            .next()
            .is_some_and(|c| script::is_unspaced(c) || script::is_hangul(c));
        let word = if breaks_anywhere {
            2.0 * em
        } else {
            end.map_or(0.0, |word| word.right - line.rect.left)
        };
        above.rect.right + word + 0.6 * em <= right
    }

    fn join(&self, seam: &Seam, setting: &Setting) -> Join {
        let Seam { above, line, has_ended, goes_on, is_full, .. } = *seam;
        let em = line.size();
        let starts_code = !is_full && code::length(self.scene.sheet, &[*line]) > 0;
        if self.starts_item(seam, setting)
            || self.changes_weight(seam)
            || seam.shifts(setting)
            || starts_code
            || self.is_footnote(line)
        {
            return Join::Apart;
        }
        let has_leader = |line: &Line| line.spans.iter().any(|span| span.has_leader);
        let is_spread = |line: &Line| {
            line.spans.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > 3.0 * em)
        };
        let ends_apart = is_spread(line) && line.last().rect.width() < 0.5 * line.rect.width();
        let is_entry = matches!(line.spans, [_, meaning] if (above.last().rect.left - meaning.rect.left).abs() < 0.1);
        if has_leader(above)
            || is_entry
            || (!goes_on && (ends_apart || has_leader(line) || is_spread(above)))
        {
            return Join::Break;
        }
        let fill = above.rect.width() / (setting.right - above.rect.left);
        let is_nearly_full = above.rect.width() > 12.0 * em
            && if goes_on { fill > 0.6 } else { fill > 0.85 && setting.is_prose };
        if is_full || (is_nearly_full && !has_ended) {
            Join::Wrap
        } else if has_ended && setting.is_prose {
            Join::Apart
        } else {
            Join::Break
        }
    }

    fn starts_item(&self, seam: &Seam, setting: &Setting) -> bool {
        let Seam { above, line, .. } = seam;
        let slack = 0.5 * line.size();
        let is_sibling = setting
            .hang
            .is_some_and(|hang| line.rect.left < hang.min(above.rect.left + 2.0 * slack) - slack);
        marker::opening(self.scene.sheet, line).is_some_and(|opening| {
            opening.is_certain || is_sibling || !seam.is_full || seam.has_ended
        })
    }

    /// Whether a bold line stands before plain text or after it, as a heading does.
    fn changes_weight(&self, seam: &Seam) -> bool {
        match (self.is_bold(seam.above), self.is_bold(seam.line)) {
            (true, false) => {
                let starts_bold = self
                    .scene
                    .sheet
                    .words(seam.line.first())
                    .first()
                    .is_some_and(|word| word.style.has(Style::BOLD));
                let is_open = self.scene.sheet.chars(seam.above.last()).next_back() == Some(',');
                !(seam.is_full && (seam.goes_on || starts_bold || is_open))
            }
            (false, true) => seam.has_ended || !seam.is_full,
            _ => false,
        }
    }
}

impl Seam<'_> {
    /// Whether an indent, or the end of a hanging one, starts a new paragraph.
    fn shifts(&self, setting: &Setting) -> bool {
        let (above, line, em) = (self.above.rect, self.line.rect, self.line.size());
        let is_centered = (line.center_x() - above.center_x()).abs() < 0.3 * em;
        let is_set_right = !setting.is_prose && (line.right - above.right).abs() < 0.3 * em;
        if self.goes_on || is_centered || is_set_right {
            return false;
        }
        let indent = (line.left - above.left) / em;
        if indent > 0.6 {
            let hangs =
                self.is_first && (setting.hang.is_some() || (self.is_full && !self.has_ended));
            !hangs
                && (self.has_ended
                    || self.next.is_some_and(|next| next.rect.left < line.left - 0.6 * em))
        } else {
            indent < -0.6 && (!self.is_first || (setting.hang.is_some() && !self.is_full))
        }
    }
}
