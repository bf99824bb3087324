//! Paragraphs and lists.

use super::Reader;
use super::inlines::Line;
use super::styles::OUTLINE;
use crate::container::Xml;
use satchel_document::{Marker, Role};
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
            "table" => self.table(xml),
            "frame" => {
                let mut line = Line::default();
                self.frame(xml, &mut line)?;
                line.write(Role::Body, self.flow)
            }
            "tracked-changes" | "forms" => xml.skip(),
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
        self.inlines(xml, self.styles.emphasis(xml, Default::default()), None, &mut line)?;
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
