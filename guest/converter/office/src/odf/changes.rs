//! Tracked changes. They are listed before the text, which marks the place of each.

use super::Reader;
use super::inlines::Line;
use crate::container::Xml;
use satchel_document::{Block, Role, Style, Text, flatten};
use satchel_io::Result;

#[derive(Default)]
pub struct Change {
    marks: Style,
    /// The paragraphs that were deleted, of which the first and the last may be empty.
    deleted: Vec<Text>,
}

impl Reader<'_, '_, '_> {
    /// Reads the current `tracked-changes` element.
    pub(super) fn read_changes(&mut self, xml: &mut Xml) -> Result<()> {
        let list = xml.depth();
        while xml.child(list)? {
            let (id, mut change) = (xml.string("id"), Change::default());
            while xml.child(list + 1)? {
                match xml.name() {
                    "insertion" => self.read_change(xml, Style::INSERTED, &mut change)?,
                    "deletion" => self.read_change(xml, Style::DELETED, &mut change)?,
                    _ => {}
                }
            }
            xml.meter.count_entry(id.len())?;
            self.changes.insert(id, change);
        }
        Ok(())
    }

    fn read_change(&mut self, xml: &mut Xml, marks: Style, change: &mut Change) -> Result<()> {
        let (element, outer) = (xml.depth(), self.flow.enter(marks));
        change.marks = change.marks | marks;
        // A deleted item has given up its number.
        let counters = std::mem::take(&mut self.counters);
        while xml.child(element)? {
            if xml.name() == "change-info" {
                if xml.find(element + 1, "creator")? {
                    self.flow.draft.note_author(&xml.text()?);
                }
            } else if self.flow.keeps(Style::PLAIN) {
                self.deleted_paragraphs(xml, &mut change.deleted)?;
            }
        }
        (self.flow.enclosing_marks, self.counters) = (outer, counters);
        Ok(())
    }

    fn deleted_paragraphs(&mut self, xml: &mut Xml, texts: &mut Vec<Text>) -> Result<()> {
        if matches!(xml.name(), "list" | "list-item" | "list-header" | "section") {
            let element = xml.depth();
            while xml.child(element)? {
                self.deleted_paragraphs(xml, texts)?;
            }
            return Ok(());
        }
        self.flow.begin_capture();
        self.block(xml)?;
        let mut blocks = self.flow.end_capture();
        if let Some(Block::Paragraph(role, _)) = blocks.first_mut() {
            *role = Role::Body;
        }
        texts.push(flatten(blocks));
        xml.meter.count_entry(texts.last().map_or(0, Text::held_bytes))
    }

    /// Follows the current `change`, `change-start` or `change-end` element.
    pub(super) fn mark_change(&mut self, xml: &Xml, line: &mut Line) -> Result<()> {
        let Some(change) = self.changes.get_mut(&xml.string("change-id")) else { return Ok(()) };
        if xml.name() != "change" {
            self.flow.enclosing_marks =
                self.flow.enclosing_marks.with(change.marks, xml.name() == "change-start");
            return Ok(());
        }
        for (index, text) in std::mem::take(&mut change.deleted).into_iter().enumerate() {
            if index > 0 && line.has_own_text {
                line.text.push("\n", Style::PLAIN);
            } else if index > 0 {
                self.flow.paragraph(Role::Body, &std::mem::take(&mut line.text))?;
            }
            line.text.append(&text);
        }
        Ok(())
    }
}
