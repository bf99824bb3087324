//! Files inside JSON strings: `data:` URLs by the WHATWG rules, and bare base64. The `data-url`
//! crate needs the whole URL in memory, so these are decoded here, piece by piece.

use satchel_io::{Base64Decoder, Error, Result};
use satchel_json::{Node, StringReader};
use satchel_uploads::check_file_size;
use std::mem;

/// So much of the string is decoded, and held, at a time.
const CHUNK_BYTES: usize = 256 << 10;
/// Room for a type with a long file name among its parameters.
const MAX_HEADER_BYTES: usize = 4 << 10;
/// Enough to see a URL's scheme behind stray white space.
const SCHEME_BYTES: usize = 64;

/// The scheme of the URL in a string, in lower case.
pub fn scheme(url: Node) -> Option<String> {
    let head = url.head(SCHEME_BYTES)?.replace(['\t', '\n', '\r'], "");
    Some(head.trim_start_matches(|c| c <= ' ').split_once(':')?.0.to_ascii_lowercase())
}

/// A string that holds a file. It can be read any number of times.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    DataUrl(Node<'a>),
    Base64(Node<'a>),
}

impl<'a> Payload<'a> {
    /// `None` unless the string is a `data:` URL, sound or not.
    pub fn data_url(url: Node<'a>) -> Option<Self> {
        (scheme(url)? == "data").then_some(Self::DataUrl(url))
    }

    pub fn encoded_size(self) -> u64 {
        let (Self::DataUrl(node) | Self::Base64(node)) = self;
        node.size()
    }

    pub fn open(self) -> Result<Decoder<'a>> {
        let (Self::DataUrl(node) | Self::Base64(node)) = self;
        let text = node.string().ok_or_else(|| Error::corrupt("The data is not a string."))?;
        let mut decoder = Decoder {
            text,
            url: None,
            base64: Some(Base64Decoder::default()),
            mime_type: None,
            is_done: false,
        };
        if matches!(self, Self::DataUrl(_)) {
            decoder.read_header()?;
        }
        Ok(decoder)
    }

    /// Streams the file to `write`, and returns its size.
    pub fn decode(self, max_bytes: u64, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<u64> {
        let (mut decoder, mut size) = (self.open()?, 0);
        while let Some(bytes) = decoder.read()? {
            size += bytes.len() as u64;
            check_file_size(size, max_bytes)?;
            write(&bytes)?;
        }
        Ok(size)
    }
}

pub struct Decoder<'a> {
    text: StringReader<'a>,
    url: Option<UrlBody>,
    base64: Option<Base64Decoder>,
    /// What a `data:` URL declares, without parameters.
    pub mime_type: Option<String>,
    is_done: bool,
}

impl Decoder<'_> {
    /// Some bytes, at least one; none at the end.
    pub fn read(&mut self) -> Result<Option<Vec<u8>>> {
        while !self.is_done {
            let mut bytes = self.text.next(CHUNK_BYTES)?;
            self.is_done = bytes.is_empty();
            if let Some(url) = &mut self.url {
                bytes = url.decode(bytes, &mut self.is_done);
            }
            if let Some(base64) = &mut self.base64 {
                base64.decode(&mem::take(&mut bytes), &mut bytes);
                if (self.is_done && !base64.finish(&mut bytes)) || base64.is_irregular() {
                    return Err(Error::corrupt("The data is not valid base64."));
                }
            }
            if !bytes.is_empty() {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }

    fn read_header(&mut self) -> Result<()> {
        let mut header = Vec::new();
        while header.last() != Some(&b',') {
            let byte = self.text.next(1)?;
            if matches!(byte[..], [] | [b'#']) || header.len() > MAX_HEADER_BYTES {
                return Err(Error::corrupt("The data: URL has no comma before its data."));
            }
            header.extend(byte);
        }
        let header = String::from_utf8_lossy(&header).replace(['\t', '\n', '\r', ','], "");
        let declared = header.split_once(':').unwrap_or_default().1.trim_matches(' ');
        let last = declared.rsplit_once(';').unwrap_or_default().1;
        if !last.trim_start_matches(' ').eq_ignore_ascii_case("base64") {
            self.base64 = None;
        }
        self.mime_type = Some(media::essence(declared).unwrap_or_else(|| media::TEXT.into()));
        self.url = Some(UrlBody::default());
        Ok(())
    }
}

/// Does to a URL's body what parsing and percent-decoding do.
#[derive(Default)]
struct UrlBody {
    /// An escape that may go on, or white space that may turn out to end the URL.
    held: Vec<u8>,
}

impl UrlBody {
    fn decode(&mut self, mut bytes: Vec<u8>, is_last: &mut bool) -> Vec<u8> {
        let fragment = memchr::memchr(b'#', &bytes);
        bytes.truncate(fragment.unwrap_or(bytes.len()));
        if memchr::memchr3(b'\t', b'\n', b'\r', &bytes).is_some() {
            bytes.retain(|byte| !matches!(byte, b'\t' | b'\n' | b'\r'));
        }
        bytes.splice(..0, mem::take(&mut self.held));
        if fragment.is_some() {
            *is_last = true;
        } else {
            let trailing = bytes.iter().rev().take(CHUNK_BYTES);
            let blanks = trailing.take_while(|byte| **byte <= b' ').count();
            // An escape is `%` and two digits, of which the next chunk may have some.
            let open_escape = bytes.iter().rev().take(2).position(|byte| *byte == b'%');
            let held = match open_escape {
                Some(digits) if blanks == 0 && !*is_last => digits + 1,
                _ => blanks,
            };
            self.held = bytes.split_off(bytes.len() - held);
        }
        match memchr::memchr(b'%', &bytes) {
            Some(_) => percent_encoding::percent_decode(&bytes).collect(),
            None => bytes,
        }
    }
}
