//! Splits XML into tokens, in place. It checks no more than it must to find where each one ends.

use super::search::{Word, find, first};
use std::ops::Range;

pub enum Token {
    /// `name` is without its prefix. The attributes lie between it and the token's end.
    Start {
        name: Range<usize>,
        is_empty: bool,
    },
    End,
    /// Characters that stand for themselves.
    Text(Range<usize>),
    /// What stands between `&` and `;`.
    Reference(Range<usize>),
    /// A comment, a declaration or a processing instruction.
    Ignored,
}

/// The token at `at`, and where it ends; none if `xml` stops before that.
#[inline(always)]
pub fn read(xml: &str, at: usize) -> Option<(Token, usize)> {
    let bytes = xml.as_bytes();
    match bytes.get(at..)? {
        [] | [b'<'] => None,
        [b'<', b'/', ..] => Some((Token::End, find(bytes, at + 2, |word| word.equal(b'>'))? + 1)),
        [b'<', b'!' | b'?', ..] => special(xml, at),
        [b'<', ..] => start_tag(bytes, at),
        [b'&', ..] => reference(bytes, at),
        _ => {
            let end = find(bytes, at, starts_markup).unwrap_or(bytes.len());
            Some((Token::Text(at..end), end))
        }
    }
}

#[inline(always)]
fn starts_markup(word: Word) -> u64 {
    word.equal(b'<') | word.equal(b'&')
}

#[inline(always)]
fn start_tag(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    let ends_name = |word: Word| word.up_to(b' ') | word.equal(b'>');
    let mut start = at + 1;
    let mut end = find(bytes, start, |word| ends_name(word) | word.equal(b':'))?;
    if bytes[end] == b':' {
        start = end + 1;
        end = find(bytes, start, ends_name)?;
    }
    let close = if bytes[end] == b'>' { end } else { tag_close(bytes, end)? };
    let is_empty = bytes[close - 1] == b'/';
    let name = start..end.min(close - usize::from(is_empty));
    Some((Token::Start { name, is_empty }, close + 1))
}

/// The first `>` outside quotes. That is nearly always the very first `>`, which is so if no `'`
/// and an even number of `"` come before it. Only otherwise is the tag read byte by byte.
#[inline(always)]
fn tag_close(bytes: &[u8], from: usize) -> Option<usize> {
    let (mut at, mut doubles, mut singles) = (from, 0, 0);
    loop {
        let word = Word::at(bytes, at)?;
        let closes = word.equal(b'>');
        // A mask of the bytes before the first `>`, or of all if this word has none.
        let before = closes.wrapping_sub(1) & !closes;
        doubles ^= word.equal(b'"') & before;
        singles |= word.equal(b'\'') & before;
        if closes != 0 {
            let is_outside = singles == 0 && doubles.count_ones() % 2 == 0;
            return if is_outside { Some(at + first(closes)) } else { unquoted(bytes, from, b">") };
        }
        at += size_of::<Word>();
    }
}

/// The first of the `wanted` bytes outside quotes.
fn unquoted(bytes: &[u8], mut at: usize, wanted: &[u8]) -> Option<usize> {
    loop {
        match *bytes.get(at)? {
            quote @ (b'"' | b'\'') => at = find(bytes, at + 1, |word| word.equal(quote))?,
            byte if wanted.contains(&byte) => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

/// Some writers leave a lone `&` unescaped.
fn reference(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    let end = find(bytes, at + 1, |word| starts_markup(word) | word.equal(b';'))?;
    Some(match bytes[end] {
        b';' => (Token::Reference(at + 1..end), end + 1),
        _ => (Token::Text(at..end), end),
    })
}

#[cold]
fn special(xml: &str, at: usize) -> Option<(Token, usize)> {
    let rest = &xml[at..];
    for (open, close) in [("<![CDATA[", "]]>"), ("<!--", "-->"), ("<?", "?>")] {
        if open.starts_with(rest) {
            return None;
        }
        if let Some(inside) = rest.strip_prefix(open) {
            let (start, length) = (at + open.len(), inside.find(close)?);
            let is_text = close == "]]>";
            let token = if is_text { Token::Text(start..start + length) } else { Token::Ignored };
            return Some((token, start + length + close.len()));
        }
    }
    // The declarations between a document type's brackets then come as tokens of their own.
    Some((Token::Ignored, unquoted(xml.as_bytes(), at, b">[")? + 1))
}
