//! Tells text in UTF-16 and UTF-32.

use crate::text::is_control;

/// An encoding of Unicode in units wider than a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WideText {
    /// 2 for UTF-16, 4 for UTF-32.
    pub unit_bytes: usize,
    /// Whether a unit's most significant byte comes first.
    pub big_endian: bool,
}

impl WideText {
    /// The whole code units in `bytes`.
    pub fn units(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        let add = |sum: u32, byte: &u8| sum << 8 | u32::from(*byte);
        bytes.chunks_exact(self.unit_bytes).map(move |unit| match self.big_endian {
            true => unit.iter().fold(0, add),
            false => unit.iter().rev().fold(0, add),
        })
    }
}

/// Whether text that starts with `head` is UTF-16 or UTF-32: by its byte order mark, or else
/// because its zero bytes are the upper halves of ASCII characters.
pub fn wide_text(head: &[u8]) -> Option<WideText> {
    let forms = [(4, false), (4, true), (2, false), (2, true)]
        .map(|(unit_bytes, big_endian)| WideText { unit_bytes, big_endian });
    let is_marked = |form: &WideText| form.units(head).next() == Some(0xfeff);
    let zeros = head.iter().filter(|byte| **byte == 0).count();
    let explains_zeros = |form: &WideText| {
        let is_ascii = |unit: &u32| u8::try_from(*unit).is_ok_and(|byte| !is_control(byte));
        let explained = form.units(head).filter(is_ascii).count() * (form.unit_bytes - 1);
        // Those halves must be a fiftieth of all bytes, and two thirds of the zeros.
        explained >= 2 && explained * 50 >= head.len() && explained * 3 >= zeros * 2
    };
    // Read in the wrong order, ASCII text lines up too, but for its first or last character.
    let ascii_units = |form: &WideText| form.units(head).filter(|unit| *unit < 0x80).count();
    let best = |pair: &[WideText]| pair.iter().copied().rev().max_by_key(ascii_units);
    let unmarked = || forms.chunks(2).filter_map(best).find(explains_zeros);
    forms.into_iter().find(is_marked).or_else(|| (zeros > 0).then(unmarked).flatten())
}
