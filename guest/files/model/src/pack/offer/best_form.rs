//! Finds the best form of a file that would fit if the file were alone in the request.

use super::{Form, Offer, Purpose};
use crate::pack::gallery::Gallery;
use crate::pack::room::{Room, Shortage};
use crate::pack::{Cost, Excerpt, Reader, reason, tables};
use satchel_io::{Code, Region, Result};
use satchel_library::{Facts, Fidelity, Rendition, Subject, is_fault};
use satchel_providers::Pricing;

impl<'a> Offer<'a> {
    pub(super) fn take_best_form(&mut self, subject: &'a Subject, room: &Room) -> Result<()> {
        let (provider, left) = (&self.session.settings.provider, room.whole());
        if self.prefers_pictures(subject) && self.take_pictures(subject, left)? {
            return Ok(());
        }
        if subject.is_pdf() && provider.max_documents == 0 {
            self.reason = Some("the model takes no PDF".into());
        } else if subject.is_image() && provider.max_images == 0 {
            self.reason = Some("the model takes no image".into());
        } else if let Some(shortage) = self.shortage_by_size(subject, room) {
            return self.step_down_from_file(shortage, left);
        } else if subject.is_pdf() || subject.is_image() || provider.takes(&subject.mime_type) {
            return self.take_file_or_second_best(subject, room);
        }
        self.take_second_best(subject, left)
    }

    fn take_file_or_second_best(&mut self, subject: &'a Subject, room: &Room) -> Result<()> {
        let error = match self.take_file(subject, room) {
            Err(error) if !is_fault(&error) => error,
            taken => return taken,
        };
        self.reason = Some(reason(&error));
        match self.take_second_best(subject, room.whole()) {
            // That it has no text either says less than why it cannot go as itself.
            Err(second) if second.code == Code::Unsupported => Err(error),
            taken => taken,
        }
    }

    /// Whether pictures of it are better than the file, even where that would fit.
    fn prefers_pictures(&self, subject: &Subject) -> bool {
        let Subject { address, mime_type, .. } = subject;
        let is_no_web_image =
            mime_type == media::TIFF || (subject.is_image() && media::is_drawing(mime_type));
        let can_be_drawn = media::can_be_drawn(mime_type) || !subject.is_image();
        self.purpose != Purpose::Recalling
            && (is_no_web_image || (address.region().is_some() && can_be_drawn))
    }

    /// For a file that does not go as itself: its pictures if the model asked to see it, or else
    /// its text.
    pub(super) fn take_second_best(&mut self, subject: &'a Subject, left: Cost) -> Result<()> {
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
            self.cost = gallery.cost();
            self.form = Form::Pictures(gallery.into());
        }
        Ok(has_any)
    }

    /// What a file runs into by its size alone, which spares reading it.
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
            &Facts::Image { width, height, .. } => Cost::of_image(size, width, height, pricing),
            Facts::Recording { mime_type } => {
                Cost { tokens: Pricing::recording(mime_type, size), ..Cost::of_base64(size) }
            }
        };
        self.cost = cost + Cost::of_note(&self.label().unwrap_or_default());
        self.form = Form::File(rendition.into());
        Ok(())
    }

    /// Whether an image is so long that it goes in tiles. An endpoint gets it whole if it fits as
    /// it is.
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
        self.cost = excerpt.cost + gallery.cost();
        self.form = Form::Text(excerpt.into(), gallery.into());
        Ok(())
    }
}
