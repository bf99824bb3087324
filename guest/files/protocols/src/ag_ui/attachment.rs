//! One file of a run, as the parts that the endpoint gets in its reference's place.

use super::part::Part;
use satchel_io::{Code, Error, Result};
use satchel_json::Output;
use satchel_library::{Session, Subject};
use satchel_model::pack::{Delivery, FileReport, Packed, SentPictures, notes, reason};
use satchel_providers::Format;

/// AG-UI's text part is this format's.
const TEXT_FORMAT: Format = Format::OpenAiChat;

/// One reference, and what becomes of it.
pub(super) struct Attachment<'a> {
    pub message: usize,
    /// Whether it is in the last user message.
    pub is_latest: bool,
    pub part: &'a Part<'a>,
    pub subject: Option<Subject>,
    pub packed: Packed,
}

impl Attachment<'_> {
    /// Fails if the file is gone, or is too large. If it is only over the token budget, its card
    /// goes.
    pub fn require(&self) -> Result<()> {
        let name = self.part.label();
        match &self.packed.delivery {
            Delivery::Omitted { reason, is_short_of_tokens: false, .. } => {
                Err(Error::too_large(format!("The attachment \"{name}\" does not fit: {reason}.")))
            }
            Delivery::Unavailable(error) if is_missing(error) => {
                Err(Error::not_found(format!("The attachment \"{name}\" is no longer available.")))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, session: &Session, output: &mut Output) -> Result<()> {
        let text = TEXT_FORMAT.text(false);
        let state = match (&self.packed.delivery, &self.subject) {
            (Delivery::File { source, facts, label, .. }, _) => {
                self.part.write_file(&**source, facts.mime_type(), output)?;
                return label
                    .iter()
                    .try_for_each(|label| output.json(&format!(",{}", text.holding_text(label))));
            }
            (Delivery::Text { excerpt, .. }, _) => {
                output.within(&text, |output| excerpt.stream(&mut |text| output.escaped(text)))?;
                return self.write_pictures(",", output);
            }
            (Delivery::Pictures, _) => return self.write_pictures("", output),
            (Delivery::Omitted { reason, details, .. }, Some(subject)) if self.is_latest => {
                let card = notes::omitted(subject, reason, &session.settings.provider) + details;
                return output.json(&text.holding_text(&card));
            }
            (Delivery::Unavailable(error), _) if is_missing(error) => {
                "is no longer available".into()
            }
            (Delivery::Unavailable(error), Some(subject)) if error.code == Code::Unsupported => {
                format!(
                    "is a {} file, which cannot be put in front of the model",
                    subject.mime_type
                )
            }
            (Delivery::Unavailable(error), _) => format!("could not be read: {}", reason(error)),
            (Delivery::Omitted { .. } | Delivery::Link, _) => {
                "from an earlier message was not included in this turn".into()
            }
        };
        output.json(&text.holding_text(&format!("[attachment \"{}\" {state}]", self.part.label())))
    }

    /// `lead` goes before them, if there are any.
    fn write_pictures(&self, lead: &str, output: &mut Output) -> Result<()> {
        let SentPictures { pictures, note: Some(note) } = &self.packed.showing else {
            return Ok(());
        };
        output.json(lead)?;
        for picture in pictures {
            self.part.write_file(&*picture.source, &picture.mime_type, output)?;
            output.json(",")?;
        }
        output.json(&TEXT_FORMAT.text_part(note))
    }

    pub fn report(&self) -> FileReport {
        let name =
            self.subject.as_ref().map_or_else(|| self.part.label(), |file| file.name.clone());
        self.packed.report(self.message, self.part.address.url(), name)
    }
}

fn is_missing(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Forbidden)
}
