//! A file's text as it goes into a request. It is measured first and streamed later.

use super::cost::escaped_len;
use super::{Cost, Reader, notes};
use satchel_host::digest;
use satchel_io::Result;
use satchel_library::{Session, Subject, Text};
use satchel_markdown::Syntax;
use satchel_providers::TokenCounter;
use sha2::{Digest, Sha256};

/// An endpoint gets these as they are, and so does a model that is to cite them.
const PLAIN_TYPES: [&str; 4] = [media::TEXT, media::MARKDOWN, media::CSV, media::JSON];

/// The most that one UTF-16 unit takes in UTF-8.
const MAX_BYTES_PER_UNIT: u64 = 3;

pub struct Excerpt {
    body: Body,
    /// The line before the body, which names the file.
    lead: String,
    /// The notes after the body, each after a blank line.
    pub trail: String,
    /// Whether the body goes as a document of its own, and the trail after that.
    pub is_cited: bool,
    pub is_cut: bool,
    pub cost: Cost,
    pub sha256: String,
}

impl Excerpt {
    /// `reason` says why a file that is no text goes as one.
    pub(super) fn of(
        session: &Session,
        subject: &Subject,
        reader: Reader,
        reason: Option<&str>,
        is_cited: bool,
    ) -> Result<Self> {
        let limits = &session.limits().messages;
        let (max_units, max_bytes) = match reader {
            Reader::Model => (u64::MAX, limits.max_text_bytes),
            Reader::Endpoint => (limits.max_run_text_characters, u64::MAX),
        };
        let most_bytes_sent = max_bytes.min(max_units.saturating_mul(MAX_BYTES_PER_UNIT));
        let prefers_plain = reader == Reader::Endpoint || is_cited;
        let plain =
            if prefers_plain { plain_text(session, subject, most_bytes_sent)? } else { None };
        let text = plain.map_or_else(|| subject.text(session), Ok)?;
        let body = Body { text, max_units, max_bytes };
        let mut measured = Measurement::default();
        let cut = body.stream(&mut |text| measured.add(text))?;
        // An empty document is refused.
        let is_cited = is_cited && measured.bytes > 0;
        let reason = reason.map(|reason| format!(" (as text: {reason})")).unwrap_or_default();
        let lead = format!("Attached file \"{}\"{reason}:\n\n", subject.name);
        let is_cut = cut.is_some();
        let mut notes = Vec::from_iter(cut.map(|cut| cut.note(subject, reader)));
        if reader == Reader::Model || !body.text.caveats.is_empty() {
            notes.push(notes::label("text", subject, &body.text.caveats));
        }
        if reader == Reader::Model {
            let key = &subject.address.key;
            let members =
                || format!("To read a file in it, use read_upload (upload \"{key}\", file).");
            notes.extend(notes::view_hint(subject, &session.settings.provider).map(Into::into));
            notes.extend(subject.links_to_members.then(members));
        }
        let trail: String = notes.iter().map(|note| format!("\n\n{note}")).collect();
        measured.add(&lead).and(measured.add(&trail))?;
        let (cost, sha256) = (measured.cost(is_cited), digest::hex(&measured.hasher.finalize()));
        Ok(Self { body, lead, trail, is_cited, is_cut, cost, sha256 })
    }

    /// All of it in pieces, or if it is cited, its body.
    pub fn stream(&self, write: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        if self.is_cited {
            return self.body.stream(write).map(drop);
        }
        write(&self.lead)?;
        self.body.stream(write)?;
        write(&self.trail)
    }
}

/// Measures and hashes a text that streams by.
#[derive(Default)]
struct Measurement {
    bytes: u64,
    /// As a JSON string.
    escaped_bytes: u64,
    tokens: TokenCounter,
    hasher: Sha256,
}

impl Measurement {
    fn add(&mut self, text: &str) -> Result<()> {
        self.bytes += text.len() as u64;
        self.escaped_bytes += escaped_len(text);
        self.tokens.feed(text);
        self.hasher.update(text);
        Ok(())
    }

    fn cost(&self, is_cited: bool) -> Cost {
        let Self { bytes, escaped_bytes, .. } = *self;
        let sent = match is_cited {
            true => Cost { documents: 1, ..Cost::of_base64(escaped_bytes) },
            false => Cost { sent_bytes: escaped_bytes, ..Cost::default() },
        };
        Cost { bytes, text_bytes: bytes, tokens: self.tokens.tokens(), ..sent }
    }
}

struct Body {
    text: Text,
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
        let mut note = format!("[attachment truncated at {units} characters]");
        if reader == Reader::Model {
            let key = &subject.address.key;
            note += &format!(" Read on with read_upload (upload \"{key}\", cursor {offset}).");
        }
        note
    }
}

impl Body {
    fn stream(&self, write: &mut dyn FnMut(&str) -> Result<()>) -> Result<Option<Cut>> {
        let (mut units, mut bytes) = (0, 0);
        self.text.find_in_lines(|piece| {
            for (at, character) in piece.text.char_indices() {
                bytes += character.len_utf8() as u64;
                if units + character.len_utf16() as u64 > self.max_units || bytes > self.max_bytes {
                    write(&piece.text[..at])?;
                    return Ok(Some(Cut { units, offset: piece.offset }));
                }
                units += character.len_utf16() as u64;
            }
            write(&piece.text).map(|()| None)
        })
    }
}

/// The original, if it is plain text and as much of it as can be sent is UTF-8.
fn plain_text(session: &Session, subject: &Subject, max_bytes: u64) -> Result<Option<Text>> {
    if !PLAIN_TYPES.contains(&subject.mime_type.as_str()) || subject.address.pages.is_some() {
        return Ok(None);
    }
    let text = Text::whole(subject.original(session)?, Syntax::Plain);
    let is_utf8 = text.find_in_lines(|piece| {
        if piece.offset >= max_bytes {
            return Ok(Some(true));
        }
        Ok(piece.text.contains([char::REPLACEMENT_CHARACTER, '\0']).then_some(false))
    })?;
    Ok(is_utf8.unwrap_or(true).then_some(text))
}
