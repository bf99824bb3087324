//! Where emphasis marks can stand. Markdown takes a mark between a letter and punctuation, or
//! right beside another mark, for a plain asterisk.

use satchel_document::Style;
use std::ops::Range;

pub(crate) const MARKS: [(Style, &str); 3] =
    [(Style::STRIKE, "~~"), (Style::BOLD, "**"), (Style::ITALIC, "*")];

/// The part of `run` that marks can enclose between these neighbours, and the style that they can
/// show. Punctuation moves outside where it must; `None` if nothing can be marked.
pub(crate) fn place(
    run: &str,
    style: Style,
    before: Option<char>,
    after: Option<char>,
) -> Option<(Range<usize>, Style)> {
    let touches =
        |it: Option<char>| it.is_some_and(|c| !c.is_whitespace() && !c.is_ascii_punctuation());
    let (left, right) = (touches(before), touches(after));
    let is_marked = MARKS.iter().any(|(mark, _)| style.has(*mark));
    if !is_marked
        || matches!(before, Some('*' | '~'))
        || (style.has(Style::CODE) && (left || right))
    {
        return None;
    }
    let is_sign = |c: char| !c.is_alphanumeric();
    let start = if left { run.len() - run.trim_start_matches(is_sign).len() } else { 0 };
    let end = if right { run.trim_end_matches(is_sign).len() } else { run.len() };
    // To the outer of two marks, the inner one is punctuation.
    let is_crowded = style.has(Style::STRIKE) && (left || right);
    (start < end).then_some((start..end, if is_crowded { Style::STRIKE } else { style }))
}
