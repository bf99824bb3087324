//! A streaming cursor over XML. Names are matched without their prefix, so strict OOXML and any
//! choice of prefixes read alike.
//!
//! The tokenizer is ours because a general one took over half of a conversion's time, in copying
//! and validating each tag by itself.
//!
//! ```text
//! let row = xml.depth();
//! while xml.child(row)? { /* what is not read of a child is skipped */ }
//! ```

mod attributes;
mod references;
mod search;
mod token;
mod window;

use super::Part;
use crate::meter::{Meter, check_block, check_depth};
use attributes::Attributes;
use satchel_io::{Error, Result};
use std::{borrow::Cow, ops::Range, str::FromStr};
use token::Token;
use window::Window;

/// An element's name and attributes can be asked for until the cursor moves on from its start tag.
pub struct Xml<'a> {
    pub meter: &'a Meter<'a>,
    window: Window<'a>,
    /// Where in the window the next token starts.
    at: usize,
    /// Where the current element's local name lies, and where its start tag ends.
    name: Range<usize>,
    tag_end: usize,
    depth: usize,
    is_empty: bool,
}

impl<'a> Xml<'a> {
    pub fn new(part: Part<'a>, meter: &'a Meter<'a>) -> Result<Self> {
        let window = Window::new(part)?;
        let mut xml =
            Self { meter, window, at: 0, name: 0..0, tag_end: 0, depth: 0, is_empty: false };
        xml.step(None)?;
        Ok(xml)
    }

    /// The depth of the current element, by which to ask for its children.
    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn name(&self) -> &str {
        &self.window.text[self.name.clone()]
    }

    /// Moves to the next child of the open element at depth `parent`.
    pub fn child(&mut self, parent: usize) -> Result<bool> {
        while self.depth >= parent {
            if self.step(None)? && self.depth == parent + 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// As [`child`](Self::child), and adds the text before that child to `text`.
    pub fn text_then_child(&mut self, parent: usize, text: &mut String) -> Result<bool> {
        while self.depth >= parent {
            if self.step((self.depth == parent).then_some(text))? && self.depth == parent + 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next element at any depth below `ancestor`.
    pub fn descendant(&mut self, ancestor: usize) -> Result<bool> {
        while self.depth >= ancestor {
            if self.step(None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next element called `name` below `ancestor`.
    pub fn find(&mut self, ancestor: usize, name: &str) -> Result<bool> {
        while self.descendant(ancestor)? {
            if self.name() == name {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The XML that follows, as far as it is buffered, for a caller that parses it faster itself.
    /// Empty unless the cursor is between the children of `parent`.
    #[inline]
    pub fn upcoming(&self, parent: usize) -> &str {
        let is_between = self.depth == parent && !self.is_empty;
        self.window.text.get(self.at..).filter(|_| is_between).unwrap_or_default()
    }

    /// Moves past so many bytes of [`upcoming`](Self::upcoming), which must be whole elements.
    pub fn pass(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Leaves the current element unread.
    pub fn skip(&mut self) -> Result<()> {
        let element = self.depth;
        while self.descendant(element)? {}
        Ok(())
    }

    /// Adds all text inside the current element to `text`.
    pub fn text_into(&mut self, text: &mut String) -> Result<()> {
        let element = self.depth;
        while self.depth >= element {
            self.step(Some(text))?;
        }
        Ok(())
    }

    pub fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        self.text_into(&mut text)?;
        Ok(text)
    }

    /// As [`text`](Self::text), where a `<br>` has no end. Excel writes such HTML in its drawings.
    pub fn html_text(&mut self) -> Result<String> {
        let (element, mut text) = (self.depth, String::new());
        while self.depth >= element {
            if self.step(Some(&mut text))? && self.name() == "br" {
                self.is_empty = true;
                text.push('\n');
            }
        }
        Ok(text)
    }

    /// Each attribute's name, with its prefix, and its value, still escaped.
    #[inline]
    pub fn raw_attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        Attributes::new(&self.window.text, self.name.end..self.tag_end)
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let is_prefix = |it: &str| it.is_empty() || (it.ends_with(':') && it != "xmlns:");
        self.attribute_where(|key| key.strip_suffix(name).is_some_and(is_prefix))
    }

    /// The `r:id` of an element, which may have a plain `id` too.
    pub fn relationship_id(&self) -> Option<Cow<'_, str>> {
        self.attribute_where(|key| key.ends_with(":id"))
    }

    /// An attribute's value; empty if it is missing.
    pub fn string(&self, name: &str) -> String {
        self.attribute(name).unwrap_or_default().into_owned()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        Some(!matches!(&*self.attribute(name)?, "0" | "false" | "off" | "none"))
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found == value)
    }

    /// The first attribute whose name, with its prefix, is wanted.
    pub fn attribute_where(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Cow<'_, str>> {
        Some(references::resolve(self.raw_attributes().find(|(key, _)| is_wanted(key))?.1))
    }

    /// Reads up to the next tag, and tells whether it opens an element. Each caller gets a copy
    /// without the work that it does not need.
    #[inline(always)]
    fn step(&mut self, mut text: Option<&mut String>) -> Result<bool> {
        if std::mem::take(&mut self.is_empty) {
            self.depth -= 1;
            return Ok(false);
        }
        loop {
            let xml = self.window.text.as_str();
            let Some((token, end)) = token::read(xml, self.at) else {
                (self.name, self.tag_end) = (0..0, 0);
                self.window.advance(std::mem::take(&mut self.at), self.meter.limits)?;
                continue;
            };
            self.at = end;
            match (token, &mut text) {
                (Token::Start { name, is_empty }, _) => {
                    (self.name, self.tag_end, self.is_empty) = (name, end, is_empty);
                    self.depth += 1;
                    return check_depth(self.meter.limits, self.depth).map(|()| true);
                }
                (Token::End, _) if self.depth == 0 => {
                    return Err(Error::corrupt("A part of the file is not valid XML."));
                }
                (Token::End, _) => {
                    self.depth -= 1;
                    return Ok(false);
                }
                (Token::Text(range), Some(text)) => text.push_str(&xml[range]),
                (Token::Reference(name), Some(text)) => references::push(&xml[name], text),
                _ => {}
            }
            check_block(self.meter.limits, text.as_ref().map_or(0, |text| text.len()))?;
        }
    }
}
