//! What a paragraph is.

use satchel_markdown::{Marker, Style, Text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Body,
    /// `label` is the heading's number, if it has one.
    Heading {
        level: u8,
        label: String,
    },
    Item {
        depth: u8,
        label: Label,
    },
    Quote,
    Code,
    /// The text is LaTeX.
    Math,
    Notice,
}

/// What stands before a list item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    Bullet,
    Number(u32),
    Other(String),
    /// A further paragraph of the item before.
    Continuation,
}

impl Role {
    pub const BULLET: Self = Self::Item { depth: 0, label: Label::Bullet };

    pub fn heading(level: u8) -> Self {
        Self::Heading { level, label: String::new() }
    }

    /// The role of a paragraph at an outline level counted from 0; 9 is body text.
    pub fn of_outline_level(level: u8) -> Self {
        if level < 9 { Self::heading(level + 1) } else { Self::Body }
    }

    /// The role that a well-known paragraph style stands for. Files keep the English names of
    /// built-in styles in every language.
    pub fn of_style(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace("_20_", "").replace(' ', "");
        match name.as_str() {
            "title" | "heading" => Some(Self::heading(1)),
            "quote" | "intensequote" | "quotations" | "blocktext" => Some(Self::Quote),
            "code" | "sourcecode" | "codeblock" | "htmlpreformatted" | "preformattedtext" => {
                Some(Self::Code)
            }
            _ => name.strip_prefix("heading")?.parse().ok().map(Self::heading),
        }
    }

    /// This role for a paragraph that is also in a list.
    #[must_use]
    pub fn listed(self, depth: u8, label: Option<Label>) -> Self {
        match (self, label) {
            (role, None) | (role @ Self::Heading { .. }, Some(Label::Bullet)) => role,
            (Self::Heading { level, .. }, Some(label)) => {
                Self::Heading { level, label: label.text() }
            }
            (_, Some(label)) => Self::Item { depth, label },
        }
    }

    /// Adds a paragraph of this role to running text, with its label.
    pub(super) fn append(&self, text: &Text, to: &mut Text) {
        match self {
            Self::Heading { label, .. } => to.push(&format!("{label} "), Style::PLAIN),
            Self::Item { label, .. } => to.push(&format!("{} ", label.text()), Style::PLAIN),
            Self::Math => return to.push_math(text.as_str()),
            _ => {}
        }
        to.append(text);
    }
}

impl Label {
    /// The label that shows as `text`; none if that is blank.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_suffix('.').filter(|rest| !rest.starts_with(['0', '+']));
        Some(match digits.and_then(|digits| digits.parse().ok()) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => return None,
            None if text == "o" || !text.contains(char::is_alphanumeric) => Self::Bullet,
            None => Self::Other(text.into()),
        })
    }

    pub(super) fn marker(&self) -> Marker<'_> {
        match self {
            Self::Bullet => Marker::Bullet,
            Self::Number(number) => Marker::Number(*number),
            Self::Other(text) => Marker::Label(text),
            Self::Continuation => Marker::Continuation,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Bullet => "•".into(),
            Self::Number(number) => format!("{number}."),
            Self::Other(text) => text.clone(),
            Self::Continuation => String::new(),
        }
    }
}
