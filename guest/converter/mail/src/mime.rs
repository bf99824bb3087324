//! The structure of a MIME mail, found by range: no part's body is read until it is wanted.

use crate::header_block;
use mail_parser::{Message, MessageParser, MimeHeaders};
use memchr::memmem;
use satchel_io::{BlockCache, Budget, Error, Limits, Result};
use satchel_text::{charset, transfer};
use std::io::Read;
use std::ops::Range;

/// Mail servers refuse headers well below this length.
const HEADER_BYTES: u64 = 256 << 10;
/// What is kept of a header's value.
const VALUE_BYTES: usize = 1 << 10;
/// Deeper multiparts are attachments, and so meet `maxNesting`.
const MAX_DEPTH: usize = 20;
const WINDOW_BYTES: u64 = 32 << 10;
const PART_WORK: u64 = 2000;
/// So much of the line after a boundary is looked at. Only `--` and spaces may stand there.
const MAX_DELIMITER_TAIL: u64 = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Body,
    /// The same text as the body, in a poorer form.
    Alternative,
    File,
}

/// A part that holds no further parts.
pub(crate) struct Part {
    pub usage: Use,
    pub mime_type: String,
    pub name: Option<String>,
    pub charset: Option<String>,
    pub id: Option<String>,
    pub location: Option<String>,
    transfer_encoding: String,
    body: Range<u64>,
}

impl Part {
    pub fn bytes<'a>(&self, cache: &'a BlockCache) -> Box<dyn Read + 'a> {
        let raw = cache.reader(self.body.start).take(self.stored_size());
        match self.transfer_encoding.as_str() {
            "base64" => Box::new(transfer::base64(raw)),
            "quoted-printable" => Box::new(transfer::quoted_printable(raw)),
            _ => Box::new(raw),
        }
    }

    /// An upper bound on the size of its bytes.
    pub fn decoded_size(&self) -> u64 {
        if self.transfer_encoding == "base64" {
            self.stored_size() / 4 * 3 + 3
        } else {
            self.stored_size()
        }
    }

    pub fn stored_size(&self) -> u64 {
        self.body.end - self.body.start
    }
}

pub(crate) struct Walker<'a> {
    cache: &'a BlockCache<'a>,
    budget: &'a Budget<'a>,
    parts_left: u64,
    /// Why the parts that were found are not all.
    pub shortfall: Option<Error>,
}

impl<'a> Walker<'a> {
    pub fn new(cache: &'a BlockCache<'a>, limits: &Limits, budget: &'a Budget<'a>) -> Self {
        let parts_left = limits.convert.max_members.saturating_add(MAX_DEPTH as u64);
        Self { cache, budget, parts_left, shortfall: None }
    }

    /// The header block at the start of `range` as text, and where the body starts.
    pub fn headers(&self, range: &Range<u64>) -> Result<(String, u64)> {
        let length = HEADER_BYTES.min(range.end - range.start);
        let mut lines = self.cache.reader(range.start).take(length);
        let block = header_block::read(&mut lines)?;
        self.budget.spend(PART_WORK + (length - lines.limit()) * 4)?;
        if block.len() as u64 == HEADER_BYTES {
            return Err(Error::corrupt("The mail's headers do not end."));
        }
        Ok((charset::decode(&block, None) + "\n\n", range.start + block.len() as u64))
    }

    /// The parts of the mail that lies in `range`.
    pub fn parts(&mut self, range: Range<u64>) -> Result<Vec<Part>> {
        self.walk(range, media::TEXT, 0)
    }

    /// `usual_type` is that of a part which declares none.
    fn walk(&mut self, range: Range<u64>, usual_type: &str, depth: usize) -> Result<Vec<Part>> {
        let (headers, body_start) = self.headers(&range)?;
        let message =
            MessageParser::new().parse_headers(&headers).filter(|it| !it.parts.is_empty());
        let mut part = describe(message.as_ref(), usual_type, body_start..range.end);
        let boundary =
            message.as_ref().and_then(|it| trimmed(it.content_type()?.attribute("boundary")));
        drop(message);
        if !part.mime_type.starts_with("multipart/") {
            return Ok(vec![part]);
        }
        if depth >= MAX_DEPTH {
            return Ok(vec![Part { mime_type: media::EML.into(), body: range, ..part }]);
        }
        let usual_type =
            if part.mime_type == "multipart/digest" { media::EML } else { media::TEXT };
        let mut children = Vec::new();
        for child in boundary.map_or(Ok(Vec::new()), |it| self.split(part.body.clone(), &it))? {
            children.push(self.walk(child, usual_type, depth + 1)?);
        }
        if children.is_empty() && self.shortfall.is_none() {
            (part.usage, part.mime_type) = (Use::Body, media::TEXT.into());
            return Ok(vec![part]);
        }
        if part.mime_type == "multipart/alternative" {
            choose(&mut children);
        }
        Ok(children.into_iter().flatten().collect())
    }

    /// The ranges between the lines that hold `boundary`.
    fn split(&mut self, body: Range<u64>, boundary: &str) -> Result<Vec<Range<u64>>> {
        let delimiter = format!("\n--{boundary}");
        let (mut ranges, mut open) = (Vec::new(), None);
        // The line end before a delimiter belongs to it, even if it is the header block's.
        let mut at = body.start.saturating_sub(1);
        while let Some(found) = self.find(delimiter.as_bytes(), at..body.end)? {
            at = found + delimiter.len() as u64;
            let after = self.cache.read(at, (body.end - at).min(MAX_DELIMITER_TAIL) as usize)?;
            let line = after.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
            let is_last = line.starts_with(b"--");
            if !line[if is_last { 2 } else { 0 }..].trim_ascii().is_empty() {
                continue;
            }
            let end = found - u64::from(found > 0 && self.cache.read(found - 1, 1)? == b"\r");
            ranges.extend(open.map(|start: u64| start..end.max(start)));
            if is_last {
                return Ok(ranges);
            }
            let Some(left) = self.parts_left.checked_sub(1) else {
                let message = "The mail has more parts than allowed (maxMembers).";
                self.shortfall = Some(Error::limit_exceeded(message));
                return Ok(ranges);
            };
            (self.parts_left, open) = (left, Some(at + line.len() as u64));
        }
        if open.is_some() && body.end == self.cache.size() {
            self.shortfall = Some(Error::corrupt("The mail is cut off in its last part."));
        }
        ranges.extend(open.map(|start| start..body.end));
        Ok(ranges)
    }

    fn find(&self, wanted: &[u8], range: Range<u64>) -> Result<Option<u64>> {
        for at in range.clone().step_by(WINDOW_BYTES as usize) {
            let length = (range.end - at).min(WINDOW_BYTES + wanted.len() as u64);
            self.budget.spend(length / 16)?;
            if let Some(found) = memmem::find(&self.cache.read(at, length as usize)?, wanted) {
                return Ok(Some(at + found as u64));
            }
        }
        Ok(None)
    }
}

fn describe(headers: Option<&Message>, usual_type: &str, body: Range<u64>) -> Part {
    let content_type = headers.and_then(MimeHeaders::content_type);
    let declared = content_type.and_then(|it| Some(format!("{}/{}", it.ctype(), it.subtype()?)));
    let mime_type = declared.as_deref().and_then(media::essence).unwrap_or(usual_type.into());
    let name = trimmed(headers.and_then(MimeHeaders::attachment_name));
    let disposition = headers.and_then(MimeHeaders::content_disposition);
    let is_attached = name.is_some() || disposition.is_some_and(|it| it.is_attachment());
    let is_body = !is_attached && matches!(mime_type.as_str(), media::TEXT | media::HTML);
    let transfer_encoding = trimmed(headers.and_then(MimeHeaders::content_transfer_encoding));
    Part {
        usage: if is_body { Use::Body } else { Use::File },
        mime_type,
        name,
        charset: trimmed(content_type.and_then(|it| it.attribute("charset"))),
        id: trimmed(headers.and_then(MimeHeaders::content_id)),
        location: trimmed(headers.and_then(MimeHeaders::content_location)),
        transfer_encoding: transfer_encoding.unwrap_or_default().to_ascii_lowercase(),
        body,
    }
}

fn trimmed(value: Option<&str>) -> Option<String> {
    let value = value.map(str::trim).filter(|value| !value.is_empty())?;
    Some(value[..value.floor_char_boundary(VALUE_BYTES)].into())
}

/// Keeps one of several forms of the same text: HTML if there is any, for its tables and links.
fn choose(forms: &mut [Vec<Part>]) {
    let rank = |form: &Vec<Part>| {
        let bodies = form.iter().filter(|part| part.usage == Use::Body);
        bodies.map(|part| part.mime_type == media::HTML).max()
    };
    let best = (0..forms.len()).max_by_key(|index| rank(&forms[*index]));
    for (_, form) in forms.iter_mut().enumerate().filter(|(index, _)| Some(*index) != best) {
        let bodies = form.iter_mut().filter(|part| part.usage == Use::Body);
        bodies.for_each(|part| part.usage = Use::Alternative);
    }
}
