//! One file on its way into a request. It starts in its best form, and steps down until it fits:
//!
//! 1. the file itself;
//! 2. its text, with pictures of what the text lacks, and then with fewer and fewer of those;
//! 3. a card, with its outline and its opening;
//! 4. the card's first line.
//!
//! A file that the model asked to see steps down to pictures of its pages before its text. Nothing
//! ever steps up again.

mod best_form;

use super::gallery::Gallery;
use super::room::{Room, Shortage};
use super::{Cost, Delivery, Excerpt, Packed, Reader, SentPictures, card, notes};
use satchel_io::{Error, Result};
use satchel_library::{Rendition, Session, Subject, is_fault, unless_fault};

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
    Pictures(Box<Gallery<'a>>),
    Text(Box<Excerpt>, Box<Gallery<'a>>),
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

    /// Takes the best form that would fit if the file were alone. Only a fault of the host is an
    /// error.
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
            self.step_down(shortage, left)?;
        }
        Ok(())
    }

    /// What its card would take. The card is made at the first call.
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
        let mut showing = SentPictures::default();
        let mut with_pictures = |gallery: Gallery, delivery| {
            showing = gallery.open()?;
            Ok(delivery)
        };
        let delivery = match self.form {
            Form::File(ref rendition) => rendition.open().map(|source| Delivery::File {
                source,
                facts: rendition.facts().clone(),
                sha256: rendition.sha256().into(),
                label: self.label(),
            }),
            Form::Link => Ok(Delivery::Link),
            Form::Pictures(gallery) => with_pictures(*gallery, Delivery::Pictures),
            Form::Text(excerpt, gallery) => {
                with_pictures(*gallery, Delivery::Text { excerpt, reason })
            }
            Form::Card | Form::Line => Ok(Delivery::Omitted {
                reason: reason.unwrap_or_default(),
                is_short_of_tokens: self.is_short_of_tokens,
                details: self.card.unwrap_or_default(),
            }),
            Form::Unavailable(error) => Ok(Delivery::Unavailable(error)),
        };
        let delivery = unless_fault(delivery)?.unwrap_or_else(|error| {
            cost = Cost::default();
            Delivery::Unavailable(error)
        });
        Ok(Packed { delivery, showing, cost })
    }

    fn step_down(&mut self, shortage: Shortage, left: Cost) -> Result<()> {
        match &mut self.form {
            Form::File(_) => return self.step_down_from_file(shortage, left),
            Form::Pictures(gallery) => {
                gallery.drop_last();
                self.cost = gallery.cost();
                if gallery.is_empty() {
                    return self.step_down_from_file(shortage, Cost::default());
                }
            }
            Form::Text(excerpt, gallery) if !gallery.is_empty() => {
                gallery.drop_last();
                self.cost = excerpt.cost + gallery.cost();
            }
            Form::Text(..) => {
                self.note_shortage(shortage);
                self.take_card()?;
            }
            _ => {
                self.reason.get_or_insert(shortage.reason);
                self.form = Form::Line;
                self.cost = Cost::default();
                self.card = None;
            }
        }
        Ok(())
    }

    /// An image goes straight to its card, which shows what a host's describer wrote of it.
    fn step_down_from_file(&mut self, shortage: Shortage, left: Cost) -> Result<()> {
        self.note_shortage(shortage);
        if let Some(subject) = self.subject.filter(|subject| !subject.is_image())
            && unless_fault(self.take_second_best(subject, left))?.is_ok()
        {
            return Ok(());
        }
        self.take_card()
    }

    fn take_card(&mut self) -> Result<()> {
        (self.cost, self.form) = (self.card_cost()?, Form::Card);
        Ok(())
    }

    fn note_shortage(&mut self, Shortage { reason, is_of_tokens }: Shortage) {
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
