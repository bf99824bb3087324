//! The encoding of ZIP names that are not UTF-8. The format says CP437, but Windows writes the
//! code page of its language and leaves no sign of it.

use encoding_rs::{Encoding, GBK, IBM866, SHIFT_JIS, WINDOWS_1251};
use satchel_text::charset;

const SAMPLE_NAMES: usize = 500;

/// The encoding of an archive's names, or `None` for CP437.
pub(crate) fn encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let legacy: Vec<&[u8]> =
        names.filter(|name| str::from_utf8(name).is_err()).take(SAMPLE_NAMES).collect();
    if legacy.iter().all(|name| reads_as_cp437(name)) {
        return None;
    }
    let sample = legacy.join(&b'\n');
    let guessed = charset::guess(&sample);
    if !guessed.is_single_byte() || [IBM866, WINDOWS_1251].contains(&guessed) {
        return Some(guessed);
    }
    // A name of two or three characters is too little for the detector.
    let fits = |encoding: &&'static Encoding| {
        let (text, has_errors) = encoding.decode_without_bom_handling(&sample);
        !has_errors
            && !text.contains(|c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{ff61}'..='\u{ff9f}'))
    };
    let has_pairs = sample.windows(2).any(|pair| !pair[0].is_ascii() && !pair[1].is_ascii());
    [SHIFT_JIS, GBK].into_iter().filter(|_| has_pairs).find(fits)
}

/// Whether the bytes beyond ASCII are CP437's accented letters, in words of mostly plain ones.
fn reads_as_cp437(name: &[u8]) -> bool {
    name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).all(|word| {
        let accents = word.iter().filter(|byte| matches!(byte, 0x80..=0xa7 | 0xe1)).count();
        let letters = word.iter().filter(|byte| byte.is_ascii()).count();
        accents + letters == word.len() && (accents < letters || word.len() <= 1)
    })
}
