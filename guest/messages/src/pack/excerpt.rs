//! A file's text as it goes into a request. It is measured first and streamed later.

use super::Reader;
use crate::files::{Subject, Text};
use crate::{Session, json::quote, lines::Lines, output::Output};
use satchel_io::{PageSet, Result, Source, flag, media};

/// An endpoint gets these as they are.
const PLAIN_TYPES: [&str; 4] = [media::TEXT, media::MARKDOWN, media::CSV, media::JSON];

pub(crate) struct Excerpt {
    body: Body,
    lead: String,
    trail: String,
    pub bytes: u64,
    /// As a JSON string.
    pub escaped_bytes: u64,
}

impl Excerpt {
    /// `reason` says why a file that is no text goes as one.
    pub(super) fn of(
        session: &Session,
        subject: &Subject,
        reader: Reader,
        reason: Option<&str>,
    ) -> Result<Self> {
        let limits = &session.limits().messages;
        let (max_units, max_bytes) = match reader {
            Reader::Model => (u64::MAX, limits.max_text_bytes),
            Reader::Endpoint => (limits.max_run_text_characters, u64::MAX),
        };
        let plain = match reader {
            Reader::Endpoint => plain_text(session, subject, max_units)?,
            Reader::Model => None,
        };
        let is_partial = plain.is_none() && subject.has(flag::TRUNCATED);
        let text = plain.map_or_else(|| subject.text(session), Ok)?;
        let body = Body { text, pages: subject.address.pages.clone(), max_units, max_bytes };
        let (mut bytes, mut escaped_bytes) = (0, 0);
        let mut measure = |text: &str| {
            bytes += text.len() as u64;
            escaped_bytes += quote(text).len() as u64 - 2;
            Ok(())
        };
        let cut = body.stream(&mut measure)?;
        let reason = reason.map(|reason| format!(" (as text: {reason})")).unwrap_or_default();
        let lead = format!("Attached file \"{}\"{reason}:\n\n", subject.name);
        let mut trail = match cut {
            Some(cut) => cut.note(subject, reader),
            None if is_partial => "\n\n[Only a part of the file could be converted.]".into(),
            None => String::new(),
        };
        if reader == Reader::Model
            && subject.is_pdf()
            && session.settings.provider.max_documents > 0
        {
            let key = &subject.address.key;
            trail += &format!("\n\nTo see figures or scans, use view_pages (upload \"{key}\").");
        }
        if reader == Reader::Model && subject.links_to_members {
            let key = &subject.address.key;
            trail +=
                &format!("\n\nTo read a file in it, use read_upload (upload \"{key}\", file).");
        }
        measure(&lead).and(measure(&trail))?;
        Ok(Self { body, lead, trail, bytes, escaped_bytes })
    }

    /// Writes into a JSON string that is open.
    pub fn write(&self, output: &mut Output) -> Result<()> {
        output.escaped(&self.lead)?;
        self.body.stream(&mut |text| output.escaped(text))?;
        output.escaped(&self.trail)
    }
}

struct Body {
    text: Text,
    pages: Option<PageSet>,
    /// In UTF-16 units, as JavaScript counts characters.
    max_units: u64,
    max_bytes: u64,
}

/// Where a text was cut short.
struct Cut {
    units: u64,
    /// The start of the piece that was cut.
    offset: u64,
}

impl Cut {
    fn note(&self, subject: &Subject, reader: Reader) -> String {
        let Self { units, offset } = self;
        let mut note = format!("\n\n[attachment truncated at {units} characters]");
        if reader == Reader::Model {
            let key = &subject.address.key;
            note += &format!(" Read on with read_upload (upload \"{key}\", cursor {offset}).");
        }
        note
    }
}

impl Body {
    fn stream(&self, write: &mut dyn FnMut(&str) -> Result<()>) -> Result<Option<Cut>> {
        let mut lines = Lines::new(&*self.text.source, self.text.is_paged);
        let chosen = self.pages.as_ref().filter(|_| self.text.is_paged);
        let (mut units, mut bytes) = (0, 0);
        while let Some(piece) = lines.next()? {
            if chosen.is_some_and(|pages| !piece.page.is_some_and(|page| pages.contains(page))) {
                continue;
            }
            for (at, character) in piece.text.char_indices() {
                bytes += character.len_utf8() as u64;
                if units + character.len_utf16() as u64 > self.max_units || bytes > self.max_bytes {
                    write(&piece.text[..at])?;
                    return Ok(Some(Cut { units, offset: piece.offset }));
                }
                units += character.len_utf16() as u64;
            }
            write(&piece.text)?;
        }
        Ok(None)
    }
}

/// The original, if it is plain text and as much of it as can be sent is UTF-8.
fn plain_text(session: &Session, subject: &Subject, max_units: u64) -> Result<Option<Text>> {
    if !PLAIN_TYPES.contains(&subject.mime_type.as_str()) {
        return Ok(None);
    }
    let source = subject.original(session)?;
    let is_utf8 = is_utf8(&*source, max_units.saturating_mul(3))?;
    Ok(is_utf8.then_some(Text { source, is_paged: false }))
}

fn is_utf8(source: &dyn Source, max_bytes: u64) -> Result<bool> {
    let mut lines = Lines::new(source, false);
    while let Some(piece) = lines.next()?.filter(|piece| piece.offset < max_bytes) {
        if piece.text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return Ok(false);
        }
    }
    Ok(true)
}
