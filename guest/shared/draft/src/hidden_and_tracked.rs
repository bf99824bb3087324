//! Text that is hidden, inserted or deleted: what is shown of it, and what is said about it.

use crate::Draft;
use satchel_document::Style;
use satchel_io::{HiddenText, Result, Revisions, warning};
use std::collections::BTreeSet;

/// A notice names no more authors than this, each by no more bytes.
const MAX_AUTHORS: usize = 12;
const MAX_NAME_BYTES: usize = 80;

#[derive(Default)]
pub(crate) struct Remarks {
    /// Whether hidden text was met since the last notice of it.
    has_hidden: bool,
    has_changes: bool,
    authors: BTreeSet<String>,
}

impl Draft<'_> {
    /// Applies the options for hidden text and tracked changes to a run, and notes what must be
    /// reported. Returns the style in which the run is written, or none if it is left out.
    #[inline]
    pub fn admit(&mut self, words: &str, style: Style) -> Option<Style> {
        if !style.has(Style::STANDING) {
            return Some(style);
        }
        let style = self.settle(style)?;
        if style.has(Style::HIDDEN) {
            self.remarks.has_hidden |= words.contains(char::is_alphanumeric);
            if self.options.hidden_text == HiddenText::Omit {
                return None;
            }
        }
        self.remarks.has_changes |=
            style.has(Style::INSERTED | Style::DELETED) && !words.trim().is_empty();
        Some(style)
    }

    /// The style of a run once tracked changes are accepted or rejected, as the options ask. None
    /// if that removes the run.
    pub fn settle(&self, style: Style) -> Option<Style> {
        let (kept, dropped) = match self.options.revisions {
            Revisions::Show => return Some(style),
            Revisions::Accept => (Style::INSERTED, Style::DELETED),
            Revisions::Reject => (Style::DELETED, Style::INSERTED),
        };
        (!style.has(dropped)).then(|| style.with(kept, false))
    }

    /// Notes hidden text that a reader has dealt with itself.
    pub fn note_hidden(&mut self) {
        self.remarks.has_hidden = true;
    }

    /// Notes who made a tracked change.
    pub fn note_author(&mut self, name: &str) {
        let (authors, name) = (&mut self.remarks.authors, name.trim());
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        if !name.is_empty() && authors.len() <= MAX_AUTHORS && !authors.contains(name) {
            authors.insert(name.into());
        }
    }

    /// Says so if there was hidden text since the last call. The end of a page, a slide, a sheet
    /// or the file does so too.
    pub fn report_hidden(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.remarks.has_hidden) {
            return Ok(());
        }
        let treatment = match self.options.hidden_text {
            HiddenText::Omit => "left out",
            HiddenText::Keep => "marked as hidden",
        };
        let message = format!(
            "The file holds text that a person who opens it cannot see. In the converted text it is {treatment}."
        );
        self.outcome.warn(warning::HIDDEN_TEXT, message);
        self.notice(&format!("Text that nobody can see is {treatment}."))
    }

    pub(crate) fn report_changes(&mut self) -> Result<()> {
        if !self.remarks.has_changes {
            return Ok(());
        }
        let mut names: Vec<&str> = self.remarks.authors.iter().map(String::as_str).collect();
        if let Some(last) = names.get_mut(MAX_AUTHORS) {
            *last = "others";
        }
        let by = if names.is_empty() { "" } else { " by " };
        let message = format!(
            "Tracked changes{by}{} are not settled: ins marks inserted text, and del deleted text.",
            names.join(", ")
        );
        self.outcome.warn(warning::TRACKED_CHANGES, &message);
        self.notice(&message)
    }
}
