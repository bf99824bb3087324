//! Escaping. Only what Markdown would read as markup gets a backslash, since each one costs a model
//! a token.

use crate::inline::{Inline, Place};

/// The longest that the part of a mail address before its `@` can be.
const MAX_ADDRESS_BYTES: usize = 65;
/// Longer than the name of any entity, with its `;`.
const MAX_ENTITY_BYTES: usize = 34;

/// `text` as one line of Markdown that shows exactly that text.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    Inline::new(&mut out, Place::Label).plain(text);
    out
}

/// Bytes that may be markup, white space or controls; all others are copied without a second look.
pub(crate) static MAY_BE_MARKUP: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 0x80 {
        table[byte as usize] = byte == b' ' || is_special(byte);
        byte += 1;
    }
    table
};

/// Whether a byte is a control or may be markup. It has no branches, so that the compiler can test
/// many bytes at once.
const fn is_special(byte: u8) -> bool {
    let is_among_brackets = (byte.wrapping_sub(b'[') <= b'`' - b'[') & (byte != b'^');
    let is_sign = (byte == b'!') | (byte == b'&') | (byte == b'*') | (byte == b'<');
    (byte < b' ') | is_sign | is_among_brackets | (byte == b'|') | (byte == b'~') | (byte == 0x7f)
}

/// How many bytes at the start can be copied as they are: words, and single spaces between them.
#[inline]
pub(crate) fn plain_length(text: &[u8]) -> usize {
    const STEP: usize = 16;
    let is_plain = |byte: &u8| !MAY_BE_MARKUP[usize::from(*byte)];
    if !text.first().is_some_and(is_plain) {
        return 0;
    }
    let has_stop = |bytes: &[u8; STEP + 1]| {
        let stops =
            |at: usize| is_special(bytes[at + 1]) | ((bytes[at] == b' ') & (bytes[at + 1] == b' '));
        (0..STEP).fold(false, |found, at| found | stops(at))
    };
    let mut rest = text;
    while rest.first_chunk().is_some_and(|bytes| !has_stop(bytes)) {
        rest = &rest[STEP..];
    }
    // One more step, which overlaps the last, takes the end.
    if rest.len() <= STEP && text.last_chunk().is_some_and(|it| !has_stop(it) && it[STEP] != b' ') {
        return text.len();
    }
    loop {
        rest = match rest {
            [byte, after @ ..] | [b' ', byte, after @ ..] if is_plain(byte) => after,
            _ => return text.len() - rest.len(),
        };
    }
}

/// Whether the byte at `at` could open or close inline markup.
pub(crate) fn is_markup(text: &[u8], at: usize) -> bool {
    let before = at.checked_sub(1).map(|index| text[index]);
    let after = text.get(at + 1).copied();
    let both = |test: fn(u8) -> bool| before.is_some_and(test) && after.is_some_and(test);
    let stands_alone = both(|byte| byte == b' ');
    match text[at] {
        b'`' => true,
        b'*' | b'~' => !stands_alone,
        b'_' => !stands_alone && !both(|byte| byte.is_ascii_alphanumeric()),
        b'\\' => after.is_none_or(|byte| !byte.is_ascii_alphanumeric()),
        b'[' => after == Some(b'^'),
        b']' => matches!(after, Some(b'(' | b':')),
        b'<' => {
            let word = text[at + 1..].iter().take(MAX_ADDRESS_BYTES);
            let mut word = word.take_while(|byte| !b" <>".contains(byte));
            after.is_some_and(|byte| byte.is_ascii_alphabetic() || b"/!?".contains(&byte))
                || word.any(|byte| *byte == b'@')
        }
        // So that not even a plain search finds a page marker in a file's text.
        b'!' => before == Some(b'<'),
        b'&' => {
            let name = text[at + 1..].iter().take(MAX_ENTITY_BYTES);
            let mut rest = name.skip_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'#');
            after != Some(b';') && rest.next() == Some(&b';')
        }
        _ => false,
    }
}

/// Where a backslash must go so that `line` starts no block.
pub(crate) fn block_opener(line: &[u8]) -> Option<usize> {
    let ends_word = |at: usize| line.get(at).is_none_or(u8::is_ascii_whitespace);
    let run = |test: fn(&u8) -> bool| line.iter().take_while(|byte| test(byte)).count();
    let is_underline = || {
        let length = run(|byte| b"-=:| \t".contains(byte));
        line.get(length).is_none_or(|byte| b"\r\n".contains(byte))
    };
    match line.first()? {
        b'>' | b'|' => Some(0),
        b'[' => matches!(line, [_, b' ' | b'x' | b'X', b']', ..]).then_some(0),
        b'#' => ends_word(run(|byte| *byte == b'#')).then_some(0),
        b'+' | b'*' | b'_' => ends_word(1).then_some(0),
        b'-' => (ends_word(1) || is_underline()).then_some(0),
        b'=' | b':' => is_underline().then_some(0),
        b'0'..=b'9' => {
            let digits = run(u8::is_ascii_digit);
            let is_item = matches!(line.get(digits), Some(b'.' | b')')) && ends_word(digits + 1);
            is_item.then_some(digits)
        }
        _ => None,
    }
}

/// Whether the text holds control characters that are not white space.
pub(crate) fn has_controls(text: &str) -> bool {
    // Without an early exit, the loop takes many bytes in a step.
    text.bytes().fold(false, |found, byte| found | is_control(byte))
}

pub(crate) fn without_controls(text: &str) -> String {
    text.replace(|c| u8::try_from(c).is_ok_and(is_control), "")
}

fn is_control(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0e..=0x1f | 0x7f)
}

/// The length of the longest run of backticks.
pub(crate) fn longest_backticks(text: &str) -> usize {
    if memchr::memchr(b'`', text.as_bytes()).is_none() {
        return 0;
    }
    text.as_bytes().split(|byte| *byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
