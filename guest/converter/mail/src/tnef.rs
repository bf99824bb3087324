//! `winmail.dat`, in which Outlook wraps a mail's formatted body and its attachments (MS-OXTNEF).

use crate::body::{self, Bodies};
use crate::property_ids::*;
use crate::{member_name, write_attachments_heading, write_headers};
use encoding_rs::{Encoding, UTF_16LE};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Budget, Error, Result, Source, SourceReader, piece_too_long};
use satchel_text::charset;
use satchel_web::picture;
use std::collections::HashMap;
use std::io::{BufRead, Read, Take};

const HEADER_BYTES: u64 = 6;
const CODE_PAGE: u16 = 0x9007;
const NEXT_ATTACHMENT: u16 = 0x9002;
const PROPERTIES: [u16; 2] = [0x9003, 0x9005];

/// The attributes that stand for a property.
const ATTRIBUTES: [(u16, u16); 4] =
    [(0x8004, SUBJECT), (0x800c, PLAIN_BODY), (0x800f, FILE_DATA), (0x8010, SHORT_NAME)];
const WANTED: [u16; 9] = [
    SUBJECT,
    PLAIN_BODY,
    RTF_BODY,
    HTML_BODY,
    FILE_DATA,
    LONG_NAME,
    SHORT_NAME,
    DISPLAY_NAME,
    CONTENT_ID,
];

/// The types of properties.
const OBJECT: u16 = 0x0d;
const NARROW: u16 = 0x1e;
const WIDE: u16 = 0x1f;
const BINARY: u16 = 0x102;
const GUID: u16 = 0x48;
/// Set in the type of a list.
const MULTIPLE: u16 = 0x1000;
const GUID_BYTES: u64 = 16;
/// From this id on, a property is preceded by the GUID of its set and by its number or name.
const FIRST_NAMED_ID: u16 = 0x8000;
/// An attribute of any other level belongs to the last attachment.
const MESSAGE_LEVEL: u64 = 1;
const CHECKSUM_BYTES: u64 = 2;

/// A property's type, and where its value lies.
#[derive(Clone, Copy)]
struct Value {
    kind: u16,
    start: u64,
    length: u64,
}

type Properties = HashMap<u16, Value>;

struct Wrapper<'a> {
    cache: &'a BlockCache<'a>,
    budget: &'a Budget<'a>,
    max_bytes: u64,
    code_page: Option<&'static Encoding>,
    /// The message's, and then each attachment's.
    parts: Vec<Properties>,
    /// Where each attachment that the body shows was stored, by its place among the parts.
    shown: HashMap<usize, Option<String>>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, limits) = (BlockCache::new(source), &draft.options.limits);
    let (max_bytes, parts) = (limits.formats.max_piece_bytes, vec![Properties::new()]);
    let mut wrapper = Wrapper {
        cache: &cache,
        budget: draft.budget,
        max_bytes,
        code_page: None,
        parts,
        shown: HashMap::new(),
    };
    // What stands before any damage is written all the same.
    let read = wrapper.read(limits.convert.max_members);
    let subject = wrapper.string(0, &[SUBJECT])?.unwrap_or_default();
    write_headers(1, &subject, &[] as &[(&str, _)], draft)?;
    body::write(&mut wrapper, draft)?;
    let mut files = (1..wrapper.parts.len())
        .filter(|part| !matches!(wrapper.shown.get(part), Some(Some(_))))
        .peekable();
    if files.peek().is_some() {
        write_attachments_heading(draft)?;
    }
    files.try_for_each(|part| wrapper.attach(part, draft))?;
    read?;
    if draft.has_text() {
        Ok(())
    } else {
        draft.notice("The file holds no text and no attachment.")
    }
}

fn number<const BYTES: usize>(bytes: &mut dyn Read) -> Result<u64> {
    let mut number = [0; 8];
    bytes.read_exact(&mut number[..BYTES])?;
    Ok(u64::from_le_bytes(number))
}

impl<'a> Wrapper<'a> {
    /// Each attribute has a level, a name, a type, a length, its bytes and a checksum.
    fn read(&mut self, max_members: u64) -> Result<()> {
        /// Some mailers end the file with a line break.
        const SLACK_BYTES: u64 = 4;
        let mut bytes = self.cache.reader(HEADER_BYTES);
        while bytes.position() + SLACK_BYTES < self.cache.size() {
            self.budget.spend(20)?;
            let (level, name) = (number::<1>(&mut bytes)?, number::<4>(&mut bytes)? as u16);
            let (length, start) = (number::<4>(&mut bytes)?, bytes.position());
            if start + length > self.cache.size() {
                return Err(Error::corrupt("The file is cut off."));
            }
            let part = if level == MESSAGE_LEVEL { 0 } else { self.parts.len() - 1 };
            if name == NEXT_ATTACHMENT && self.parts.len() as u64 > max_members {
                return Err(Error::limit_exceeded(
                    "There are more members than allowed (maxMembers).",
                ));
            } else if name == NEXT_ATTACHMENT {
                self.parts.push(Properties::new());
            } else if name == CODE_PAGE {
                self.code_page = codepage::to_encoding(number::<2>(&mut bytes)? as u16);
            } else if PROPERTIES.contains(&name) {
                self.read_properties(part, &mut bytes.clone().take(length))?;
            } else if let Some((_, id)) = ATTRIBUTES.iter().find(|(known, _)| *known == name) {
                self.parts[part].entry(*id).or_insert(Value { kind: NARROW, start, length });
            }
            bytes = self.cache.reader(start + length + CHECKSUM_BYTES);
        }
        Ok(())
    }

    fn read_properties(&mut self, part: usize, bytes: &mut Take<SourceReader>) -> Result<()> {
        // All is padded to four bytes.
        let skip = |bytes: &mut Take<SourceReader>, length: u64| {
            if length > bytes.limit() {
                return Err(Error::corrupt("A property of the mail is damaged."));
            }
            bytes.consume(length.next_multiple_of(4).min(bytes.limit()) as usize);
            Ok(())
        };
        for _ in 0..number::<4>(bytes)? {
            let (kind, id) = (number::<2>(bytes)? as u16, number::<2>(bytes)? as u16);
            if id >= FIRST_NAMED_ID {
                skip(bytes, GUID_BYTES)?;
                let (is_string, length) = (number::<4>(bytes)? != 0, number::<4>(bytes)?);
                skip(bytes, if is_string { length } else { 0 })?;
            }
            let size = match kind & !MULTIPLE {
                OBJECT | NARROW | WIDE | BINARY => None,
                // A double, a currency, two kinds of time and a 64-bit integer.
                0x05..=0x07 | 0x14 | 0x40 => Some(8),
                GUID => Some(GUID_BYTES),
                _ => Some(4),
            };
            let has_count = size.is_none() || kind & MULTIPLE != 0;
            let count = if has_count { number::<4>(bytes)? } else { 1 };
            for _ in 0..count {
                self.budget.spend(20)?;
                let length = size.map_or_else(|| number::<4>(bytes), Ok)?;
                let start = bytes.get_ref().position();
                skip(bytes, length)?;
                if WANTED.contains(&id) {
                    self.parts[part].insert(id, Value { kind, start, length });
                }
            }
        }
        Ok(())
    }

    fn bytes(&self, part: usize, id: u16) -> Result<Option<(u16, Vec<u8>)>> {
        let Some(&Value { kind, start, length }) = self.parts[part].get(&id) else {
            return Ok(None);
        };
        if length > self.max_bytes {
            return Err(piece_too_long("A part of the mail"));
        }
        self.budget.spend(length)?;
        Ok(Some((kind, self.cache.read(start, length as usize)?)))
    }

    /// The first of the properties `ids` that is there.
    fn string(&self, part: usize, ids: &[u16]) -> Result<Option<String>> {
        let found = ids.iter().find_map(|id| self.bytes(part, *id).transpose()).transpose()?;
        let text = found.map(|(kind, bytes)| match kind {
            WIDE => UTF_16LE.decode_without_bom_handling(&bytes).0.into_owned(),
            BINARY => charset::decode(&bytes, charset::declared(&bytes).or(self.code_page)),
            _ => charset::decode(&bytes, self.code_page),
        });
        Ok(text.map(|text| text.trim_end_matches('\0').to_owned()).filter(|text| !text.is_empty()))
    }

    fn name(&self, part: usize) -> Result<String> {
        Ok(member_name(self.string(part, &FILE_NAMES)?.as_deref().unwrap_or("attachment")))
    }

    /// An attached mail or object starts with the id of its kind.
    fn data(&self, part: usize) -> Option<Take<SourceReader<'a>>> {
        let Value { kind, start, length } = *self.parts[part].get(&FILE_DATA)?;
        let skipped = if kind == OBJECT { GUID_BYTES.min(length) } else { 0 };
        Some(self.cache.reader(start + skipped).take(length - skipped))
    }

    fn attach(&self, part: usize, draft: &mut Draft) -> Result<()> {
        match self.data(part) {
            Some(mut bytes) => draft.add_member(&self.name(part)?, &mut bytes),
            None => draft.skip_member(&self.name(part)?, &Error::unsupported("It is a link.")),
        }
    }
}

impl Bodies for Wrapper<'_> {
    fn html(&mut self) -> Result<Option<String>> {
        self.string(0, &[HTML_BODY])
    }

    fn plain(&mut self) -> Result<Option<String>> {
        self.string(0, &[PLAIN_BODY])
    }

    fn rtf_size(&mut self) -> u64 {
        self.parts[0].get(&RTF_BODY).map_or(0, |value| value.length)
    }

    fn rtf(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(self.bytes(0, RTF_BODY)?.map(|(_, bytes)| bytes))
    }

    fn picture(&mut self, src: &str, draft: &mut Draft) -> Result<Option<String>> {
        let Some(wanted) = src.strip_prefix("cid:") else { return Ok(None) };
        for part in 1..self.parts.len() {
            self.budget.spend(10)?;
            if self.string(part, &[CONTENT_ID])?.as_deref() != Some(wanted) {
                continue;
            }
            if !self.shown.contains_key(&part)
                && let Some((mime_type, mut bytes)) =
                    media::from_name(&self.name(part)?).zip(self.data(part))
            {
                self.shown.insert(part, picture::store(mime_type, &mut bytes, draft)?);
            }
            return Ok(self.shown.get(&part).cloned().flatten());
        }
        Ok(None)
    }
}
