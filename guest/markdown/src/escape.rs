//! Escaping. Only what Markdown would read as markup gets a backslash: a model pays for each.

use crate::inline::{Inline, Place};
use std::fmt::Write;

/// The longest that the part of a mail address before its `@` can be.
const MAX_ADDRESS_BYTES: usize = 65;

/// `text` as one line of Markdown that shows exactly that text.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    Inline::new(&mut out, Place::Label).plain(text);
    out
}

/// A path or URL as it stands between the parentheses of a link.
pub fn link_target(target: &str) -> String {
    let mut out = String::with_capacity(target.len());
    for c in target.chars() {
        if c.is_ascii_control() || " ()<>|\\`\"[]".contains(c) {
            let _ = write!(out, "%{:02X}", c as u32);
        } else {
            out.push(c);
        }
    }
    out
}

/// `512B`, `1.5KB` or `2.0MB`.
pub fn size_label(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1024 => return format!("{bytes}B"),
        1024..0x10_0000 => (1 << 10, "KB"),
        _ => (1 << 20, "MB"),
    };
    let tenths = (u128::from(bytes) * 10 + unit / 2) / unit;
    format!("{}.{}{name}", tenths / 10, tenths % 10)
}

/// Whether a link would run code, or carry a payload into the text.
pub(crate) fn is_unsafe_target(target: &str) -> bool {
    let scheme: String = target.chars().filter(|c| *c > ' ').take(11).collect();
    let scheme = scheme.to_ascii_lowercase();
    ["javascript:", "vbscript:", "data:"].iter().any(|name| scheme.starts_with(name))
}

/// Bytes that may be markup or white space; all others are copied without a second look.
pub(crate) static NEEDS_A_LOOK: [bool; 256] = {
    let mut table = [false; 256];
    let special = b"\\`*_[]<!&|~";
    let mut index = 0;
    while index <= b' ' as usize {
        table[index] = true;
        if index < special.len() {
            table[special[index] as usize] = true;
        }
        index += 1;
    }
    table
};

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
            let name = text[at + 1..].iter().take(34);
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
    text.as_bytes().split(|byte| *byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
