//! The encoding of ZIP names that are not UTF-8. The format says CP437, but Windows writes the
//! code page of its language and leaves no sign of it.

use encoding_rs::{EUC_JP, Encoding, GBK, IBM866, WINDOWS_1251};
use satchel_text::charset;

const SAMPLE_NAMES: usize = 500;

/// The encoding of an archive's names, or `None` for CP437. The detector does not know that one,
/// and takes it for some other Latin code page. Windows has no EUC-JP, whose bytes are GBK's.
pub(crate) fn encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let legacy: Vec<&[u8]> =
        names.filter(|name| str::from_utf8(name).is_err()).take(SAMPLE_NAMES).collect();
    let guessed = (!legacy.is_empty()).then(|| charset::guess(&legacy.join(&b'\n')));
    let guessed = guessed.map(|it| if it == EUC_JP { GBK } else { it });
    guessed.filter(|it| !it.is_single_byte() || [IBM866, WINDOWS_1251].contains(it))
}
