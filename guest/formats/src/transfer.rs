//! Streaming decoders for the encodings that carry bytes inside text.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::read::DecoderReader;
use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

/// A longer line is decoded in parts.
const LINE_BYTES: u64 = 64 << 10;

static LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// As MIME asks, whatever is not in the alphabet is passed over.
pub(crate) fn base64(text: impl BufRead) -> impl Read {
    let keep_letters = |line: &[u8], out: &mut VecDeque<u8>| {
        out.extend(line.iter().filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)));
    };
    DecoderReader::new(ByLine::new(text, keep_letters), &LENIENT)
}

pub(crate) fn quoted_printable(text: impl BufRead) -> impl Read {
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
    })
}

struct ByLine<R> {
    text: R,
    decode: fn(&[u8], &mut VecDeque<u8>),
    line: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R> ByLine<R> {
    fn new(text: R, decode: fn(&[u8], &mut VecDeque<u8>)) -> Self {
        Self { text, decode, line: Vec::new(), decoded: VecDeque::new() }
    }
}

impl<R: BufRead> Read for ByLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.len() < buffer.len() {
            self.line.clear();
            if self.text.by_ref().take(LINE_BYTES).read_until(b'\n', &mut self.line)? == 0 {
                break;
            }
            // An escape must not be cut in two.
            if !self.line.ends_with(b"\n") && self.line.iter().rev().take(2).any(|it| *it == b'=') {
                let missing = if self.line.ends_with(b"=") { 2 } else { 1 };
                self.text.by_ref().take(missing).read_to_end(&mut self.line)?;
            }
            (self.decode)(&self.line, &mut self.decoded);
        }
        self.decoded.read(buffer)
    }
}
