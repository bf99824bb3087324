//! What layout needs to know about characters.

use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

/// The ring that TeX draws around a letter to make a sign of it.
const CIRCLE: char = '\u{20dd}';
/// Only so many characters are looked at to tell a figure.
const MAX_FIGURE_CHARS: usize = 64;

/// Whether a character belongs to a script that puts no spaces between words or lines.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

pub(crate) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

pub(crate) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !c.is_numeric()
}

pub(crate) fn is_mostly_right_to_left(text: &str) -> bool {
    crate::statistics::share(text.chars().filter(|c| c.is_alphabetic()), is_right_to_left) > 0.5
}

/// Whether a character is a letter of a script that has no capitals.
pub(crate) fn is_caseless(c: char) -> bool {
    c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
}

pub(crate) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '\u{20a0}'..='\u{20bf}')
}

/// Whether there are digits, and too few letters for a word.
pub(crate) fn is_figure(text: impl Iterator<Item = char>) -> bool {
    let (mut digits, mut letters, mut capitals) = (0, 0, 0);
    for c in text.take(MAX_FIGURE_CHARS) {
        digits += usize::from(c.is_numeric());
        letters += usize::from(c.is_alphabetic());
        capitals += usize::from(c.is_ascii_uppercase());
        // A unit has up to two letters, and a currency three capitals.
        if (letters > 2 && (letters, capitals) != (3, 3)) || (letters > 0 && digits == 0) {
            return false;
        }
    }
    digits > 0
}

/// Whether a character marks a list item wherever it starts a line. Symbol fonts put theirs in
/// the private use area.
pub(crate) fn is_bullet(c: char) -> bool {
    matches!(c, '•' | '‣' | '⁃' | '∙' | '·' | '■'..='◯' | '♦' | '❖' | '❑' | '❒' | '➔'..='➾'
        | '⚫' | '\u{f020}'..='\u{f0ff}')
}

pub(crate) fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches([')', '"', '”', '’', '」']);
    text.ends_with(['.', '!', '?', ':', '。', '！', '？', '؟'])
}

/// The combining form of an accent that is drawn as a glyph of its own.
pub(super) fn combining_form(c: char) -> Option<char> {
    Some(match c {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' | '^' => '\u{302}',
        '˜' | '~' => '\u{303}',
        '¯' | 'ˉ' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        '○' | '◯' | CIRCLE => CIRCLE,
        '\u{300}'..='\u{36f}' | '\u{590}'..='\u{6ff}' if is_combining_mark(c) => c,
        _ => return None,
    })
}

/// Puts a combining mark on the last character of `out`.
pub(super) fn add_mark(out: &mut String, mark: char) {
    let Some(base) = out.pop() else { return };
    match compose(if base == 'ı' { 'i' } else { base }, mark) {
        Some(composed) => out.push(composed),
        None if (base, mark) == ('c', CIRCLE) => out.push('©'),
        None if (base, mark) == ('R', CIRCLE) => out.push('®'),
        // Right-to-left text is reversed later.
        None if is_right_to_left(mark) => out.extend([mark, base]),
        None => out.extend([base, mark]),
    }
}

/// Appends a glyph's text with ligatures and presentation forms spelled out, and tells whether
/// it is right-to-left. Such text is appended backwards, as the glyphs around it are.
pub(super) fn push_glyph_text(out: &mut String, text: &str) -> bool {
    let start = out.len();
    for c in text.chars() {
        match c {
            '\u{2f00}'..='\u{2fdf}'
            | '\u{fb00}'..='\u{fdff}'
            | '\u{fe10}'..='\u{fe19}'
            | '\u{fe30}'..='\u{fe48}'
            | '\u{fe70}'..='\u{fefc}' => decompose_compatible(c, |part| {
                match out[start..].chars().next_back().and_then(|base| compose(base, part)) {
                    Some(_) => add_mark(out, part),
                    None => out.push(part),
                }
            }),
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => {}
            '\u{ad}' | '\u{2010}' | '\u{2011}' => out.push('-'),
            _ if c.is_whitespace() => out.push(' '),
            _ if c.is_control() => {}
            _ => out.push(c),
        }
    }
    let is_reversed = out[start..].chars().any(is_right_to_left);
    if is_reversed && out[start..].chars().nth(1).is_some() {
        let forwards = out.split_off(start);
        out.extend(forwards.chars().rev());
    }
    is_reversed
}
