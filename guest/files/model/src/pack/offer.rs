//! One file on its way into a request. It only ever steps down: from itself to its text, to a card
//! with its outline and its opening, and to one without them.

use super::room::{Cost, Room, Shortage};
use super::{Delivery, Excerpt, Packed, Reader, card, notes, reason};
use satchel_io::{Code, Error, Result};
use satchel_json::quote;
use satchel_library::{Facts, Fidelity, Rendition, Session, Subject, is_fault};
use satchel_providers::{Pricing, TokenCounter};

/// Stands in for a card's reason, so that a card costs the same whatever has run out.
const LONGEST_REASON: &str = "over openai-responses's limit of 50000000 bytes of PDF a request";

/// What the place of a reference asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reading,
    /// A text goes as a document, which an answer can cite.
    Citing,
    /// The model made the file, and gets it back as it was.
    Recalling,
}

/// Boxed, since a long history has thousands of offers, of which few are sent.
enum Form<'a> {
    File(Box<Rendition<'a>>),
    Link,
    Text(Box<Excerpt>),
    Card,
    /// The card's first line alone, which takes no room.
    Line,
    Unavailable(Error),
}

pub struct Offer<'a> {
    session: &'a Session<'a>,
    /// None for a link, and for a file that was not found.
    subject: Option<&'a Subject>,
    reader: Reader,
    purpose: Purpose,
    form: Form<'a>,
    cost: Cost,
    /// Why it is not sent as itself.
    reason: Option<String>,
    is_short_of_tokens: bool,
    /// The rest of its card, once that has been asked for.
    card: Option<String>,
}

impl<'a> Offer<'a> {
    pub fn new(
        session: &'a Session,
        subject: &'a Subject,
        reader: Reader,
        purpose: Purpose,
    ) -> Self {
        Self { subject: Some(subject), reader, purpose, ..Self::without_file(session, Form::Card) }
    }

    /// For a place that takes no file.
    pub fn only_named(session: &'a Session, subject: &'a Subject, reason: &str) -> Self {
        Self {
            subject: Some(subject),
            reason: Some(reason.into()),
            ..Self::without_file(session, Form::Line)
        }
    }

    /// An image that the provider fetches.
    pub fn link(session: &'a Session) -> Self {
        Self {
            cost: Cost { images: 1, ..Cost::default() },
            ..Self::without_file(session, Form::Link)
        }
    }

    pub fn unavailable(session: &'a Session, error: Error) -> Self {
        Self::without_file(session, Form::Unavailable(error))
    }

    fn without_file(session: &'a Session, form: Form<'a>) -> Self {
        Self {
            session,
            subject: None,
            reader: Reader::Model,
            purpose: Purpose::Reading,
            form,
            cost: Cost::default(),
            reason: None,
            is_short_of_tokens: false,
            card: None,
        }
    }

    pub(super) fn cost(&self) -> Cost {
        self.cost
    }

    pub(super) fn takes_room(&self) -> bool {
        !matches!(self.form, Form::Line | Form::Unavailable(_))
    }

    /// Takes the best form that would fit if the file were alone. Only a fault of the host is an error.
    pub(super) fn begin(&mut self, room: &Room) -> Result<()> {
        let Some(subject) = self.subject.filter(|_| self.takes_room()) else { return Ok(()) };
        match self.take_best_form(subject, room) {
            Err(error) if is_fault(&error) => return Err(error),
            Err(error) => (self.form, self.cost) = (Form::Unavailable(error), Cost::default()),
            Ok(()) => {}
        }
        self.shrink_into(room.whole(), room)
    }

    pub(super) fn shrink_into(&mut self, left: Cost, room: &Room) -> Result<()> {
        while let Some(shortage) = room.shortage(self.cost, left) {
            self.step_down(shortage)?;
        }
        Ok(())
    }

    pub(super) fn card_cost(&mut self) -> Result<Cost> {
        let Some(subject) = self.subject.filter(|_| self.takes_room()) else {
            return Ok(Cost::default());
        };
        let card = match &mut self.card {
            Some(card) => card,
            none => none.insert(card::details(self.session, subject)?),
        };
        let first_line = notes::omitted(subject, LONGEST_REASON, &self.session.settings.provider);
        Ok(Cost::of_note(&(first_line + card)))
    }

    /// Opens what is to be sent.
    pub(super) fn finish(self) -> Result<Packed> {
        let (mut cost, reason) = (self.cost, self.reason.clone());
        let delivery = match self.form {
            Form::File(ref rendition) => match rendition.open() {
                Ok(source) => Delivery::File {
                    source,
                    facts: rendition.facts().clone(),
                    sha256: rendition.sha256().into(),
                    label: self.label(),
                },
                Err(error) if is_fault(&error) => return Err(error),
                Err(error) => {
                    cost = Cost::default();
                    Delivery::Unavailable(error)
                }
            },
            Form::Link => Delivery::Link,
            Form::Text(excerpt) => Delivery::Text { excerpt, reason },
            Form::Card | Form::Line => Delivery::Omitted {
                reason: reason.unwrap_or_default(),
                is_short_of_tokens: self.is_short_of_tokens,
                details: self.card.unwrap_or_default(),
            },
            Form::Unavailable(error) => Delivery::Unavailable(error),
        };
        Ok(Packed { delivery, cost })
    }

    fn take_best_form(&mut self, subject: &'a Subject, room: &Room) -> Result<()> {
        let provider = &self.session.settings.provider;
        if subject.is_pdf() && provider.max_documents == 0 {
            self.reason = Some("the model takes no PDF".into());
        } else if subject.is_image() && provider.max_images == 0 {
            self.reason = Some("the model takes no image".into());
        } else if let Some(shortage) = self.shortage_by_size(subject, room) {
            return self.step_down_from_file(shortage);
        } else if subject.is_pdf() || subject.is_image() || provider.takes(&subject.mime_type) {
            return self.take_file(subject, room).or_else(|error| {
                if is_fault(&error) {
                    return Err(error);
                }
                self.reason = Some(reason(&error));
                self.take_text(subject)
                    .map_err(|second| if second.code == Code::Unsupported { error } else { second })
            });
        }
        self.take_text(subject)
    }

    /// Spares a look into a file that is too large as it is.
    fn shortage_by_size(&self, subject: &Subject, room: &Room) -> Option<Shortage> {
        let is_recording =
            !subject.is_image() && self.session.settings.provider.takes(&subject.mime_type);
        let cost = match subject.address.pages {
            None if subject.is_pdf() => Cost::of_pdf(subject.size),
            _ if is_recording => Cost::of_base64(subject.size),
            _ => return None,
        };
        room.shortage(cost, room.whole())
    }

    fn take_file(&mut self, subject: &'a Subject, room: &Room) -> Result<()> {
        let fidelity = match (self.purpose, self.reader) {
            (Purpose::Recalling, _) => Fidelity::Exact,
            (_, Reader::Endpoint) => Fidelity::Original,
            (_, Reader::Model) => Fidelity::Small,
        };
        let rendition = Rendition::of(self.session, subject, fidelity)?;
        let (pricing, size) = (self.session.settings.provider.pricing, rendition.size());
        let cost = match rendition.facts() {
            &Facts::Pdf { pages } => {
                let tokens = u64::from(pages) * pricing.page();
                let mut cost = Cost { pages: pages.into(), tokens, ..Cost::of_pdf(size) };
                if cost.fits(room.whole()) {
                    cost.tokens += subject.pdf_text_tokens(self.session, pages)?;
                }
                cost
            }
            &Facts::Image { width, height, .. } => {
                Cost { images: 1, tokens: pricing.image(width, height), ..Cost::of_base64(size) }
            }
            Facts::Recording { mime_type } => {
                Cost { tokens: Pricing::recording(mime_type, size), ..Cost::of_base64(size) }
            }
        };
        (self.form, self.cost) =
            (Form::File(rendition.into()), cost + Cost::of_note(&self.label().unwrap_or_default()));
        Ok(())
    }

    fn take_text(&mut self, subject: &Subject) -> Result<()> {
        let is_cited = self.purpose == Purpose::Citing;
        let excerpt =
            Excerpt::of(self.session, subject, self.reader, self.reason.as_deref(), is_cited)?;
        (self.cost, self.form) = (excerpt.cost, Form::Text(excerpt.into()));
        Ok(())
    }

    fn step_down(&mut self, shortage: Shortage) -> Result<()> {
        match self.form {
            Form::File(_) => return self.step_down_from_file(shortage),
            Form::Text(_) => {
                self.note(shortage);
                self.take_card()?;
            }
            _ => {
                self.reason.get_or_insert(shortage.reason);
                (self.form, self.cost, self.card) = (Form::Line, Cost::default(), None);
            }
        }
        Ok(())
    }

    /// What a host has made of a picture is short, and stands on its card.
    fn step_down_from_file(&mut self, shortage: Shortage) -> Result<()> {
        self.note(shortage);
        match self
            .subject
            .filter(|subject| !subject.is_image())
            .map(|subject| self.take_text(subject))
        {
            Some(Ok(())) => Ok(()),
            Some(Err(error)) if is_fault(&error) => Err(error),
            _ => self.take_card(),
        }
    }

    fn take_card(&mut self) -> Result<()> {
        (self.cost, self.form) = (self.card_cost()?, Form::Card);
        Ok(())
    }

    fn note(&mut self, Shortage { reason, is_of_tokens }: Shortage) {
        (self.reason, self.is_short_of_tokens) = (Some(reason), is_of_tokens);
    }

    /// What follows the file itself. An endpoint has the name from the part.
    fn label(&self) -> Option<String> {
        let subject = self.subject.filter(|_| self.purpose != Purpose::Recalling)?;
        let caveats = notes::caveats_about_file(subject);
        (self.reader == Reader::Model || !caveats.is_empty())
            .then(|| notes::label("file", subject, &caveats))
    }
}

impl Cost {
    fn of_note(text: &str) -> Self {
        Self {
            tokens: TokenCounter::of(text),
            sent_bytes: quote(text).len() as u64 - 2,
            ..Self::default()
        }
    }
}
