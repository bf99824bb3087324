//! What a file's reader should know about it, as sentences.

use satchel_io::Warning;

/// A stored text has no record in the journal, so its caveats are its first line, which starts so.
pub(crate) const CAVEATS_LEAD: &str = "[About this conversion:";
/// A message may quote a file, and a line about it must stay short.
const MAX_SENTENCE_BYTES: usize = 300;

/// The caveats in brackets, on a new line; nothing if there are none.
pub fn caveat_line(caveats: &str) -> String {
    if caveats.is_empty() { String::new() } else { format!("\n[{}]", caveats.trim_start()) }
}

/// What these flags and warnings mean, as [`joined`] sentences.
pub(crate) fn sentences(flags: &[&str], warnings: &[Warning]) -> String {
    joined(&satchel_uploads::caveats(flags, warnings))
}

/// One line, with a space before each sentence, so that it can follow any other.
pub(crate) fn joined(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!(" {}.", clause(sentence))).collect()
}

/// A message as a part of one line, from which it cannot break out.
pub fn clause(message: &str) -> String {
    let message = &message[..message.floor_char_boundary(MAX_SENTENCE_BYTES)];
    let is_unfit = |c: char| c.is_control() || matches!(c, '[' | ']' | '"' | '\\');
    message.replace(is_unfit, " ").trim().trim_end_matches('.').into()
}
