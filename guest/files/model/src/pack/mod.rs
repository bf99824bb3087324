//! Decides what goes into one request: each file as itself, as its text and pictures, or as a card.

mod card;
mod cost;
mod excerpt;
mod gallery;
pub mod notes;
mod offer;
mod plan;
mod room;
mod tables;

pub use cost::Cost;
pub use excerpt::Excerpt;
pub use gallery::{SentPicture, SentPictures};
pub use offer::{Offer, Purpose};
pub use plan::Plan;

use satchel_io::{Error, Source};
use satchel_library::{Facts, clause};

/// What became of one reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileReport {
    /// The index of its message in the input.
    pub message: u32,
    /// `satchel:` and an upload's id or a stored file's path; empty for an inline file.
    pub url: String,
    /// The file's name.
    pub filename: String,
    /// `file` or `text` if it was sent, `omitted` if it did not fit, else `unavailable`.
    pub outcome: &'static str,
    /// Why it was not sent as it is.
    pub reason: Option<String>,
    /// What was sent, before base64.
    pub bytes: u64,
    /// An estimate.
    pub tokens: u64,
}

/// The form in which a file is sent. A *card* stands for one that is omitted: a line that names the
/// file and the tools that read it, and as far as there is room, its opening and its outline.
pub enum Delivery {
    File {
        source: Box<dyn Source>,
        facts: Facts,
        sha256: String,
        /// The line that follows it.
        label: Option<String>,
    },
    /// Only the pictures that are shown with it.
    Pictures,
    /// An image that the provider fetches.
    Link,
    Text {
        excerpt: Box<Excerpt>,
        /// Why a PDF or an image goes as text.
        reason: Option<String>,
    },
    Omitted {
        reason: String,
        is_short_of_tokens: bool,
        /// What its card has after the first line.
        details: String,
    },
    Unavailable(Error),
}

/// A file as it goes into the request.
pub struct Packed {
    pub delivery: Delivery,
    /// The pictures that follow the delivery.
    pub showing: SentPictures,
    cost: Cost,
}

impl Packed {
    pub fn omitted(reason: String) -> Self {
        let delivery =
            Delivery::Omitted { reason, is_short_of_tokens: false, details: String::new() };
        Self { delivery, showing: SentPictures::default(), cost: Cost::default() }
    }

    pub fn is_cited_text(&self) -> bool {
        matches!(&self.delivery, Delivery::Text { excerpt, .. } if excerpt.is_cited)
    }

    pub fn report(&self, message: usize, url: String, filename: String) -> FileReport {
        let (outcome, reason) = match &self.delivery {
            Delivery::File { .. } | Delivery::Pictures | Delivery::Link => ("file", None),
            Delivery::Text { reason, .. } => ("text", reason.clone()),
            Delivery::Omitted { reason, .. } => ("omitted", Some(reason.clone())),
            Delivery::Unavailable(error) => ("unavailable", Some(reason(error))),
        };
        let Cost { bytes, tokens, .. } = self.cost;
        FileReport { message: message as u32, url, filename, outcome, reason, bytes, tokens }
    }
}

/// An error's message as a clause of one line.
pub fn reason(error: &Error) -> String {
    clause(&error.message)
}

/// Who reads the request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Model,
    /// An AG-UI endpoint, which gets images and plain text as they came.
    Endpoint,
}
