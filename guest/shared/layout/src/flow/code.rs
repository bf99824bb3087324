//! Lines in a typewriter face, with their indentation.

use crate::text::{Line, Sheet};
use satchel_document::Style;

/// No line of code is indented further.
const MAX_SPACES: f32 = 120.0;
/// The share of a line of code that is in a typewriter face: a comment may be in another.
const MOSTLY_CODE: f32 = 0.85;
/// In ems: two blank lines, which code may have within it.
const MAX_GAP: f32 = 3.0;
/// In ems: baselines further apart have a blank line between them.
const BLANK_LINE: f32 = 1.8;
/// A guess, so that the text seldom has to grow.
const BYTES_PER_LINE: usize = 64;

/// How many of the lines, from the first, are one block of code.
pub(super) fn length(sheet: &Sheet, lines: &[Line]) -> usize {
    let is_code = |line: &Line| {
        let starts_as_code =
            sheet.words(line.first()).first().is_some_and(|word| word.style.has(Style::CODE));
        starts_as_code && sheet.share_in(line.spans, Style::CODE) > MOSTLY_CODE
    };
    if !lines.first().is_some_and(is_code) {
        return 0;
    }
    let goes_on = |pair: &&[Line]| {
        is_code(&pair[1]) && pair[1].rect.top - pair[0].rect.bottom < MAX_GAP * pair[0].size()
    };
    1 + lines.windows(2).take_while(goes_on).count()
}

/// The code, with as many spaces before each word as its distance from the one before makes.
pub(super) fn text(sheet: &Sheet, lines: &[Line]) -> String {
    let margin = lines.iter().map(|line| line.rect.left).fold(f32::MAX, f32::min);
    let mut code = String::with_capacity(BYTES_PER_LINE * lines.len());
    let mut above: Option<&Line> = None;
    for line in lines {
        if let Some(above) = above.replace(line) {
            let is_apart = line.baseline() - above.baseline() > BLANK_LINE * line.size();
            code.push_str(if is_apart { "\n\n" } else { "\n" });
        }
        let (mut edge, mut pitch) = (margin, None);
        for word in line.spans.iter().flat_map(|span| sheet.words(span)) {
            let text = sheet.text(word);
            let min_spaces = f32::from(u8::from(word.is_spaced && pitch.is_some()));
            let pitch = *pitch
                .get_or_insert_with(|| (word.right - word.left) / text.chars().count() as f32);
            let spaces = ((word.left - edge) / pitch + 0.5).max(min_spaces).min(MAX_SPACES);
            (0..spaces as usize).for_each(|_| code.push(' '));
            code.push_str(text);
            edge = word.right;
        }
    }
    code
}
