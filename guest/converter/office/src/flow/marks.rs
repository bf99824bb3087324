//! Hidden text and tracked changes, as far as they concern more than words: pictures, equations and
//! the ends of paragraphs.

use super::Flow;
use satchel_document::{Block, Style, Text};
use satchel_io::Result;

impl Flow<'_, '_> {
    /// Gives these marks to all that follows. Returns the former `enclosing_marks`, which the
    /// caller puts back when the element ends.
    pub fn enter(&mut self, marks: Style) -> Style {
        let outer = self.enclosing_marks;
        self.enclosing_marks = outer | (marks & Style::STANDING);
        outer
    }

    /// As [`enter`](Self::enter), for an element that may be hidden.
    pub fn enter_hidden_if(&mut self, is_hidden: bool) -> Style {
        self.enter(Style::PLAIN.with(Style::HIDDEN, is_hidden))
    }

    /// Whether content with these marks is written at all.
    pub fn keeps(&mut self, marks: Style) -> bool {
        self.draft.admit("", marks | self.enclosing_marks).is_some()
    }

    /// Whether a picture, a chart or a file with these marks is shown.
    pub fn shows_object(&mut self, marks: Style) -> bool {
        self.draft.admit("", marks | self.enclosing_marks).is_some_and(|it| !it.has(Style::DELETED))
    }

    /// As [`shows_object`](Self::shows_object). A word stands for a picture that is deleted.
    pub fn shows_picture(&mut self, text: &mut Text, marks: Style) -> Result<bool> {
        let is_shown = self.shows_object(marks);
        if !is_shown && self.keeps(marks) {
            self.push(text, "[Image]", marks & Style::STANDING, None)?;
        }
        Ok(is_shown)
    }

    /// An equation can have no marks, so one that needs them is written as text.
    pub fn push_math(&mut self, text: &mut Text, latex: &str, marks: Style) {
        match self.draft.admit(latex, (marks & Style::STANDING) | self.enclosing_marks) {
            Some(Style::PLAIN) => text.push_math(latex),
            Some(style) => text.push(latex, style),
            None => {}
        }
    }

    /// Treats the words of a block that was read as hidden after all.
    pub fn hide(&mut self, block: &mut Block) {
        let mut hide = |text: &mut Text| {
            *text = text.restyled(|words, style| self.draft.admit(words, style | Style::HIDDEN));
        };
        match block {
            Block::Paragraph(_, text) => hide(text),
            Block::Table(rows) => {
                rows.iter_mut().flatten().for_each(|cell| hide(&mut cell.content))
            }
            _ => {}
        }
    }

    /// What becomes of a paragraph of `text` whose end has these marks.
    pub fn paragraph_end(&self, text: &Text, marks: Style) -> ParagraphEnd {
        match self.draft.settle(marks) {
            Some(marks) if !marks.has(Style::DELETED | Style::HIDDEN) => ParagraphEnd::Counted,
            Some(_) if !text.is_blank() && text.is_all(Style::DELETED | Style::HIDDEN) => {
                ParagraphEnd::Uncounted
            }

            _ => ParagraphEnd::Joined,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParagraphEnd {
    /// An ordinary end. A list item takes the next number.
    Counted,
    /// The whole paragraph is deleted or hidden, and is shown so. It takes no number.
    Uncounted,
    /// The end itself is deleted or hidden, so the text runs on into the next paragraph.
    Joined,
}
