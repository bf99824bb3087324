//! Which encoding some bytes are in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;
use satchel_io::{Error, Options, Result};

/// The detector is slow, and has made up its mind long before this.
const EVIDENCE_BYTES: usize = 32 << 10;
/// What is shown to the detector on each side of a byte that is not ASCII.
const CONTEXT_BYTES: usize = 64;
/// A declaration is looked for in this much of a file's start.
const DECLARATION_BYTES: usize = 16 << 10;
/// UTF-8 has at least this many valid characters beyond ASCII for each invalid sequence. Chinese
/// and Japanese in older encodings are valid by chance in about one place out of three.
const MIN_VALID_PER_INVALID: usize = 3;

/// The encoding that an XML declaration or an HTML `meta` tag in `head` names.
pub fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = head[..head.len().min(DECLARATION_BYTES)].to_ascii_lowercase();
    let label_in = |(opener, key): (&str, &str)| {
        memmem::find_iter(&head, opener).find_map(|start| {
            let tag = head[start..].split(|byte| *byte == b'>').next()?;
            let rest = &tag[memmem::find(tag, key.as_bytes())? + key.len()..];
            let mut words = rest.split(|byte| b"= \t\r\n\"';/?".contains(byte));
            Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
        })
    };
    [("<?xml", "encoding"), ("<meta", "charset")].into_iter().find_map(label_in)
}

/// Whether `sample` is UTF-8, but for a few stray bytes or a last character that was cut.
pub fn is_utf8(sample: &[u8], is_whole: bool) -> bool {
    if Encoding::utf8_valid_up_to(sample) == sample.len() {
        return true;
    }
    let (mut valid, mut invalid) = (0, 0);
    let mut chunks = sample.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        // These bytes start the characters beyond ASCII.
        valid += chunk.valid().bytes().filter(|byte| *byte >= 0xc0).count();
        let is_cut = chunks.peek().is_none() && (!is_whole || valid > 0);
        invalid += usize::from(!chunk.invalid().is_empty() && !is_cut);
    }
    valid >= invalid * MIN_VALID_PER_INVALID
}

/// The detector's verdict on bytes that are not UTF-8. It is shown the lines that are not ASCII.
pub fn guess(sample: &[u8]) -> &'static Encoding {
    let telling = sample.split_inclusive(|byte| b"\n\r<".contains(byte)).filter_map(|line| {
        let first = line.iter().position(|byte| !byte.is_ascii())?;
        Some(&line[first.saturating_sub(CONTEXT_BYTES)..])
    });
    let evidence: Vec<u8> = telling.flatten().copied().take(EVIDENCE_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&evidence, false);
    detector.guess(None, Utf8Detection::Deny)
}

/// The encoding that the option `encoding` names.
pub fn chosen(options: &Options) -> Result<Option<&'static Encoding>> {
    let Some(label) = &options.encoding else { return Ok(None) };
    let unknown = || Error::invalid_argument(format!("There is no encoding called {label:?}."));
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown).map(Some)
}

/// Whether a label can be believed of bytes that are not Unicode.
pub fn is_legacy(encoding: &&'static Encoding) -> bool {
    encoding.is_ascii_compatible() && *encoding != UTF_8
}

/// Text of a known encoding or, failing that, of the likeliest.
pub fn decode(bytes: &[u8], known: Option<&'static Encoding>) -> String {
    let fallback = || known.filter(is_legacy).unwrap_or_else(|| guess(bytes));
    let encoding = if is_utf8(bytes, true) { UTF_8 } else { fallback() };
    encoding.decode(bytes).0.into_owned()
}
