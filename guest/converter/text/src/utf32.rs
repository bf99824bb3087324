//! UTF-32, which the web's encodings, and so the library that decodes them, leave out.

use media::WideText;
use std::io::{self, Read};

/// Reads as UTF-8, into buffers that hold a character.
pub(crate) struct Utf32<R>(pub R, pub WideText);

impl<R: Read> Read for Utf32<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut units = Vec::new();
        self.0.by_ref().take(buffer.len() as u64 / 4 * 4).read_to_end(&mut units)?;
        let character = |unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER);
        self.1.units(&units).map(character).collect::<String>().as_bytes().read(buffer)
    }
}
