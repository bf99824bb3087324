//! Puts a line with right-to-left text from the order in which it is seen into that in which it
//! is read.

use unicode_bidi::{Level, ParagraphBidiInfo};

/// Reorders characters, each of which carries a value along.
///
/// The bidirectional algorithm only reverses runs, so run on its own output it undoes itself.
pub(super) fn to_logical<T: Copy>(seen: &[(char, T)], is_right_to_left: bool) -> Vec<(char, T)> {
    let text: String = seen.iter().map(|(c, _)| c).collect();
    let base = if is_right_to_left { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&text, Some(base)).reordered_levels_per_char(0..text.len());
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    // Some files name a bracket by its shape and others by its meaning.
    let reversed = || order.iter().filter(|at| levels[**at].is_rtl()).map(|at| seen[*at].0);
    let by_shape = reversed().find(|c| mirrored(*c) != *c).is_some_and(|c| ")]}".contains(c));
    let read = |at: &usize| match seen[*at] {
        (c, value) if by_shape && levels[*at].is_rtl() => (mirrored(c), value),
        same => same,
    };
    order.iter().map(read).collect()
}

fn mirrored(c: char) -> char {
    match c {
        '(' => ')',
        ')' => '(',
        '[' => ']',
        ']' => '[',
        '{' => '}',
        '}' => '{',
        _ => c,
    }
}
