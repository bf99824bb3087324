//! Paragraphs and lists.

use super::Reader;
use super::inlines::{Line, is_shape};
use super::styles::OUTLINE;
use crate::container::Xml;
use satchel_document::{Marker, Paint, Role, Style};
use satchel_io::Result;

/// The list item that a paragraph stands in.
struct Item<'a> {
    style: &'a str,
    depth: u8,
    has_label: bool,
}

impl Reader<'_, '_, '_> {
    /// Writes the blocks in the current element. Sections and other wrappers are seen through.
    pub(super) fn blocks(&mut self, xml: &mut Xml) -> Result<()> {
        let parent = xml.depth();
        while xml.descendant(parent)? {
            self.block(xml)?;
        }
        Ok(())
    }

    pub(super) fn block(&mut self, xml: &mut Xml) -> Result<()> {
        match xml.name() {
            "p" | "h" => self.paragraph(xml, None),
            "list" => self.list(xml, "", 0),
            "table" => self.with_background(self.styles.fill(xml).unwrap_or_default(), |reader| {
                reader.table(xml)
            }),
            "section" => {
                let is_hidden =
                    xml.flag("display") == Some(false) || xml.flag("is-hidden") == Some(true);
                let was_hidden = self.flow.enter_hidden_if(is_hidden).has(Style::HIDDEN);
                self.with_background(self.styles.fill(xml).unwrap_or_default(), |reader| {
                    reader.blocks(xml)
                })?;
                self.flow.enclosing_marks =
                    self.flow.enclosing_marks.with(Style::HIDDEN, was_hidden);
                Ok(())
            }
            "frame" => {
                let mut line = Line::default();
                self.with_background(Paint::Unknown, |reader| {
                    reader.frame(xml, &mut line).map(drop)
                })?;
                line.write(Role::Body, self.flow)
            }
            "change" | "change-start" | "change-end" => {
                let mut line = Line::default();
                self.mark_change(xml, &mut line)?;
                line.write(Role::Body, self.flow)
            }
            "control" => {
                let shown = self.control(xml);
                self.flow.paragraph(Role::Body, &shown.as_str().into())
            }
            "chart" => self.chart(xml),
            "tracked-changes" => self.read_changes(xml),
            "forms" => self.read_controls(xml),
            name if is_shape(name) => {
                self.with_background(Paint::Unknown, |reader| reader.blocks(xml))
            }
            // The template of an index.
            name if name.ends_with("-source") => xml.skip(),
            _ => Ok(()),
        }
    }

    fn paragraph(&mut self, xml: &mut Xml, item: Option<&mut Item>) -> Result<()> {
        let mut role = self.styles.role(xml);
        let mut list = item.as_ref().map(|item| (item.style, item.depth));
        if xml.name() == "h" {
            let level = xml.number("outline-level").unwrap_or(1).max(1);
            role = Role::heading(level);
            list =
                list.or((xml.flag("is-list-header") != Some(true)).then_some((OUTLINE, level - 1)));
        }
        let mut line = Line::default();
        let (look, fill) = (self.styles.look(xml, Default::default()), self.styles.fill(xml));
        self.with_background(fill.unwrap_or_default(), |reader| {
            reader.inlines(xml, look, None, &mut line)
        })?;
        if let Some((style, depth)) = list.filter(|_| !line.text.is_blank()) {
            let label = match item.is_none_or(|item| std::mem::take(&mut item.has_label)) {
                true => self.next_label(style, depth),
                false => Some(Marker::Continuation),
            };
            role = role.listed(depth, label);
        }
        line.write(role, self.flow)
    }

    fn next_label(&mut self, style: &str, depth: u8) -> Option<Marker> {
        let Some(levels) = self.styles.list(style) else { return Some(Marker::Bullet) };
        self.counters.entry(style.into()).or_default().next(levels, depth)
    }

    fn list(&mut self, xml: &mut Xml, outer_style: &str, depth: u8) -> Result<()> {
        let own_style = xml.string("style-name");
        let style = if own_style.is_empty() { outer_style } else { &own_style };
        let carries_on = xml.flag("continue-numbering").or(xml.flag("continue-list")) == Some(true);
        if depth == 0 && !carries_on {
            self.counters.remove(style);
        }
        let list = xml.depth();
        while xml.child(list)? {
            if let (Some(number), Some(_)) = (xml.number("start-value"), self.styles.list(style)) {
                self.counters.entry(style.into()).or_default().restart(depth, number);
            }
            let mut item = Item { style, depth, has_label: xml.name() == "list-item" };
            while xml.child(list + 1)? {
                match xml.name() {
                    "p" | "h" => self.paragraph(xml, Some(&mut item))?,
                    "list" => self.list(xml, style, depth.saturating_add(1))?,
                    _ => self.block(xml)?,
                }
            }
        }
        Ok(())
    }
}
