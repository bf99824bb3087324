//! Paragraphs that serve as headings by being bold, where the author used no style for them.

use satchel_document::{Marker, Role, Run, Style, Text};

const MAX_CHARS: usize = 100;
/// A bold line above a shorter text than this is more likely a signature or an address.
const MIN_BODY_CHARS: usize = 30;
const SENTENCE_ENDS: [char; 6] = ['.', ',', ';', ':', '!', '。'];
/// A caption is bold too.
const CAPTIONS: [&str; 6] = ["Table ", "Figure ", "Fig. ", "Tabelle ", "Tableau ", "Abbildung "];
/// In UTF-8. A text's length in bytes rules most paragraphs out before characters are counted.
const MAX_CHAR_BYTES: usize = 4;

/// Whether a paragraph looks like a heading. It becomes one if [`heads`] accepts what follows it.
pub fn is_candidate(role: &Role, text: &Text) -> bool {
    let words = text.as_str().trim();
    let is_listed =
        matches!(role, Role::Item { depth: 0, marker: Marker::Number(_) | Marker::Label(_) });
    (*role == Role::Body || is_listed)
        && words.len() <= MAX_CHAR_BYTES * MAX_CHARS
        && text.is_all(Style::BOLD)
        && !text.is_all(Style::DELETED | Style::HIDDEN)
        && text.runs().all(|(_, run)| !matches!(run, Run::Image(_) | Run::Math))
        && words.chars().count() <= MAX_CHARS
        && words.contains(char::is_alphabetic)
        && words.lines().count() <= 2
        && !CAPTIONS.iter().any(|caption| words.starts_with(caption))
        // A sentence is stressed, not a title, unless it is numbered as sections are.
        && (!words.ends_with(SENTENCE_ENDS) || (words.ends_with('.') && (is_listed || is_numbered(words))))
}

fn is_numbered(words: &str) -> bool {
    words
        .split_whitespace()
        .take(2)
        .any(|word| word.starts_with(|it: char| it.is_ascii_digit()) && word.contains('.'))
}

/// Whether a candidate of this role is the heading of the paragraph after it.
pub fn heads(own: &Role, role: &Role, text: &Text) -> bool {
    let words = text.as_str().trim();
    let is_prose = !text.is_all(Style::BOLD) || words.ends_with(SENTENCE_ENDS);
    match role {
        // The next item of its own list.
        Role::Item { depth: 0, .. } if *own != Role::Body => false,
        Role::Item { .. } => is_prose,
        Role::Body | Role::Quote => is_prose && words.chars().nth(MIN_BODY_CHARS).is_some(),
        _ => false,
    }
}

/// The candidate as a heading.
pub fn promoted(role: Role, text: &Text, level: u8) -> (Role, Text) {
    let marker = if let Role::Item { marker, .. } = role { Some(marker) } else { None };
    let text = text.restyled(|_, style| Some(style.with(Style::BOLD | Style::ITALIC, false)));
    (Role::heading(level).listed(0, marker), text)
}
