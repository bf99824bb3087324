//! The JSON around a value that is too long to hold.

use crate::{quote, with_members};

/// Stands for the content in a template. It cannot occur in JSON.
pub const HOLE: char = '\0';

/// The JSON before and after content that is streamed.
pub struct Envelope {
    pub head: String,
    pub tail: String,
}

impl Envelope {
    /// Splits a template at its one NUL.
    pub fn around(template: &str) -> Self {
        let (head, tail) = template.split_once(HOLE).unwrap_or((template, ""));
        Self { head: head.into(), tail: tail.into() }
    }

    /// Adds members to the outermost object.
    pub fn with_members(self, members: &str) -> Self {
        Self { tail: with_members(self.tail, members), ..self }
    }

    /// With this JSON as its content.
    pub fn holding(&self, json: &str) -> String {
        format!("{}{json}{}", self.head, self.tail)
    }

    /// With a text as its content, for an envelope that lies inside a string.
    pub fn holding_text(&self, text: &str) -> String {
        let quoted = quote(text);
        self.holding(&quoted[1..quoted.len() - 1])
    }
}
