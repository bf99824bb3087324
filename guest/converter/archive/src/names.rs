//! The encoding of ZIP names that are not UTF-8. The format says CP437, but Windows writes the
//! code page of its language and leaves no sign of it.

use encoding_rs::{EUC_JP, Encoding, GBK, IBM866, WINDOWS_1251};
use satchel_text::charset;

const SAMPLE_NAMES: usize = 500;

/// The encoding of an archive's names, or `None` for CP437.
///
/// The detector does not know CP437 and takes it for another Latin code page, so of its single-byte
/// guesses only the Cyrillic ones are believed. A guess of EUC-JP is read as GBK, which uses the
/// same bytes, since Windows never writes EUC-JP.
pub(crate) fn encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let legacy: Vec<&[u8]> =
        names.filter(|name| str::from_utf8(name).is_err()).take(SAMPLE_NAMES).collect();
    let guessed = (!legacy.is_empty()).then(|| charset::guess(&legacy.join(&b'\n')));
    let guessed = guessed.map(|it| if it == EUC_JP { GBK } else { it });
    guessed.filter(|it| !it.is_single_byte() || [IBM866, WINDOWS_1251].contains(it))
}
