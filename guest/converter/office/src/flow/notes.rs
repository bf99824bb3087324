//! Footnotes and comments, which follow the document's text.

use super::Flow;
use crate::meter::Meter;
use satchel_document::{Style, Text, flatten};
use satchel_io::Result;

/// Numbers notes in the order in which the text refers to them.
#[derive(Default)]
pub struct Notes {
    footnotes: u32,
    comments: u32,
    kept: Vec<(String, Text)>,
}

impl Notes {
    pub fn next_label(&mut self, is_comment: bool) -> String {
        if is_comment {
            self.comments += 1;
            return format!("comment-{}", self.comments);
        }
        self.footnotes += 1;
        self.footnotes.to_string()
    }

    /// Keeps a note that stands in the middle of the text, and returns its label.
    pub fn keep(&mut self, text: Text, is_comment: bool, meter: &Meter) -> Result<String> {
        meter.count_entry(text.held_bytes())?;
        let label = self.next_label(is_comment);
        self.kept.push((label.clone(), text));
        Ok(label)
    }

    pub fn write(&self, flow: &mut Flow) -> Result<()> {
        self.kept.iter().try_for_each(|(label, text)| flow.note(label, text))
    }
}

impl Flow<'_, '_> {
    /// Ends the capture of a note. `author` may be empty.
    pub fn end_note(&mut self, author: &str) -> Text {
        let mut text = Text::new();
        if !author.is_empty() {
            text.push(&format!("{author}: "), Style::PLAIN);
        }
        text.append(&flatten(self.end_capture()));
        text
    }
}
