//! One file on its way into a request. It only ever steps down: from itself to its text with
//! pictures of what that lacks, to fewer pictures, to a card with its outline and its opening, and
//! to one without them. What a model asked to see steps down to pictures before text.

use super::gallery::Gallery;
use super::room::{Cost, Room, Shortage};
use super::{Delivery, Excerpt, Packed, Reader, Showing, card, notes, reason, tables};
use satchel_io::{Code, Error, Region, Result};
use satchel_json::quote;
use satchel_library::{Facts, Fidelity, Rendition, Session, Subject, is_fault, unless_fault};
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
            self.step_down(shortage, left)?;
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
        let mut showing = Showing::default();
        let mut show =
            |gallery: Gallery, delivery| gallery.open().map(|it| showing = it).map(|()| delivery);
        let delivery = match self.form {
            Form::File(ref rendition) => rendition.open().map(|source| Delivery::File {
                source,
                facts: rendition.facts().clone(),
                sha256: rendition.sha256().into(),
                label: self.label(),
            }),
            Form::Link => Ok(Delivery::Link),
            Form::Pictures(gallery) => show(*gallery, Delivery::Pictures),
            Form::Text(excerpt, gallery) => show(*gallery, Delivery::Text { excerpt, reason }),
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

    fn take_best_form(&mut self, subject: &'a Subject, room: &Room) -> Result<()> {
        let (provider, left) = (&self.session.settings.provider, room.whole());
        if self.is_drawn(subject) && self.take_pictures(subject, left)? {
            return Ok(());
        }
        if subject.is_pdf() && provider.max_documents == 0 {
            self.reason = Some("the model takes no PDF".into());
        } else if subject.is_image() && provider.max_images == 0 {
            self.reason = Some("the model takes no image".into());
        } else if let Some(shortage) = self.shortage_by_size(subject, room) {
            return self.step_down_from_file(shortage, left);
        } else if subject.is_pdf() || subject.is_image() || provider.takes(&subject.mime_type) {
            return self.take_file(subject, room).or_else(|error| {
                if is_fault(&error) {
                    return Err(error);
                }
                self.reason = Some(reason(&error));
                self.take_second_best(subject, left)
                    .map_err(|second| if second.code == Code::Unsupported { error } else { second })
            });
        }
        self.take_second_best(subject, left)
    }

    /// Whether pictures of it are better than the file, even where that would fit.
    fn is_drawn(&self, subject: &Subject) -> bool {
        let Subject { address, mime_type, .. } = subject;
        let is_no_web_image =
            mime_type == media::TIFF || (subject.is_image() && media::is_drawing(mime_type));
        let can_be_drawn = media::can_be_drawn(mime_type) || !subject.is_image();
        self.purpose != Purpose::Recalling
            && (is_no_web_image || (address.region().is_some() && can_be_drawn))
    }

    /// For a file that does not go as itself.
    fn take_second_best(&mut self, subject: &'a Subject, left: Cost) -> Result<()> {
        let is_viewed = subject.address.view.is_some() && !subject.is_image();
        if is_viewed && self.take_pictures(subject, left)? {
            return Ok(());
        }
        self.take_text(subject, left)
    }

    /// Tells whether any fitted. Fails for an image or a region of which none could be drawn.
    fn take_pictures(&mut self, subject: &'a Subject, left: Cost) -> Result<bool> {
        let gallery = Gallery::new(self.session, subject, left)?;
        match gallery.failure() {
            Some(error) if subject.is_image() || subject.address.region().is_some() => {
                return Err(error.clone());
            }
            Some(error) => self.reason = Some(reason(error)),
            None => {}
        }
        let has_any = !gallery.is_empty();
        if has_any {
            (self.cost, self.form) = (gallery.cost(), Form::Pictures(gallery.into()));
        }
        Ok(has_any)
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
        if self.wants_tiles(subject, &rendition)? && self.take_pictures(subject, room.whole())? {
            return Ok(());
        }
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

    /// An endpoint gets a long image whole if it fits as it is.
    fn wants_tiles(&self, subject: &Subject, whole: &Rendition) -> Result<bool> {
        let &Facts::Image { width, height, .. } = whole.facts() else { return Ok(false) };
        let may_change = self.purpose != Purpose::Recalling
            && (self.reader == Reader::Model || !whole.is_original());
        Ok(may_change
            && Region::is_long((width, height))
            && subject.pictures(self.session)?.count > 1)
    }

    fn take_text(&mut self, subject: &'a Subject, left: Cost) -> Result<()> {
        let is_cited = self.purpose == Purpose::Citing;
        let excerpt =
            Excerpt::of(self.session, subject, self.reader, self.reason.as_deref(), is_cited)?;
        // The first few thousand rows would cost much, and answer nothing about the whole.
        if excerpt.is_cut
            && self.reader == Reader::Model
            && tables::details(self.session, subject)?.is_some()
        {
            self.reason = Some("too many rows to send".into());
            return self.take_card();
        }
        // The pictures of an image, or of a view, have been tried already.
        let was_tried = subject.is_image() || subject.address.view.is_some();
        let room = if was_tried { Cost::default() } else { left - excerpt.cost };
        let gallery = Gallery::new(self.session, subject, room)?;
        (self.cost, self.form) =
            (excerpt.cost + gallery.cost(), Form::Text(excerpt.into(), gallery.into()));
        Ok(())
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
    fn step_down_from_file(&mut self, shortage: Shortage, left: Cost) -> Result<()> {
        self.note(shortage);
        match self
            .subject
            .filter(|subject| !subject.is_image())
            .map(|subject| self.take_second_best(subject, left))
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
    pub(super) fn of_note(text: &str) -> Self {
        Self {
            tokens: TokenCounter::of(text),
            sent_bytes: quote(text).len() as u64 - 2,
            ..Self::default()
        }
    }
}
