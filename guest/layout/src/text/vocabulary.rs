//! The words that a document has used, which tell a word that a line's end has broken from one
//! that has a hyphen of its own.

use super::Sheet;

/// 128 KiB: the words of a long book fill a few hundredths of it.
const BITS: usize = 1 << 20;

/// A set of words that now and then claims one too many.
pub(crate) struct Vocabulary {
    bits: Vec<u64>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { bits: vec![0; BITS / 64] }
    }
}

impl Vocabulary {
    pub fn learn(&mut self, sheet: &Sheet) {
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

    /// Whether the hyphen between the end of one line and the start of the next is part of the word.
    pub fn keeps_hyphen(&self, before: &str, after: &str) -> bool {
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
            || (is_word(head) && is_word(tail))
    }

    fn has(&self, parts: &[&str]) -> bool {
        let bit = bit(parts);
        self.bits[bit / 64] & (1 << (bit % 64)) != 0
    }
}

/// FNV-1a, blind to ASCII case.
fn bit(parts: &[&str]) -> usize {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193);
    let hash = parts.iter().fold(0x811c_9dc5, |hash, part| part.bytes().fold(hash, mix));
    (hash ^ (hash >> 20)) as usize % BITS
}
