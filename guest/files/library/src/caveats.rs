//! What a file's reader should know about it, as sentences.

use satchel_io::Warning;

/// Starts the first line of a stored text that has caveats, since nothing else is kept of it.
pub(crate) const CAVEATS_LEAD: &str = "[About this conversion:";
/// A message may quote a file, and a line about it must stay short.
const MAX_SENTENCE_BYTES: usize = 300;

/// After a line break; nothing if there are no caveats.
pub fn caveat_line(caveats: &str) -> String {
    if caveats.is_empty() { String::new() } else { format!("\n[{}]", caveats.trim_start()) }
}

/// Each after a space.
pub(crate) fn sentences(flags: &[&str], warnings: &[Warning]) -> String {
    let all = satchel_uploads::caveats(flags, warnings);
    all.iter().map(|sentence| format!(" {}.", clause(sentence))).collect()
}

/// A message as a part of one line, from which it cannot break out.
pub fn clause(message: &str) -> String {
    let message = &message[..message.floor_char_boundary(MAX_SENTENCE_BYTES)];
    let is_unfit = |c: char| c.is_control() || matches!(c, '[' | ']' | '"' | '\\');
    message.replace(is_unfit, " ").trim().trim_end_matches('.').into()
}
