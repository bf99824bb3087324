//! Streaming decoders for the encodings that carry bytes inside text.

use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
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

/// As MIME asks, whatever is not in the alphabet is passed over. Padding may come anywhere: some
/// programs encode line by line, and mailing lists add a footer.
pub fn base64(text: impl BufRead) -> impl Read {
    let (mut letters, mut bytes) = (Vec::new(), Vec::new());
    ByLine::new(text, move |line, out| {
        // Most lines are whole groups and nothing else, and need no sifting.
        let groups = line.trim_ascii_end();
        let is_aligned = letters.is_empty() && groups.len() % 4 == 0;
        bytes.clear();
        if is_aligned && LENIENT.decode_vec(groups, &mut bytes).is_ok() {
            out.extend(&bytes);
            return Ok(());
        }
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
        let is_end = line.is_empty();
        // The end of the text stands for padding that was left out.
        let line = if is_end { b"=" } else { line };
        for run in line.split_inclusive(|byte| *byte == b'=') {
            letters.extend(run.iter().filter(is_letter));
            // One letter makes no byte, so an `=` after it is no padding.
            let is_padded = run.ends_with(b"=") && (is_end || letters.len() % 4 != 1);
            let ready = if is_padded { letters.len() } else { letters.len() / 4 * 4 };
            bytes.clear();
            LENIENT.decode_vec(&letters[..ready], &mut bytes).map_err(io::Error::other)?;
            letters.drain(..ready);
            out.extend(&bytes);
        }
        Ok(())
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
