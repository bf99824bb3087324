//! Finds the headings that the document's outline names.

use super::Flow;
use super::headings::MAX_LINES;
use crate::text::Line;

/// Type of so many times the body's size is enough where the outline names the line.
const STANDS_OUT: f32 = 1.08;
/// In points: the lines of one heading differ in size by no more.
const SAME_SIZE: f32 = 0.5;
/// In ems: an entry may point this far above its heading.
const TARGET_REACH: f32 = 4.0;

impl Flow<'_> {
    /// The level and the number of lines of the outline's entry that `lines` start with.
    pub(super) fn bookmarked(&mut self, lines: &[Line]) -> Option<(u8, usize)> {
        let first = lines.first().filter(|_| !self.bookmarks.is_empty())?;
        let sheet = self.scene.sheet;
        let stands_out = first.size() > STANDS_OUT * self.body || self.is_bold(first);
        let top = self.scene.frame.page_rect(first.rect).top;
        let mut text = String::new();
        for (index, line) in lines.iter().take(MAX_LINES).enumerate() {
            if (line.size() - first.size()).abs() > SAME_SIZE {
                break;
            }
            text.extend(key(line.spans.iter().flat_map(|span| sheet.chars(span))));
            let opening = key(sheet.chars(first.first())).count();
            let found = self.bookmarks.iter().position(|(title, bookmark)| {
                let reach = -first.size()..TARGET_REACH * first.size();
                let is_near = bookmark.y.is_some_and(|y| reach.contains(&(top - y)));
                // The outline may leave out the heading's number.
                let is_title = text.strip_suffix(title.as_str()).is_some_and(|number| {
                    is_numbering(number) && (index == 0 || number.len() < opening)
                });
                // Or it may give only the first of the line's two spans.
                let is_first_span = index == 0
                    && first.spans.len() == 2
                    && text.starts_with(title.as_str())
                    && title.chars().count() == opening;
                (is_title && (stands_out || is_near)) || (is_first_span && is_near)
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
}

/// Letters and digits in lower case: what a title and its entry in the outline have in common.
pub(super) fn key(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text.filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Whether a [`key`] is no more than a heading's number, such as that of "Chapter 3" or "IV".
fn is_numbering(key: &str) -> bool {
    let number =
        ["chapter", "appendix", "part", "section"].iter().find_map(|name| key.strip_prefix(name));
    let letters = number.unwrap_or(key).trim_end_matches(|c: char| c.is_ascii_digit());
    letters.len() <= 1 || letters.chars().all(|c| "ivx".contains(c))
}
