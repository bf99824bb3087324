//! Base64 that arrives in pieces. The library decodes; this only mends what it would refuse.

use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};

static UNPADDED: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

/// As MIME asks, it passes over what is not in the alphabet, and takes padding anywhere: some
/// programs encode line by line, and mailing lists add a footer.
#[derive(Default)]
pub struct Base64Decoder {
    /// Less than a group.
    held: Vec<u8>,
    /// After a padded group, how many more `=` belong to it.
    padding_left: Option<usize>,
    is_irregular: bool,
}

impl Base64Decoder {
    pub fn decode(&mut self, text: &[u8], out: &mut Vec<u8>) {
        for line in text.split(|byte| *byte == b'\n') {
            self.held.extend_from_slice(line.trim_ascii());
        }
        // Most text is whole groups and nothing else, and needs no sifting.
        if self.padding_left.is_some() || !self.decode_held(self.held.len() / 4 * 4, out) {
            self.sift(out);
        }
    }

    /// Decodes the last group. False if that is one letter, which makes no byte.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> bool {
        self.sift(out);
        self.is_irregular |= self.padding_left.is_some_and(|left| left > 0);
        self.decode_held(self.held.len(), out)
    }

    /// Whether a browser would have refused the text so far.
    pub fn is_irregular(&self) -> bool {
        self.is_irregular
    }

    fn sift(&mut self, out: &mut Vec<u8>) {
        for byte in std::mem::take(&mut self.held) {
            match (byte, self.held.len() % 4, self.padding_left) {
                (b'=', letters @ 2.., _) => {
                    self.decode_held(self.held.len(), out);
                    self.padding_left = Some(3 - letters);
                }
                (b'=', _, Some(left @ 1..)) => self.padding_left = Some(left - 1),
                _ if byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/') => {
                    self.is_irregular |= self.padding_left.take().is_some();
                    self.held.push(byte);
                }
                _ => self.is_irregular |= !byte.is_ascii_whitespace(),
            }
        }
        self.decode_held(self.held.len() / 4 * 4, out);
    }

    /// Changes nothing if the first `count` are not all letters.
    fn decode_held(&mut self, count: usize, out: &mut Vec<u8>) -> bool {
        let length = out.len();
        let is_sound = UNPADDED.decode_vec(&self.held[..count], out).is_ok();
        if is_sound {
            self.held.drain(..count);
        } else {
            out.truncate(length);
        }
        is_sound
    }
}
