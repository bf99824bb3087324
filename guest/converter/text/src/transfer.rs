//! Streaming decoders for the encodings that carry bytes inside text.

use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;
use satchel_io::Base64Decoder;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

/// A longer line is decoded in parts.
const LINE_BYTES: u64 = 64 << 10;

pub fn base64(text: impl BufRead) -> impl Read {
    let (mut decoder, mut bytes) = (Base64Decoder::default(), Vec::new());
    ByLine::new(text, move |line, out| {
        decoder.decode(line, &mut bytes);
        let is_valid = !line.is_empty() || decoder.finish(&mut bytes);
        out.extend(&bytes);
        bytes.clear();
        if is_valid {
            Ok(())
        } else {
            Err(io::Error::other("The base64 ends in the middle of a byte."))
        }
    })
}

pub fn quoted_printable(text: impl BufRead) -> impl Read {
    ByLine::new(text, |line, out| {
        let mut rest = line.trim_ascii_end().strip_suffix(b"=").unwrap_or(line);
        while let [first, after @ ..] = rest {
            let escaped = match after {
                [high, low, ..] if *first == b'=' => quoted_printable_decode_char(*high, *low),
                _ => None,
            };
            out.push_back(escaped.unwrap_or(*first));
            rest = &after[if escaped.is_some() { 2 } else { 0 }..];
        }
        Ok(())
    })
}

/// Hands each line to `decode`, and an empty one at the end.
struct ByLine<R, D> {
    text: R,
    decode: D,
    line: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R, D: FnMut(&[u8], &mut VecDeque<u8>) -> io::Result<()>> ByLine<R, D> {
    fn new(text: R, decode: D) -> Self {
        Self { text, decode, line: Vec::new(), decoded: VecDeque::new() }
    }
}

impl<R: BufRead, D: FnMut(&[u8], &mut VecDeque<u8>) -> io::Result<()>> Read for ByLine<R, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.len() < buffer.len() {
            self.line.clear();
            self.text.by_ref().take(LINE_BYTES).read_until(b'\n', &mut self.line)?;
            // An escape must not be cut in two.
            if !self.line.ends_with(b"\n") && self.line.iter().rev().take(2).any(|it| *it == b'=') {
                let missing = if self.line.ends_with(b"=") { 2 } else { 1 };
                self.text.by_ref().take(missing).read_to_end(&mut self.line)?;
            }
            match (self.decode)(&self.line, &mut self.decoded) {
                // What came before the damage goes out first; the next read meets it again.
                Err(_) if self.line.is_empty() && !self.decoded.is_empty() => break,
                decoded => decoded?,
            }
            if self.line.is_empty() {
                break;
            }
        }
        self.decoded.read(buffer)
    }
}
