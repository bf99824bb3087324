//! The codes with which a program colours a terminal and moves its cursor.

const INTRODUCER: &str = "\x1b[";

/// Removes each whole code. One that is cut off stays, so that the next piece can complete it.
pub fn strip_terminal_codes(text: &mut String) {
    if !text.contains('\x1b') {
        return;
    }
    let mut parts = text.split(INTRODUCER);
    let mut kept = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let after_numbers = part.trim_start_matches(|c| matches!(c, '0'..='9' | ';' | '?'));
        match after_numbers.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
            Some(rest) => kept.push_str(rest),
            None => kept.extend([INTRODUCER, part]),
        }
    }
    *text = kept;
}
