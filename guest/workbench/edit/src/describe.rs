//! Tells a model what a field takes and what it holds.

use crate::field::{Choice, EDITABLE, Field, Filling, Kind, MULTI_SELECT, PASSWORD, READ_ONLY};
use lopdf::Document;
use satchel_io::abridged;

/// A longer label or value is cut, and so is a longer list of choices.
const LISTED_BYTES: usize = 160;
const LISTED_CHOICES: usize = 60;

impl Field {
    pub fn takes(&self, document: &Document) -> String {
        let named = |it: &Choice| match it.label.is_empty() || it.label == it.name {
            true => format!("{:?}", it.name),
            false => format!("{:?} ({})", it.name, it.label),
        };
        let more = if self.choices.len() > LISTED_CHOICES { ", …" } else { "" };
        let choices =
            self.choices.iter().take(LISTED_CHOICES).map(named).collect::<Vec<_>>().join(", ")
                + more;
        match self.kind {
            Kind::Signature => "a signature".into(),
            _ if self.flags & READ_ONLY != 0 => "nothing, being read-only".into(),
            Kind::Text => self
                .max_length(document)
                .map_or("text".into(), |max| format!("text of up to {max} characters")),
            Kind::Boxes if !self.is_group() => "true or false".into(),
            Kind::List if self.flags & MULTI_SELECT != 0 => format!("a list of {choices}"),
            Kind::List if self.flags & EDITABLE != 0 => format!("text, or one of {choices}"),
            _ => format!("one of {choices}"),
        }
    }

    /// What follows its name in a list.
    pub fn describe(&self, document: &Document) -> String {
        let label = if self.label.is_empty() {
            String::new()
        } else {
            format!(", {:?}", abridged(&self.label, LISTED_BYTES))
        };
        let value = match self.current(document) {
            _ if self.flags & PASSWORD != 0 && self.kind == Kind::Text => String::new(),
            Filling::Chosen(chosen)
                if self.kind == Kind::Boxes && !self.is_group() && !chosen.is_empty() =>
            {
                "true".into()
            }
            Filling::Chosen(chosen) => {
                chosen.iter().map(|at| &*self.choices[*at].name).collect::<Vec<_>>().join(", ")
            }
            Filling::Text(text) => text,
        };
        let value = if value.is_empty() {
            value
        } else {
            format!("; now {:?}", abridged(&value, LISTED_BYTES))
        };
        format!("{label}: {}{value}", self.takes(document))
    }
}
