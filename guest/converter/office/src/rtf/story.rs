//! Paragraphs, and the groups that hold a text of their own: notes, margins and text boxes.

use super::Reader;
use super::picture::PictureData;
use super::state::{Closing, Destination};
use crate::flow::{Control, MarkedTables, ParagraphEnd, role_of_outline_level};
use satchel_document::{Block, Marker, Role, Text};
use satchel_io::Result;
use std::mem::take;

#[derive(Default)]
pub struct Story {
    pub text: Text,
    /// Writers spell out each item's label, for readers that know no lists.
    label: Option<Marker>,
    /// The text boxes in the open paragraph, which follow it.
    anchored: Vec<Block>,
    pub tables: MarkedTables,
    pub cell_edges: Vec<i32>,
    /// Whether the open row has shading.
    pub has_shaded_cells: bool,
    pub is_text_box: bool,
}

impl Reader<'_, '_, '_> {
    pub(super) fn end_paragraph(&mut self, table_depth: usize) -> Result<()> {
        let paragraph = self.state.paragraph;
        let outlined = || paragraph.outline_level.map(role_of_outline_level);
        let role = self.roles.get(&paragraph.style).cloned().or_else(outlined).unwrap_or_default();
        let label = self.story.label.take().or(paragraph.is_listed.then_some(Marker::Bullet));
        self.story.tables.set_depth(self.flow, table_depth)?;
        self.flow.paragraph(role.listed(paragraph.list_depth, label), &self.story.text)?;
        self.story.text.clear();
        self.flow.replay(take(&mut self.story.anchored))
    }

    /// The mark that ends a paragraph, which may itself be a change.
    pub(super) fn mark_paragraph(&mut self) -> Result<()> {
        let depth = self.state.paragraph.table_depth;
        match self.flow.paragraph_end(&self.story.text, self.state.character.style) {
            ParagraphEnd::Counted => self.end_paragraph(depth),
            ParagraphEnd::Joined => Ok(()),
            ParagraphEnd::Uncounted => {
                self.story.label = None;
                self.story.tables.set_depth(self.flow, depth)?;
                self.flow.paragraph(Role::Body, &take(&mut self.story.text))
            }
        }
    }

    pub(super) fn begin_destination(
        &mut self,
        word: &str,
        destination: Destination,
        closing: Closing,
    ) {
        // A group has one destination, and a field inside an instruction stays hidden.
        if self.state.closing != Closing::Nothing || self.outer_states.is_empty() {
            return;
        }
        if !(self.state.destination == Destination::Instruction && destination == Destination::Text)
        {
            self.state.destination = destination;
        }
        self.state.closing = closing;
        match closing {
            Closing::Nothing if word == "fldrslt" => self.fields.separate(),
            Closing::Nothing if word == "htmltag" => self.state.is_stand_in = false,
            Closing::Nothing => {}
            Closing::Field => self.fields.begin(),
            Closing::Label | Closing::Author | Closing::ListEntry => self.name.clear(),
            Closing::Control => self.control = Control::default(),
            Closing::Object => self.picture = PictureData::new(true),
            Closing::Picture => self.picture = PictureData::new(self.flow.draft.options.images),
            Closing::Footnote
            | Closing::Comment
            | Closing::Header
            | Closing::Footer
            | Closing::TextBox => {
                (self.state.paragraph, self.state.character) = Default::default();
                self.outer_stories.push(take(&mut self.story));
                self.story.is_text_box = closing == Closing::TextBox;
                self.flow.begin_capture();
            }
        }
    }

    pub(super) fn end_destination(&mut self) -> Result<()> {
        let marks = self.state.character.style;
        match self.state.closing {
            Closing::Nothing => {}
            Closing::Field => self.fields.end(),
            Closing::Label => self.story.label = Marker::parse(&take(&mut self.name)),
            Closing::Author => self.author = take(&mut self.name),
            Closing::ListEntry => {
                self.flow.hold(self.name.len())?;
                self.control.entries.push(take(&mut self.name));
            }
            Closing::Control => {
                let shown = take(&mut self.control).shown();
                self.show(&shown)?;
            }
            Closing::Object if self.flow.shows_object(marks) => {
                take(&mut self.picture).embed(self.meter, self.flow)?;
            }
            Closing::Object => {}
            Closing::Picture
                if self.html.is_some()
                    || !self.flow.shows_picture(&mut self.story.text, marks)? => {}
            Closing::Picture => {
                let path = take(&mut self.picture).store(self.meter, self.flow)?;
                self.flow.show(&mut self.story.text, "", path.as_deref())?;
            }
            closing => self.end_inner_story(closing)?,
        }
        Ok(())
    }

    fn end_inner_story(&mut self, closing: Closing) -> Result<()> {
        self.end_paragraph(0)?;
        self.story = self.outer_stories.pop().unwrap_or_default();
        match closing {
            Closing::Header => self.margins.end_capture(self.flow)?,
            Closing::Footer => {
                for piece in self.margins.take_new(self.flow) {
                    self.meter.index(piece.held_bytes())?;
                    self.footers.push(piece);
                }
            }
            Closing::TextBox => self.story.anchored.extend(self.flow.end_capture()),
            _ => {
                let note = self.flow.end_note(&take(&mut self.author));
                let label = self.notes.keep(note, closing == Closing::Comment, self.meter)?;
                self.story.text.push_note(&label);
            }
        }
        Ok(())
    }
}
