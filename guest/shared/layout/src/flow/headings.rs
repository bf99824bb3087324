//! Which lines are headings, and of what level.

use super::{Flow, marker};
use crate::text::Line;
use satchel_document::Marker;

/// The most lines that a heading takes.
const MAX_LINES: usize = 4;

impl Flow<'_> {
    /// The level and the number of lines of the outline's entry that `lines` start with.
    pub(super) fn bookmarked(&mut self, lines: &[Line]) -> Option<(u8, usize)> {
        let first = lines.first().filter(|_| !self.bookmarks.is_empty())?;
        let sheet = self.scene.sheet;
        let stands_out = first.size() > 1.08 * self.body || self.is_bold(first);
        let top = self.scene.frame.page_rect(first.rect).top;
        let mut text = String::new();
        for (index, line) in lines.iter().take(MAX_LINES).enumerate() {
            if (line.size() - first.size()).abs() > 0.5 {
                break;
            }
            text.extend(key(line.spans.iter().flat_map(|span| sheet.chars(span))));
            let opening = key(sheet.chars(first.first())).count();
            let found = self.bookmarks.iter().position(|(title, bookmark)| {
                let is_near = bookmark
                    .y
                    .is_some_and(|y| (-first.size()..4.0 * first.size()).contains(&(top - y)));
                let number = text.strip_suffix(title.as_str());
                // The outline may leave out the number, or give only a name that stands apart.
                (stands_out || is_near)
                    && number.is_some_and(|number| {
                        is_numbering(number) && (index == 0 || number.len() < opening)
                    })
                    || (is_near
                        && index == 0
                        && first.spans.len() == 2
                        && text.starts_with(title.as_str())
                        && title.chars().count() == opening)
            });
            if let Some(at) = found {
                return Some((self.bookmarks.remove(at).1.level, index + 1));
            }
            if !stands_out {
                break;
            }
        }
        None
    }

    /// The level of a paragraph that is a heading by its tag or its type.
    pub(super) fn heading_level(&self, lines: &[Line], next: Option<&Line>) -> Option<u8> {
        let (sheet, first) =
            (self.scene.sheet, lines.first().filter(|_| lines.len() <= MAX_LINES)?);
        if let Some(level) =
            self.scene.structure.place(first.main.tag).and_then(|place| place.heading)
            && first.size() > 0.9 * self.body
        {
            return Some(level);
        }
        let is_large = first.size() > 1.14 * self.body;
        let is_bold = |line: &Line| self.is_bold(line);
        let is_strong =
            || first.size() > 0.93 * self.body && lines.len() <= 2 && lines.iter().all(is_bold);
        if !is_large && !is_strong() {
            return None;
        }
        let text = lines.iter().map(|line| sheet.plain(line.spans)).collect::<Vec<_>>().join(" ");
        let letters = text.chars().filter(|c| c.is_alphabetic()).count();
        let is_title = (2..=160).contains(&letters)
            && 3 * letters > text.chars().count()
            && lines.iter().all(|line| {
                line.spans.len() <= 2 && !line.spans.iter().any(|span| span.has_leader)
            })
            && !marker::is_caption(&text)
            && marker::opening(sheet, first).is_none_or(|opening| opening.marker != Marker::Bullet)
            && !text.ends_with([',', ';'])
            && !(text.ends_with(['.', '。']) && letters > 40);
        let level = || self.sizes.level(first.size()).max(section_depth(&text));
        if is_large {
            return is_title.then(level);
        }
        let is_field = text.trim_end_matches(':').contains(": ")
            && text.ends_with(|c: char| c.is_ascii_digit());
        let is_spread = first.spans.len() > 1 && first.first().rect.width() > 4.0 * first.size();
        let leads = next.is_none_or(|next| {
            !is_bold(next) || next.rect.top - first.rect.bottom > 0.5 * first.size()
        });
        (is_title
            && leads
            && letters <= 100
            && !is_field
            && !is_spread
            && !text.starts_with(char::is_lowercase))
        .then(level)
    }
}

/// Letters and digits in lower case: what a title and its entry in the outline have in common.
pub(super) fn key(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text.filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// How many parts the number has that a title starts with: 3 for `2.1.4 Scope`.
fn section_depth(title: &str) -> u8 {
    let number = title.split(' ').next().unwrap_or_default();
    number
        .split('.')
        .take(6)
        .take_while(|part| part.len() < 3 && part.parse::<u8>().is_ok())
        .count() as u8
}

fn is_numbering(key: &str) -> bool {
    let number =
        ["chapter", "appendix", "part", "section"].iter().find_map(|name| key.strip_prefix(name));
    let letters = number.unwrap_or(key).trim_end_matches(|c: char| c.is_ascii_digit());
    letters.len() <= 1 || letters.chars().all(|c| "ivx".contains(c))
}
