//! A pull parser for `multipart/form-data` that holds one chunk of the body at a time.
//!
//! `multer` reads for as long as its stream is ready, and a host's body always is: it held all of a
//! 100 MB form before it gave the first field.

use crate::request::{decode, malformed, too_long};
use memchr::memmem::{self, Finder};
use satchel_host::Body;
use satchel_io::{Result, TRANSFER_BYTES};

/// RFC 2046 allows 70. Some clients send more.
const MAX_BOUNDARY_BYTES: usize = 200;
/// Of one part's headers, which are held whole.
const MAX_HEAD_BYTES: usize = 16 << 10;
/// What shows, after a boundary, whether it is one and whether it is the last.
const LOOKAHEAD: usize = 2;

#[derive(Debug, Default)]
pub struct PartHead {
    pub name: String,
    pub filename: Option<String>,
    pub content_type: Option<String>,
}

pub struct Multipart<'a> {
    body: &'a dyn Body,
    delimiter: Finder<'static>,
    buffer: Vec<u8>,
    /// Where the unread bytes of the buffer start.
    position: usize,
    /// How many more bytes may be read.
    allowance: u64,
}

impl<'a> Multipart<'a> {
    pub fn new(content_type: &str, body: &'a dyn Body) -> Result<Self> {
        let (kind, parameters) = split_header(content_type);
        let boundary = parameter(&parameters, "boundary")
            .filter(|_| kind.eq_ignore_ascii_case("multipart/form-data"))
            .filter(|boundary| (1..=MAX_BOUNDARY_BYTES).contains(&boundary.len()))
            .ok_or_else(|| malformed("The body must be multipart/form-data, with a boundary."))?;
        let delimiter = Finder::new(&format!("\r\n--{boundary}")).into_owned();
        // The first boundary has no line break before it.
        Ok(Self { body, delimiter, buffer: b"\r\n".into(), position: 0, allowance: u64::MAX })
    }

    /// Bounds the bytes that are read from here on.
    pub fn allow(&mut self, bytes: u64) {
        self.allowance = bytes;
    }

    /// Skips what is left of the present part. Answers none after the last.
    pub fn next_part(&mut self) -> Result<Option<PartHead>> {
        while !self.read(TRANSFER_BYTES)?.is_empty() {}
        self.take(self.delimiter.needle().len())?;
        if self.unread().starts_with(b"--") {
            return Ok(None);
        }
        loop {
            let window = &self.unread()[..self.unread().len().min(MAX_HEAD_BYTES)];
            match memmem::find(window, b"\r\n\r\n") {
                Some(end) => return Ok(Some(parse_head(self.take(end + 4)?))),
                None if window.len() == MAX_HEAD_BYTES => {
                    return Err(malformed("A part's headers are too long."));
                }
                None => self.fill()?,
            }
        }
    }

    /// The present part's next bytes, or none at its end.
    pub fn read(&mut self, max: usize) -> Result<&[u8]> {
        loop {
            let (length, is_end) = self.content_ahead();
            if length > 0 || is_end {
                return self.take(length.min(max));
            }
            self.fill()?;
        }
    }

    /// How many unread bytes are surely content, and whether a delimiter surely follows them.
    fn content_ahead(&self) -> (usize, bool) {
        let (unread, length) = (self.unread(), self.delimiter.needle().len());
        for start in self.delimiter.find_iter(unread) {
            match unread.get(start + length..start + length + LOOKAHEAD) {
                Some(b"--" | b"\r\n" | [b' ' | b'\t', _]) => return (start, true),
                Some(_) => {}
                None => return (start, false),
            }
        }
        (unread.len().saturating_sub(length), false)
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.position..]
    }

    fn take(&mut self, length: usize) -> Result<&[u8]> {
        self.allowance = self.allowance.checked_sub(length as u64).ok_or_else(too_long)?;
        self.position += length;
        Ok(&self.buffer[self.position - length..self.position])
    }

    fn fill(&mut self) -> Result<()> {
        let chunk = self.body.next(self.body.chunk_bytes())?;
        if chunk.is_empty() {
            return Err(malformed("The form ends before its last boundary."));
        }
        self.buffer.drain(..std::mem::take(&mut self.position));
        self.buffer.extend(chunk);
        Ok(())
    }
}

fn parse_head(bytes: &[u8]) -> PartHead {
    let mut head = PartHead::default();
    let text = String::from_utf8_lossy(bytes);
    for (name, value) in text.lines().filter_map(|it| it.split_once(':')) {
        if name.eq_ignore_ascii_case("content-type") {
            head.content_type = Some(value.trim().into());
        } else if name.eq_ignore_ascii_case("content-disposition") {
            let (_, parameters) = split_header(value);
            head.name = parameter(&parameters, "name").unwrap_or_default().into();
            head.filename = filename(&parameters);
        }
    }
    head
}

fn filename(parameters: &[(&str, String)]) -> Option<String> {
    let extended = parameter(parameters, "filename*").and_then(|it| it.splitn(3, '\'').nth(2));
    // Browsers encode these three and nothing else, not even `%`.
    let unescape = |name: &str| name.replace("%22", "\"").replace("%0A", "\n").replace("%0D", "\r");
    extended.map(decode).or_else(|| parameter(parameters, "filename").map(unescape))
}

fn parameter<'a>(parameters: &'a [(&str, String)], name: &str) -> Option<&'a str> {
    let found = parameters.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

/// A header's value, and its parameters without their quotes.
fn split_header(header: &str) -> (&str, Vec<(&str, String)>) {
    let (value, mut rest) = header.split_once(';').unwrap_or((header, ""));
    let mut parameters = Vec::new();
    while let Some((name, after)) = rest.split_once('=') {
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => split_quoted(quoted),
            None => {
                after.split_once(';').map_or((after.trim(), ""), |(it, rest)| (it.trim(), rest))
            }
        };
        // After a quoted value, the `;` is still before the next name.
        let name = name.rsplit(';').next().unwrap_or(name).trim();
        parameters.push((name, value.replace("\\\"", "\"")));
        rest = after;
    }
    (value.trim(), parameters)
}

/// Splits at the closing quote. Browsers leave backslashes as they are and other clients escape
/// quotes with them, so one before the header's last quote is no escape.
fn split_quoted(text: &str) -> (&str, &str) {
    let mut quotes = text.match_indices('"').map(|(at, _)| at);
    let end = quotes.find(|at| !text[..*at].ends_with('\\')).or_else(|| text.rfind('"'));
    end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}
