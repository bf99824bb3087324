//! Plain letters and spaces in one type, on one baseline, each right of the one before. That is
//! nearly all text, and in it only a gap can start a word.
//!
//! The loops here call nothing and are not inlined, so that their values stay in registers.

use super::Word;
use crate::geometry::greater;
use crate::glyphs::Packed;

/// A longer line is read in several stretches. A glyph adds at most three bytes, so every offset
/// into the text fits a `u8`.
const MAX_GLYPHS: usize = 80;
/// In points: no page reaches this far, and sums of less stay finite.
const FAR: f32 = 1e9;
const SPACE: u32 = b' ' as u32;

/// By its first byte, the length of a letter or sign that is no accent: of ASCII, or of the Latin,
/// Greek or Cyrillic alphabet.
static PLAIN_BYTES: [u8; 256] = {
    let (mut lengths, mut byte) = ([0; 256], 0);
    while byte < lengths.len() {
        lengths[byte] = match byte as u8 {
            b'!'..=b']' | b'_' | b'a'..=b'}' => 1,
            0xc3..=0xc9 | 0xce..=0xd3 => 2,
            _ => 0,
        };
        byte += 1;
    }
    lengths
};

/// The length of a glyph's text, if that is one such character.
#[inline(always)]
fn plain_length(text: u32) -> Option<u8> {
    let length = PLAIN_BYTES[usize::from(text as u8)];
    (length != 0 && text >> (8 * length) == 0).then_some(length)
}

#[inline]
pub(super) fn is_plain(glyph: &Packed) -> bool {
    plain_length(u32::from_le_bytes(glyph.text.0)).is_some()
}

/// Of the last glyph, and of the word that it is in.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    pub left: f32,
    pub right: f32,
    pub word_right: f32,
}

/// What lies between two words. The last has no word after it.
#[derive(Clone, Copy, Default)]
struct Gap {
    left: f32,
    right: f32,
    /// Of the space that stands for it in the text.
    offset: u8,
    is_drawn: bool,
}

pub(super) struct Stretch {
    /// With room for a glyph's whole text at any offset.
    text: [u8; 256 + 4],
    length: u8,
    gaps: [Gap; 256],
    gap_count: u8,
    pub ends_in_space: bool,
}

impl Default for Stretch {
    fn default() -> Self {
        let gaps = [Gap::default(); _];
        Self { text: [0; _], length: 0, gaps, gap_count: 0, ends_in_space: false }
    }
}

impl Stretch {
    /// Reads on from `edges`, and tells how many glyphs it took. A gap of `space` parts words.
    #[inline(never)]
    pub fn read(&mut self, glyphs: &[Packed], space: f32, edges: &mut Edges) -> usize {
        let Edges { mut left, mut right, mut word_right } = *edges;
        let (mut length, mut gaps, mut is_drawn) = (0_u8, 0_u8, false);
        let glyphs = &glyphs[..glyphs.len().min(MAX_GLYPHS)];
        let mut rest = glyphs;
        while let [Packed { x, advance, text }, after @ ..] = rest {
            let (x, end, text) = (*x, x + advance, u32::from_le_bytes(text.0));
            // One comparison rules out what is too far, negative or NaN: as bits, the last two are
            // larger than any positive float. The other finds a step back past the last glyph's
            // middle.
            if advance.to_bits().max(x.to_bits()) >= FAR.to_bits() || x + x < left + right {
                break;
            }
            let Some(bytes) = plain_length(text) else {
                if text != SPACE {
                    break;
                }
                (rest, is_drawn) = (after, true);
                continue;
            };
            if is_drawn || x - word_right >= space {
                self.gaps[usize::from(gaps)] =
                    Gap { left: word_right, right: x, offset: length, is_drawn };
                self.text[usize::from(length)] = b' ';
                (gaps, length, word_right, is_drawn) = (gaps + 1, length + 1, end, false);
            }
            word_right = greater(word_right, end);
            self.text[usize::from(length)..][..4].copy_from_slice(&text.to_le_bytes());
            (rest, length, left, right) = (after, length + bytes, x, end);
        }
        self.gaps[usize::from(gaps)] = Gap { left: word_right, offset: length, ..Gap::default() };
        *edges = Edges { left, right, word_right };
        (self.length, self.gap_count, self.ends_in_space) = (length, gaps, is_drawn);
        glyphs.len() - rest.len()
    }

    /// Its words, with a space between them.
    pub fn text(&self) -> &str {
        str::from_utf8(&self.text[..self.length.into()]).unwrap_or_default()
    }

    /// Ends the last of `words`, and adds one `like` this after each gap. Their text is at `start`.
    #[inline(never)]
    pub fn add_words(&self, words: &mut Vec<Word>, like: &Word, start: u32) {
        let (gaps, end) =
            (&self.gaps[..=self.gap_count.into()], |at: &Gap| start + u32::from(at.offset));
        if let Some(open) = words.last_mut() {
            (open.right, open.text.1) = (gaps[0].left, end(&gaps[0]));
        }
        words.extend(gaps.iter().zip(&gaps[1..]).map(|(before, after)| Word {
            left: before.right,
            right: after.left,
            is_spaced: before.is_drawn,
            text: (end(before) + 1, end(after)),
            ..*like
        }));
    }
}
