//! The escapes of strings and names, and the encodings of text outside a page's content.

use satchel_codecs::filter::hex_digit;

use std::borrow::Cow;

/// Where PDFDocEncoding differs from Latin-1, from 0x80 on.
const DOC_ENCODING: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €";

pub(super) fn unhex(raw: &[u8], out: &mut Vec<u8>) {
    out.clear();
    let mut digits = raw.iter().copied().filter_map(hex_digit);
    while let Some(high) = digits.next() {
        out.push(high << 4 | digits.next().unwrap_or(0));
    }
}

pub(super) fn unescape_literal(raw: &[u8], out: &mut Vec<u8>) {
    out.clear();
    let mut bytes = raw.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            out.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'n') => out.push(b'\n'),
            Some(b'r') => out.push(b'\r'),
            Some(b't') => out.push(b'\t'),
            Some(b'b') => out.push(8),
            Some(b'f') => out.push(12),
            Some(b'\r') => _ = bytes.next_if_eq(&b'\n'),
            Some(b'\n') | None => {}
            Some(first @ b'0'..=b'7') => {
                let more = (0..2).map_while(|_| bytes.next_if(|it| matches!(it, b'0'..=b'7')));
                out.push(more.fold(first - b'0', |sum, digit| sum << 3 | (digit - b'0')));
            }
            Some(other) => out.push(other),
        }
    }
}

#[inline]
pub fn unescape_name(raw: &[u8]) -> Cow<'_, [u8]> {
    if raw.iter().all(|byte| *byte != b'#') {
        Cow::Borrowed(raw)
    } else {
        Cow::Owned(unescaped(raw))
    }
}

#[cold]
fn unescaped(mut raw: &[u8]) -> Vec<u8> {
    let mut name = Vec::with_capacity(raw.len());
    while let [first, rest @ ..] = raw {
        let escaped = match raw {
            [b'#', high, low, ..] => hex_digit(*high).zip(hex_digit(*low)),
            _ => None,
        };
        name.push(escaped.map_or(*first, |(high, low)| high << 4 | low));
        raw = if escaped.is_some() { &rest[2..] } else { rest };
    }
    name
}

pub fn utf16_units(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.chunks_exact(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]]))
}

/// Decodes a text string: UTF-16 or UTF-8 after a byte order mark, else PDFDocEncoding.
pub fn decode_text(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return String::new();
    }
    let wide = |units: Vec<u16>| String::from_utf16_lossy(&units);
    let narrow = |byte: &u8| {
        let special = byte.checked_sub(0x80).and_then(|at| DOC_ENCODING.chars().nth(at.into()));
        special.unwrap_or(char::from(*byte))
    };
    let text = match bytes {
        [0xfe, 0xff, rest @ ..] => wide(utf16_units(rest).collect()),
        [0xff, 0xfe, rest @ ..] => wide(utf16_units(rest).map(u16::swap_bytes).collect()),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(narrow).collect(), Into::into),
    };
    // A language code stands between two escape characters.
    let text: String = text.split('\x1b').step_by(2).collect();
    text.replace("\r\n", "\n").replace('\r', "\n").replace(['\0', '\u{feff}', '\u{fffd}'], "")
}
