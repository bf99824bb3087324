//! The words that a document has used, which tell a word that a line's end has broken from one
//! that has a hyphen of its own.

use super::{Sheet, Word, script};
use satchel_document::Text;

/// 128 KiB: the words of a long book fill a few hundredths of it.
const BITS: usize = 1 << 20;

/// Words that take a hyphen before another word, and seldom start one.
const MODIFIERS: [&str; 12] = [
    "high", "low", "self", "well", "non", "long", "short", "real", "cross", "half", "large",
    "small",
];
/// In ems: a step back by more is the end of a line of running text.
const MIN_LINE_WIDTH: f32 = 15.0;

/// A set of words that now and then claims one too many.
pub(crate) struct Vocabulary {
    bits: Vec<u64>,
    /// How many lines there have been, and how many of them ended in a hyphen.
    lines: u64,
    hyphens: u64,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { bits: vec![0; BITS / 64], lines: 0, hyphens: 0 }
    }
}

impl Vocabulary {
    pub fn learn(&mut self, sheet: &Sheet) {
        let wraps = |pair: &&[Word]| pair[0].right - pair[1].left > MIN_LINE_WIDTH * pair[0].size;
        for pair in sheet.drawn.windows(2).filter(wraps) {
            self.lines += 1;
            self.hyphens += u64::from(sheet.text(&pair[0]).ends_with('-'));
        }
        let mut is_second_half = false;
        for word in &sheet.drawn {
            let text = sheet.text(word);
            let is_first_half = text.ends_with('-');
            if !std::mem::replace(&mut is_second_half, is_first_half) && !is_first_half {
                let bit = bit(&[text.trim_matches(|c: char| c.is_ascii_punctuation())]);
                self.bits[bit / 64] |= 1 << (bit % 64);
            }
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

    /// Whether the hyphen between the end of one line and the start of the next is part of the word.
    fn keeps_hyphen(&self, before: &str, after: &str) -> bool {
        let is_in_word = |c: &char| c.is_alphanumeric() || *c == '-';
        let length = |chars: &mut dyn Iterator<Item = char>| {
            chars.take(64).take_while(is_in_word).map(char::len_utf8).sum::<usize>()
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
            || (is_word(tail) && (is_word(head) || (tail.len() > 3 && !self.breaks_words())))
            || (tail.len() > 3 && MODIFIERS.contains(&head))
            || head.chars().count() == 1
    }

    /// Whether so many lines end in a hyphen that a program must be breaking words.
    fn breaks_words(&self) -> bool {
        self.lines < 50 || 40 * self.hyphens > self.lines
    }

    fn has(&self, parts: &[&str]) -> bool {
        let bit = bit(parts);
        self.bits[bit / 64] & (1 << (bit % 64)) != 0
    }
}

/// Whether `after` is the rest of a URL that `before` ends with.
fn continues_address(before: &str, after: &str) -> bool {
    let tail = &before[before.floor_char_boundary(before.len().saturating_sub(200))..];
    let is_path = after.trim_end_matches(['.', ',']).contains(['/', '.', '_', '=']);
    tail.rsplit(' ').next().is_some_and(|word| word.contains("://") || word.starts_with("www."))
        && (is_path || (after.starts_with(char::is_lowercase) && !before.ends_with('/')))
}

/// FNV-1a, blind to ASCII case.
fn bit(parts: &[&str]) -> usize {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193);
    let hash = parts.iter().fold(0x811c_9dc5, |hash, part| part.bytes().fold(hash, mix));
    (hash ^ (hash >> 20)) as usize % BITS
}
