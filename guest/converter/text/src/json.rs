//! JSON and JSON Lines, as written. No value is parsed, so none changes; only `\u` escapes
//! become their letters, and endless lines are broken, so that the text can be read and searched.

use crate::Decoded;
use satchel_draft::{Draft, Verbatim};
use satchel_io::{Result, Source};

/// A longer line is broken after its next comma.
const LINE_BYTES: usize = 2000;
/// A surrogate pair: `\ud83d\ude00`.
const LONGEST_ESCAPE: usize = 12;
/// One escape, such as `\u00e9`.
const ESCAPE_BYTES: usize = 6;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let is_lines = draft.mime_type == media::JSON_LINES;
    let mut scanner = Scanner { breaks_lines: !is_lines, ..Scanner::default() };
    let mut text = Decoded::new(source, draft)?;
    let (mut pending, mut readable) = (String::new(), String::new());
    let language = if is_lines { "jsonl" } else { "json" };
    draft.begin_verbatim(Verbatim::Code { language, start: "" })?;
    loop {
        let is_last = !text.append_piece(&mut pending)?;
        let end = pending.len().saturating_sub(if is_last { 0 } else { LONGEST_ESCAPE });
        let done = scanner.scan(&pending, pending.floor_char_boundary(end), &mut readable);
        pending.drain(..done);
        draft.verbatim(&readable)?;
        readable.clear();
        if is_last {
            break;
        }
    }
    text.report(&mut draft.outcome);
    if scanner.depth > 0 {
        draft.omit("corrupt", "The JSON ends in the middle of a value; the file is cut off.")?;
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Inside {
    #[default]
    Structure,
    /// With the quote that ends it.
    String(u8),
    LineComment,
    BlockComment,
}

#[derive(Default)]
struct Scanner {
    breaks_lines: bool,
    inside: Inside,
    depth: u64,
    column: usize,
}

impl Scanner {
    /// Copies `text` up to `end`, or to the end of an escape there, and returns how far it came.
    fn scan(&mut self, text: &str, end: usize, out: &mut String) -> usize {
        let bytes = text.as_bytes();
        let (mut at, mut copied) = (0, 0);
        while at < end {
            let byte = bytes[at];
            at += 1;
            self.column += 1;
            match (self.inside, byte) {
                (Inside::BlockComment, b'\n' | b'\r') => self.column = 0,
                (_, b'\n' | b'\r') => (self.inside, self.column) = (Inside::Structure, 0),
                (Inside::String(_), b'\\') => match unescape(&text[at - 1..]) {
                    Some((letter, length)) => {
                        out.push_str(&text[copied..at - 1]);
                        out.push(letter);
                        self.column += letter.len_utf8() - 1;
                        at += length - 1;
                        copied = at;
                    }
                    None => at += usize::from(bytes.get(at).is_some_and(u8::is_ascii)),
                },
                (Inside::String(quote), _) if byte == quote => self.inside = Inside::Structure,
                (Inside::Structure, b'"' | b'\'') => self.inside = Inside::String(byte),
                (Inside::Structure, b'/') if bytes.get(at) == Some(&b'/') => {
                    self.inside = Inside::LineComment;
                }
                (Inside::Structure, b'/') if bytes.get(at) == Some(&b'*') => {
                    (self.inside, at) = (Inside::BlockComment, at + 1);
                }
                (Inside::BlockComment, b'*') if bytes.get(at) == Some(&b'/') => {
                    (self.inside, at) = (Inside::Structure, at + 1);
                }
                (Inside::Structure, b'{' | b'[') => self.depth += 1,
                (Inside::Structure, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
                (Inside::Structure, b',') if self.breaks_lines && self.column > LINE_BYTES => {
                    out.extend([&text[copied..at], "\n"]);
                    (copied, self.column) = (at, 0);
                }
                _ => {}
            }
        }
        out.push_str(&text[copied..at]);
        at
    }
}

/// The visible character beyond ASCII that `text` starts with as an escape, and its length there.
fn unescape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        u16::from_str_radix(text.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?, 16).ok()
    };
    let letter = char::decode_utf16([0, ESCAPE_BYTES].into_iter().map_while(unit)).next()?.ok()?;
    let is_invisible = letter.is_control()
        || letter.is_whitespace()
        || matches!(
            letter,
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}'
        )
        || matches!(letter, '\u{2060}'..='\u{206f}');
    (!letter.is_ascii() && !is_invisible).then_some((letter, letter.len_utf16() * ESCAPE_BYTES))
}
