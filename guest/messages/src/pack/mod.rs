//! Decides what goes into one request: each file as itself, as its text, or not at all.

mod excerpt;
mod room;

pub(crate) use excerpt::Excerpt;
pub(crate) use room::Cost;

use crate::files::{Facts, Rendition, Subject};
use crate::{Session, session::is_fault};
use room::Room;
use satchel_io::{Code, Error, Result, Source};

/// An error's message may quote a file, and a line about it must stay short.
const MAX_REASON_BYTES: usize = 300;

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

pub(crate) enum Delivery {
    File {
        source: Box<dyn Source>,
        facts: Facts,
    },
    /// An image that the provider fetches.
    Link,
    Text {
        excerpt: Excerpt,
        /// Why a PDF or an image goes as text.
        reason: Option<String>,
    },
    Omitted {
        size: u64,
        reason: String,
    },
    Unavailable(Error),
}

pub(crate) struct Packed {
    pub delivery: Delivery,
    cost: Cost,
}

impl Packed {
    pub fn unavailable(error: Error) -> Self {
        Self { delivery: Delivery::Unavailable(error), cost: Cost::default() }
    }

    pub fn omitted(size: u64, reason: String) -> Self {
        Self { delivery: Delivery::Omitted { size, reason }, cost: Cost::default() }
    }

    pub fn report(&self, message: usize, url: String, filename: String) -> FileReport {
        let (outcome, reason) = match &self.delivery {
            Delivery::File { .. } | Delivery::Link => ("file", None),
            Delivery::Text { reason, .. } => ("text", reason.clone()),
            Delivery::Omitted { reason, .. } => ("omitted", Some(reason.clone())),
            Delivery::Unavailable(error) => ("unavailable", Some(reason(error))),
        };
        let Cost { bytes, tokens, .. } = self.cost;
        FileReport { message: message as u32, url, filename, outcome, reason, bytes, tokens }
    }
}

/// An error's message as a clause of one line.
pub(crate) fn reason(error: &Error) -> String {
    let message = &error.message[..error.message.floor_char_boundary(MAX_REASON_BYTES)];
    let is_unfit = |c: char| c.is_control() || matches!(c, '[' | ']' | '"' | '\\');
    message.replace(is_unfit, " ").trim().trim_end_matches('.').into()
}

/// Who reads the request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Model,
    /// An AG-UI endpoint, which gets images and plain text as they came.
    Endpoint,
}

/// Files are offered newest first, and each takes from what the earlier ones left.
pub(crate) struct Packer<'a> {
    session: &'a Session<'a>,
    reader: Reader,
    room: Room,
}

impl<'a> Packer<'a> {
    /// Beside its files the request holds `spent`, and a part or a line for each reference.
    pub fn new(session: &'a Session, reader: Reader, spent: Cost, references: usize) -> Self {
        Self { session, reader, room: Room::new(&session.settings, reader, spent, references) }
    }

    /// Only a fault of the host is an error.
    pub fn pack(&mut self, subject: &Subject) -> Result<Packed> {
        match self.choose(subject) {
            Err(error) if !is_fault(&error) => Ok(Packed::unavailable(error)),
            packed => packed,
        }
    }

    pub fn pack_link(&mut self) -> Packed {
        let cost = Cost { images: 1, ..Cost::default() };
        self.admit(cost, 0, || Ok(Delivery::Link)).unwrap_or_else(Packed::unavailable)
    }

    fn choose(&mut self, subject: &Subject) -> Result<Packed> {
        if !subject.is_pdf() && !subject.is_image() {
            return self.as_text(subject, None);
        }
        if let Some(refusal) = self.refusal_unread(subject) {
            return self.as_text(subject, Some(refusal));
        }
        let rendition = match Rendition::of(self.session, subject, self.reader == Reader::Endpoint)
        {
            Ok(rendition) => rendition,
            Err(error) if is_fault(&error) => return Err(error),
            Err(error) => {
                return self.as_text(subject, Some(reason(&error))).map_err(|second| {
                    if second.code == Code::Unsupported { error } else { second }
                });
            }
        };
        let cost = Cost::of_file(&self.session.settings.provider, &rendition);
        if let Some(refusal) = self.room.never_fits(&cost).filter(|_| subject.is_pdf()) {
            return self.as_text(subject, Some(refusal));
        }
        self.admit(cost, rendition.size(), || {
            Ok(Delivery::File { source: rendition.open()?, facts: rendition.facts().clone() })
        })
    }

    /// Why a PDF or an image cannot go as itself, where that shows without reading it.
    fn refusal_unread(&self, subject: &Subject) -> Option<String> {
        let provider = &self.session.settings.provider;
        match (subject.is_pdf(), &subject.address.pages) {
            (true, _) if provider.max_documents == 0 => Some("the model takes no PDF".into()),
            (true, None) => self.room.never_fits(&Cost::of_pdf(subject.size)),
            (false, _) if provider.max_images == 0 => Some("the model takes no image".into()),
            _ => None,
        }
    }

    fn as_text(&mut self, subject: &Subject, reason: Option<String>) -> Result<Packed> {
        let excerpt = Excerpt::of(self.session, subject, self.reader, reason.as_deref())?;
        let cost = Cost::of_text(&excerpt);
        match (self.room.is_short(&cost), reason) {
            (Some(_), Some(reason)) => Ok(Packed::omitted(subject.size, reason)),
            (_, reason) => self.admit(cost, cost.bytes, || Ok(Delivery::Text { excerpt, reason })),
        }
    }

    fn admit(
        &mut self,
        cost: Cost,
        size: u64,
        deliver: impl FnOnce() -> Result<Delivery>,
    ) -> Result<Packed> {
        if let Some(reason) = self.room.is_short(&cost) {
            return Ok(Packed::omitted(size, reason));
        }
        let delivery = deliver()?;
        self.room.take(&cost);
        Ok(Packed { delivery, cost })
    }
}
