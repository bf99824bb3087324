//! The text of a paragraph, with its notes.

use super::look::Look;
use super::{Reader, controls};
use crate::container::Xml;
use crate::flow::Flow;
use crate::meter::check_block;
use satchel_document::{Block, Paint, Role, Style, Text};
use satchel_io::Result;

/// Real text indents by fewer spaces.
const MAX_SPACES: usize = 200;

/// A paragraph's text, and the blocks anchored in it, which follow it.
#[derive(Default)]
pub struct Line {
    pub text: Text,
    pub anchored: Vec<Block>,
    /// Whether it has words beside those of a deletion.
    pub has_own_text: bool,
}

impl Line {
    pub fn write(self, role: Role, flow: &mut Flow) -> Result<()> {
        flow.paragraph(role, &self.text)?;
        flow.replay(self.anchored)
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn inlines(
        &mut self,
        xml: &mut Xml,
        look: Look,
        link: Option<&str>,
        line: &mut Line,
    ) -> Result<()> {
        let (parent, mut words) = (xml.depth(), String::new());
        loop {
            let has_child = next_inline(xml, parent, &mut words)?;
            self.show(&words, look, link, line)?;
            words.clear();
            match xml.name() {
                _ if !has_child => return Ok(()),
                "change" | "change-start" | "change-end" => self.mark_change(xml, line)?,
                "control" => {
                    let shown = format!(" {} ", self.control(xml));
                    self.show(&shown, Look::default(), None, line)?;
                }
                "fieldmark" => self.show(&controls::field(xml)?, look, None, line)?,
                "hidden-text" if xml.flag("is-hidden") == Some(true) => {
                    let outer = self.flow.enter(Style::HIDDEN);
                    self.inlines(xml, look, link, line)?;
                    self.flow.enclosing_marks = outer;
                }
                "span" => self.inlines(xml, self.styles.look(xml, look), link, line)?,
                "a" => self.inlines(xml, look, url(xml).as_deref(), line)?,
                "note" | "annotation" if !self.flow.keeps(Style::PLAIN) => {}
                "note" | "annotation" => self.note(xml, line)?,
                "frame" => self
                    .with_background(Paint::Unknown, |reader| reader.frame(xml, line).map(drop))?,
                "ruby-text" | "number" => {}
                name if is_shape(name) => {
                    self.flow.begin_capture();
                    self.with_background(Paint::Unknown, |reader| reader.blocks(xml))?;
                    line.anchored.extend(self.flow.end_capture());
                }
                _ => self.inlines(xml, look, link, line)?,
            }
        }
    }

    /// Runs `read` for text that stands on this fill.
    pub(super) fn with_background(
        &mut self,
        fill: Paint,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.flow.background;
        self.flow.background = fill.or(outer);
        let result = read(self);
        self.flow.background = outer;
        result
    }

    fn show(&mut self, words: &str, look: Look, link: Option<&str>, line: &mut Line) -> Result<()> {
        let is_invisible =
            look.ink.is_invisible(self.flow.background, || Ok(!self.styles.has_backdrop))?;
        let style = look.emphasis.style | Style::PLAIN.with(Style::HIDDEN, is_invisible);
        let drawn = look.symbols().map(|font| font.draw_all(words));
        line.has_own_text = line.has_own_text || !words.trim_start().is_empty();
        self.flow.push(&mut line.text, drawn.as_deref().unwrap_or(words), style, link)
    }

    fn note(&mut self, xml: &mut Xml, line: &mut Line) -> Result<()> {
        let is_comment = xml.name() == "annotation";
        let author = self.capture_note(xml)?;
        let text = self.flow.end_note(&author);
        line.text.push_note(&self.notes.keep(text, is_comment, xml.meter)?);
        Ok(())
    }

    /// Begins a capture, writes the current note to it, and returns its author.
    pub(super) fn capture_note(&mut self, xml: &mut Xml) -> Result<String> {
        let (note, mut author) = (xml.depth(), String::new());
        self.flow.begin_capture();
        while xml.descendant(note)? {
            match xml.name() {
                "creator" => author = xml.text()?,
                _ => self.block(xml)?,
            }
        }
        Ok(author)
    }
}

/// Adds text and white space to `words`, up to the next child that is neither.
pub fn next_inline(xml: &mut Xml, parent: usize, words: &mut String) -> Result<bool> {
    loop {
        let start = words.len();
        let has_child = xml.text_then_child(parent, words)?;
        // A line end in the file is a space in the text.
        if words[start..].contains(['\n', '\r']) {
            let spaced = words.split_off(start).replace(['\n', '\r'], " ");
            words.push_str(&spaced);
        }
        let (space, count) = match xml.name() {
            _ if !has_child => return Ok(false),
            "s" => (' ', xml.number("c").unwrap_or(1).min(MAX_SPACES)),
            "tab" => ('\t', 1),
            "line-break" => ('\n', 1),
            _ => return Ok(true),
        };
        words.extend(std::iter::repeat_n(space, count));
        check_block(xml.meter.limits, words.len())?;
    }
}

/// The target of the current link; none for a place in the file itself.
pub fn url(xml: &Xml) -> Option<String> {
    Some(xml.string("href")).filter(|url| !url.is_empty() && !url.starts_with('#'))
}

pub fn is_shape(name: &str) -> bool {
    let curves = ["ellipse", "circle", "line", "polyline", "polygon", "path", "connector"];
    matches!(name, "g" | "custom-shape" | "rect" | "caption") || curves.contains(&name)
}
