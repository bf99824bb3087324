//! The words that a document has used, which tell a word that a line's end has broken from one
//! that has a hyphen of its own.

use super::{Sheet, script};
use satchel_document::Text;

/// 128 KiB: the words of a long book fill a tenth of it.
const CELLS: usize = 1 << 14;

/// Words that take a hyphen before another word, and seldom start one.
const MODIFIERS: [&str; 12] = [
    "high", "low", "self", "well", "non", "long", "short", "real", "cross", "half", "large",
    "small",
];
/// In ems: a step back by more is the end of a line of running text.
const MIN_LINE_WIDTH: f32 = 15.0;
/// No more is looked at on either side of a hyphen.
const MAX_WORD_CHARS: usize = 64;
/// How far back the start of a URL is looked for.
const MAX_ADDRESS_BYTES: usize = 200;
/// Fewer lines do not show whether a document is hyphenated, and it is taken to be.
const MIN_LINES: u64 = 50;
/// In a hyphenated document, more than one line in so many ends in a hyphen.
const LINES_PER_HYPHEN: u64 = 40;

/// A Bloom filter of words: it forgets none, and now and then claims one that it has not seen.
pub(crate) struct Vocabulary {
    /// A word sets three bits of one cell.
    cells: Box<[u64; CELLS]>,
    /// How many lines there have been, and how many of them ended in a hyphen.
    lines: u64,
    hyphens: u64,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { cells: Box::new([0; CELLS]), lines: 0, hyphens: 0 }
    }
}

impl Vocabulary {
    #[inline(never)]
    pub fn learn(&mut self, sheet: &Sheet) {
        let (mut line_end, mut is_second_half) = (f32::MIN, false);
        for word in &sheet.drawn {
            if word.left < line_end {
                self.lines += 1;
                self.hyphens += u64::from(is_second_half);
            }
            let text = &sheet.text.as_bytes()[word.text.0 as usize..];
            let is_first_half = text[..word.text_bytes()].last() == Some(&b'-');
            if !is_first_half && !is_second_half {
                let (cell, bits) = filter_bits_without_signs(text, word.text_bytes());
                self.cells[cell] |= bits;
            }
            (line_end, is_second_half) = (word.right - MIN_LINE_WIDTH * word.size, is_first_half);
        }
    }

    /// Readies `text` for the line that starts with `after`: drops a hyphen that only broke a
    /// word, and tells whether a space is due.
    pub fn close_line(&self, text: &mut Text, after: &str) -> bool {
        let before = text.as_str();
        let mut ending = before.chars().rev();
        let Some(last) = ending.next() else { return false };
        let is_attached = ending.next().is_some_and(|c| c != ' ');
        match last {
            '-' if ["and", "or", "und", "oder"].contains(&after) => true,
            '-' if is_attached => {
                let head = before.len() - 1;
                if !self.keeps_hyphen(&before[..head], after) {
                    text.truncate(head);
                }
                false
            }
            '–' | '—' | '@' => !is_attached,
            '/' | '.' | '_' => !continues_address(before, after),
            _ => !(script::is_unspaced(last) && after.starts_with(script::is_unspaced)),
        }
    }

    /// Whether the hyphen between the end of one line and the start of the next is part of the
    /// word.
    ///
    /// It is not if the document has used the word without it. It is if the case changes there, if
    /// the document has used the word with it, or if the halves look like words of their own.
    fn keeps_hyphen(&self, before: &str, after: &str) -> bool {
        let is_in_word = |c: &char| c.is_alphanumeric() || *c == '-';
        let length = |chars: &mut dyn Iterator<Item = char>| {
            chars.take(MAX_WORD_CHARS).take_while(is_in_word).map(char::len_utf8).sum::<usize>()
        };
        let head = &before[before.len() - length(&mut before.chars().rev())..];
        let tail = &after[..length(&mut after.chars())];
        if !head.ends_with(char::is_alphabetic) || !tail.starts_with(char::is_alphabetic) {
            return true;
        }
        if self.has(&[head, tail]) {
            return false;
        }
        let is_word = |part: &str| part.len() > 2 && self.has(&[part]);
        tail.starts_with(char::is_uppercase) != head.ends_with(char::is_uppercase)
            || self.has(&[head, "-", tail])
            || ((head.contains('-') || tail.contains('-'))
                && head.rsplit('-').next().is_some_and(is_word))
            || (is_word(tail) && (is_word(head) || (tail.len() > 3 && !self.is_hyphenated())))
            || (tail.len() > 3 && MODIFIERS.contains(&head))
            || head.chars().count() == 1
    }

    /// Whether so many lines end in a hyphen that a program must be breaking words.
    fn is_hyphenated(&self) -> bool {
        self.lines < MIN_LINES || LINES_PER_HYPHEN * self.hyphens > self.lines
    }

    fn has(&self, parts: &[&str]) -> bool {
        let word = parts.concat();
        let (cell, bits) = filter_bits(word.as_bytes(), word.len());
        self.cells[cell] & bits == bits
    }
}

/// Whether `after` is the rest of a URL that `before` ends with.
fn continues_address(before: &str, after: &str) -> bool {
    let tail =
        &before[before.floor_char_boundary(before.len().saturating_sub(MAX_ADDRESS_BYTES))..];
    let is_path = after.trim_end_matches(['.', ',']).contains(['/', '.', '_', '=']);
    let word = &tail.as_bytes()[tail.bytes().rposition(|it| it == b' ').map_or(0, |at| at + 1)..];
    (word.array_windows().any(|three| three == b"://") || word.starts_with(b"www."))
        && (is_path || (after.starts_with(char::is_lowercase) && !before.ends_with('/')))
}

/// As [`filter_bits`], for a word that may have punctuation around it.
#[inline(always)]
fn filter_bits_without_signs(mut text: &[u8], mut length: usize) -> (usize, u64) {
    static IS_SIGN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_punctuation();
            byte += 1;
        }
        table
    };
    while length > 0 && IS_SIGN[usize::from(text[length - 1])] {
        length -= 1;
    }
    while length > 0 && IS_SIGN[usize::from(text[0])] {
        (text, length) = (&text[1..], length - 1);
    }
    filter_bits(text, length)
}

/// The cell of the word in the first `length` bytes of `text`, and its three bits there. The hash
/// takes only the length and the first and last eight bytes, ignoring ASCII case, because a loop
/// over all bytes would end in a mispredicted branch.
#[inline(always)]
fn filter_bits(text: &[u8], length: usize) -> (usize, u64) {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let eight = |bytes: &[u8]| match bytes.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => bytes.iter().rfold(0, |all, byte| all << 8 | u64::from(*byte)),
    };
    let taken = length.clamp(1, 8);
    // Shifting drops what follows a short word.
    let letters = |bytes| (eight(bytes) | u64::from_le_bytes([0x20; 8])) << (64 - 8 * taken);
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(ODD);
    let tail = letters(&text[length.saturating_sub(8)..]);
    let hash = mix(mix(letters(text) ^ length as u64) ^ tail) >> 32;
    let bit = |shift: u32| 1 << (hash >> shift & 63);
    ((hash >> 18) as usize, bit(0) | bit(6) | bit(12))
}
