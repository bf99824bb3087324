//! Paragraphs, and the groups that hold a text of their own: notes, headers, footers and text
//! boxes.

use super::Reader;
use super::picture::PictureData;
use super::state::{Destination, OnClose};
use crate::flow::{FormControl, MarkedTables, ParagraphEnd, role_of_outline_level};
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
        on_close: OnClose,
    ) {
        // A group has one destination, and a field inside an instruction stays hidden.
        if self.state.on_close != OnClose::Nothing || self.outer_states.is_empty() {
            return;
        }
        if !(self.state.destination == Destination::Instruction && destination == Destination::Text)
        {
            self.state.destination = destination;
        }
        self.state.on_close = on_close;
        match on_close {
            OnClose::Nothing if word == "fldrslt" => self.fields.separate(),
            OnClose::Nothing if word == "htmltag" => self.state.is_stand_in = false,
            OnClose::Nothing => {}
            OnClose::Field => self.fields.begin(),
            OnClose::Label | OnClose::Author | OnClose::ListEntry => self.name.clear(),
            OnClose::FormControl => self.control = FormControl::default(),
            OnClose::Object => self.picture = PictureData::new(true),
            OnClose::Picture => self.picture = PictureData::new(self.flow.draft.options.images),
            OnClose::Footnote
            | OnClose::Comment
            | OnClose::Header
            | OnClose::Footer
            | OnClose::TextBox => {
                (self.state.paragraph, self.state.character) = Default::default();
                self.outer_stories.push(take(&mut self.story));
                self.story.is_text_box = on_close == OnClose::TextBox;
                self.flow.begin_capture();
            }
        }
    }

    pub(super) fn end_destination(&mut self) -> Result<()> {
        let marks = self.state.character.style;
        match self.state.on_close {
            OnClose::Nothing => {}
            OnClose::Field => self.fields.end(),
            OnClose::Label => self.story.label = Marker::parse(&take(&mut self.name)),
            OnClose::Author => self.author = take(&mut self.name),
            OnClose::ListEntry => {
                self.flow.hold(self.name.len())?;
                self.control.entries.push(take(&mut self.name));
            }
            OnClose::FormControl => {
                let shown = take(&mut self.control).shown();
                self.show(&shown)?;
            }
            OnClose::Object if self.flow.shows_object(marks) => {
                take(&mut self.picture).embed(self.meter, self.flow)?;
            }
            OnClose::Object => {}
            OnClose::Picture
                if self.html.is_some()
                    || !self.flow.shows_picture(&mut self.story.text, marks)? => {}
            OnClose::Picture => {
                let path = take(&mut self.picture).store(self.meter, self.flow)?;
                self.flow.show(&mut self.story.text, "", path.as_deref())?;
            }
            on_close => self.end_inner_story(on_close)?,
        }
        Ok(())
    }

    fn end_inner_story(&mut self, on_close: OnClose) -> Result<()> {
        self.end_paragraph(0)?;
        self.story = self.outer_stories.pop().unwrap_or_default();
        match on_close {
            OnClose::Header => self.headers.end_capture(self.flow)?,
            OnClose::Footer => {
                for piece in self.headers.take_new(self.flow) {
                    self.meter.count_entry(piece.held_bytes())?;
                    self.footers.push(piece);
                }
            }
            OnClose::TextBox => self.story.anchored.extend(self.flow.end_capture()),
            _ => {
                let note = self.flow.end_note(&take(&mut self.author));
                let label = self.notes.keep(note, on_close == OnClose::Comment, self.meter)?;
                self.story.text.push_note(&label);
            }
        }
        Ok(())
    }
}
