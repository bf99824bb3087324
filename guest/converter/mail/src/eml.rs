//! MIME mail, and web pages saved as MHTML.

use crate::mime::{Part, Use, Walker};
use crate::{
    SENT_BY, mailbox, member_name, resaved, signed, write_attachments_heading, write_headers,
    write_plain_body,
};
use encoding_rs::Encoding;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::{Address, HeaderName, HeaderValue, Message, MessageParser};
use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::{BlockCache, Error, Result, Source, piece_too_long};
use satchel_text::charset;
use satchel_web::{html, picture};
use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let restored = resaved::restore(source, draft)?;
    write(&BlockCache::new(restored.as_ref().map_or(source, |it| it)), 0, draft)
}

/// Writes the mail that runs from `start` to the end of the file.
pub(crate) fn write(cache: &BlockCache, start: u64, draft: &mut Draft) -> Result<()> {
    let head = cache.read(start, 64)?;
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii_start();
    let whole = start + (head.len() - text.len()) as u64..cache.size();
    let (headers, _) = Walker::new(cache, &draft.options.limits, draft.budget).headers(&whole)?;
    match MessageParser::new().parse_headers(&headers).filter(is_mail) {
        Some(message) => write_envelope(&message, draft)?,
        None => return satchel_text::plain(cache.source(), draft),
    }
    write_content(cache, whole, true, draft)
}

/// Writes the body and the attachments of a MIME entity. Signed content is held whole, so
/// `opens_signature` is set only for the outermost entity.
pub(crate) fn write_content(
    cache: &BlockCache,
    range: Range<u64>,
    opens_signature: bool,
    draft: &mut Draft,
) -> Result<()> {
    let mut walker = Walker::new(cache, &draft.options.limits, draft.budget);
    let parts = walker.parts(range)?;
    if let [part] = &parts[..]
        && opens_signature
        && part.mime_type.ends_with("pkcs7-mime")
        && write_signed(&mut part.bytes(cache), part.decoded_size(), draft)?
    {
        return Ok(());
    }
    let mut mail = Mail::new(cache, &parts);
    let start = draft.written_bytes();
    mail.write_bodies(Use::Body, draft)?;
    if draft.written_bytes() == start {
        mail.write_bodies(Use::Alternative, draft)?;
    }
    mail.write_attachments(draft)?;
    walker.shortfall.map_or(Ok(()), Err)
}

/// Writes what a signature's container holds, and tells whether it is one that can be read.
pub(crate) fn write_signed(bytes: &mut dyn Read, size: u64, draft: &mut Draft) -> Result<bool> {
    let Some(content) = signed::content(bytes, size, draft.budget)? else { return Ok(false) };
    let source = MemorySource::new(content);
    write_content(&BlockCache::new(&source), 0..source.size(), false, draft).map(|()| true)
}

fn is_mail(message: &Message) -> bool {
    message.parts.iter().flat_map(|part| &part.headers).any(|header| !header.name.is_other())
}

fn write_envelope(message: &Message, draft: &mut Draft) -> Result<()> {
    let people = |name| {
        let lists = message.header_values(name).filter_map(HeaderValue::as_address);
        let mailboxes = lists.flat_map(Address::iter).map(|it| mailbox(it.name(), it.address()));
        mailboxes.collect::<Vec<_>>().join(", ")
    };
    // A date in a form of its own stays as it was written.
    let date = match message.date().filter(|date| date.is_valid()) {
        Some(date) => date.to_rfc822(),
        None => message.header_raw(HeaderName::Date).unwrap_or_default().trim().into(),
    };
    let address = |people: Option<&Address>| Some(people?.first()?.address()?.to_lowercase());
    let is_own = address(message.sender()) == address(message.from());
    let fields = [
        ("From", people(HeaderName::From)),
        (SENT_BY, if is_own { String::new() } else { people(HeaderName::Sender) }),
        ("Reply-To", people(HeaderName::ReplyTo)),
        ("To", people(HeaderName::To)),
        ("Cc", people(HeaderName::Cc)),
        ("Bcc", people(HeaderName::Bcc)),
        ("Date", date),
    ];
    write_headers(1, message.subject().unwrap_or_default(), &fields, draft)
}

struct Mail<'a> {
    cache: &'a BlockCache<'a>,
    parts: &'a [Part],
    /// The part that each `src` of an image names.
    pictures: HashMap<String, usize>,
    /// The parts that the body refers to, each with its path if it could be stored as a picture.
    shown: HashMap<usize, Option<String>>,
}

impl<'a> Mail<'a> {
    fn new(cache: &'a BlockCache<'a>, parts: &'a [Part]) -> Self {
        let mut pictures = HashMap::new();
        for (index, part) in parts.iter().enumerate() {
            let id = part.id.as_ref().map(|id| format!("cid:{id}"));
            pictures.extend(id.into_iter().chain(part.location.clone()).map(|src| (src, index)));
        }
        Self { cache, parts, pictures, shown: HashMap::new() }
    }

    fn write_bodies(&mut self, usage: Use, draft: &mut Draft) -> Result<()> {
        for part in self.parts.iter().filter(|part| part.usage == usage) {
            let text = self.text(part, draft)?;
            if part.mime_type == media::HTML {
                html::write_fragment(&text, draft, &mut |src, draft| self.show(src, draft))?;
            } else {
                write_plain_body(&text, draft)?;
            }
        }
        Ok(())
    }

    fn text(&self, part: &Part, draft: &mut Draft) -> Result<String> {
        if part.stored_size() > draft.options.limits.formats.max_piece_bytes {
            return Err(piece_too_long("The mail's body"));
        }
        let mut bytes = Vec::with_capacity(part.stored_size() as usize);
        match part.bytes(self.cache).read_to_end(&mut bytes).map_err(Error::from) {
            Err(error) if !error.is_damage() => return Err(error),
            Err(_) => draft.omit("corrupt", "The end of the mail's body is damaged.")?,
            Ok(_) => {}
        }
        // Programs that know no better send any bytes as ASCII.
        let label = part.charset.as_ref().filter(|label| !label.eq_ignore_ascii_case("us-ascii"));
        let known = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        // Exchange sends UTF-7, which the web has given up.
        let rare = label.and_then(|label| charset_decoder(label.as_bytes()));
        Ok(match (known, rare) {
            (Some(known), _) if !known.is_ascii_compatible() => known.decode(&bytes).0.into(),
            (None, Some(decode)) => decode(&bytes),
            _ => charset::decode(&bytes, known.or_else(|| charset::declared(&bytes))),
        })
    }

    fn show(&mut self, src: &str, draft: &mut Draft) -> Result<Option<String>> {
        let Some(&index) = self.pictures.get(src) else { return Ok(None) };
        if let Some(path) = self.shown.get(&index) {
            return Ok(path.clone());
        }
        let part = &self.parts[index];
        let path = picture::store(&part.mime_type, &mut part.bytes(self.cache), draft)?;
        self.shown.insert(index, path.clone());
        Ok(path)
    }

    fn write_attachments(&self, draft: &mut Draft) -> Result<()> {
        let files = self.parts.iter().enumerate().filter(|(index, part)| {
            // A saved page brings its style sheets and fonts along, known by their address alone.
            let is_resource = part.location.is_some() && part.name.is_none();
            let is_shown = matches!(self.shown.get(index), Some(Some(_)));
            part.usage == Use::File && !is_resource && !is_shown
        });
        for (number, (_, part)) in (1..).zip(files) {
            if number == 1 {
                write_attachments_heading(draft)?;
            }
            let name = match &part.name {
                Some(name) => member_name(name),
                None => {
                    let extension = media::extension(&part.mime_type).unwrap_or("bin");
                    format!("attachment-{number}.{extension}")
                }
            };
            draft.add_member(&name, &mut part.bytes(self.cache))?;
        }
        Ok(())
    }
}
