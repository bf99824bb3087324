//! Marked content: hidden layers, structure tags and replacement text.

use super::Interpreter;
use crate::matrix::Point;
use crate::structure::description;
use crate::syntax::{Object, Token, decode_text};
use satchel_layout::{Direction, Glyph};
use std::rc::Rc;

/// Deeper marks are counted but not kept.
const MAX_DEPTH: usize = 256;
/// Replacement text stands for a few glyphs, or at most a paragraph.
const MAX_REPLACEMENT_BYTES: usize = 4096;

/// What holds for the content inside a mark.
#[derive(Clone, Default)]
struct Mark {
    is_hidden: bool,
    tag: Option<u16>,
    alt: Option<Rc<str>>,
}

/// An `ActualText` whose glyphs are being drawn.
struct Replacement {
    text: String,
    depth: usize,
    glyphs_before: usize,
    unreadable_before: usize,
    /// The first glyph, widened over those after it on its line.
    span: Option<Glyph>,
    /// Whether the text replaces even glyphs that can be read. It does not if they span several
    /// lines, since it has only one position, nor if it comes from a structure element, whose text
    /// is often stale.
    is_preferred: bool,
}

#[derive(Default)]
pub struct Marks {
    open: Vec<Mark>,
    /// How many marks are open beyond `MAX_DEPTH`.
    excess_depth: usize,
    replacement: Option<Replacement>,
}

impl Marks {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|mark| mark.is_hidden)
    }

    pub fn tag(&self) -> Option<u16> {
        self.open.last()?.tag
    }

    /// The description of a picture drawn here.
    pub fn alt(&self) -> Option<Rc<str>> {
        self.open.last()?.alt.clone()
    }

    /// Notes where an instruction's text starts and ends.
    pub fn note_glyphs(&mut self, start: Glyph, (x, y): Point) {
        let Some(replacement) = &mut self.replacement else { return };
        let span = replacement.span.get_or_insert(Glyph { advance: 0., ..start });
        let (along, across) = match span.direction {
            Direction::Right | Direction::Slanted => (x - span.x, y - span.y),
            Direction::Left => (span.x - x, y - span.y),
            Direction::Down | Direction::Vertical => (y - span.y, x - span.x),
            Direction::Up => (span.y - y, x - span.x),
        };
        if across.abs() > span.size {
            replacement.is_preferred = false;
        } else {
            span.advance = span.advance.max(along);
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn open_mark(&mut self, operands: &[Token]) {
        if self.marks.open.len() >= MAX_DEPTH {
            self.marks.excess_depth += 1;
            return;
        }
        let mut mark = self.marks.open.last().cloned().unwrap_or_default();
        let named =
            if operands.len() == 2 { self.resource("Properties", operands) } else { Object::Null };
        if operands.first() == Some(&Token::Name(b"OC")) {
            mark.is_hidden |= self.shared.layers.hides(self.document, &named);
        }
        let named = self.document.resolve(&named).dict();
        let inline = |key: &str| {
            let at = operands.iter().rposition(|token| *token == Token::Name(key.as_bytes()))?;
            operands.get(at + 1).copied()
        };
        let text = |key: &str| match (inline(key), self.document.get(&named, key)) {
            (Some(token), _) => token.string(&mut Vec::new()).map(decode_text),
            (None, value) => Some(value.text()).filter(|_| !value.is_null()),
        };
        let (alt, own_text) = (text("Alt"), text("ActualText"));
        self.document.spend([&alt, &own_text].into_iter().flatten().map(String::len).sum());
        let id = inline("MCID").and_then(|it| it.number()).or(named.raw("MCID").number());
        let id = id.filter(|_| self.forms.is_empty()).map(|id| id as usize);
        if let Some(id) = id {
            (mark.tag, mark.alt) = self.tags.tag(id, &mut self.content.page.tags);
        }
        mark.alt = alt.as_deref().map(description).or(mark.alt);
        self.marks.open.push(mark);
        let is_preferred = own_text.is_some();
        if let Some(text) = own_text.or_else(|| self.tags.actual_text(id?)) {
            self.begin_replacement(&text, is_preferred);
        }
    }

    fn begin_replacement(&mut self, text: &str, is_preferred: bool) {
        if text.len() <= MAX_REPLACEMENT_BYTES && !text.contains(is_private_use) {
            self.marks.replacement.get_or_insert_with(|| Replacement {
                text: text.replace(char::is_control, " "),
                depth: self.marks.open.len(),
                glyphs_before: self.content.page.glyph_count(),
                unreadable_before: self.content.unreadable,
                span: None,
                is_preferred,
            });
        }
    }

    pub(super) fn close_mark(&mut self) {
        match self.marks.excess_depth.checked_sub(1) {
            Some(excess_depth) => self.marks.excess_depth = excess_depth,
            None => self.close_marks(self.marks.depth().saturating_sub(1)),
        }
    }

    /// Closes marks until `depth` are open.
    pub(super) fn close_marks(&mut self, depth: usize) {
        self.marks.open.truncate(depth);
        let Some(replacement) = self.marks.replacement.take_if(|it| it.depth > depth) else {
            return;
        };

        let is_needed =
            replacement.is_preferred || self.content.unreadable > replacement.unreadable_before;
        if let Some(span) = replacement.span.filter(|_| is_needed) {
            // A soft hyphen that was drawn as a space broke no word, and is dropped.
            let page = &self.content.page;
            let is_unseen = replacement.text == "\u{ad}"
                && page.glyph(replacement.glyphs_before).is_some_and(|(_, text)| text == " ");
            self.content.page.truncate(replacement.glyphs_before);
            self.content.visibility.truncate(replacement.glyphs_before);
            self.content.unreadable = replacement.unreadable_before;
            if !replacement.text.is_empty() && !is_unseen {
                self.content.page.push(&replacement.text, span);
            }
        }
    }
}

fn is_private_use(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}')
}
