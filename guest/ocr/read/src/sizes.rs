//! Settles the measured sizes and weights of a page's lines into a few, as a typesetter has them.

use crate::geometry::median;
use crate::words::Text;

/// Lines of one size measure within this factor of it.
const SPREAD: f32 = 1.16;
/// The same for lines of fewer than `MIN_LETTERS`, which are measured less exactly.
const SHORT_SPREAD: f32 = 1.5;
const MIN_LETTERS: usize = 5;
/// A line is bold if its strokes are so much wider than the body's, for its size.
const BOLD: f32 = 1.3;

/// Takes the size that most letters have, gives it to all lines that are near it, and goes on with
/// the rest. Returns the first, which is the body's.
pub fn settle(lines: &mut [Text]) -> f32 {
    let is_near = |a: f32, b: f32, spread: f32| a.max(b) <= a.min(b) * spread;
    let mut open: Vec<_> = lines.iter_mut().map(|it| (letter_count(it), it)).collect();
    let mut body = None;
    while let Some(middle) =
        median(open.iter().map(|(letter_count, it)| (it.em, *letter_count as f32)))
    {
        let near = open.iter().filter(|(_, it)| is_near(it.em, middle, SPREAD));
        let size =
            median(near.map(|(letter_count, it)| (it.em, *letter_count as f32))).unwrap_or(middle);
        body.get_or_insert(size);
        let before = open.len();
        open.retain_mut(|(letter_count, text)| {
            let spread = if *letter_count < MIN_LETTERS { SHORT_SPREAD } else { SPREAD };
            let is_settled = *letter_count == 0 || is_near(text.em, size, spread);
            text.em = if is_settled { size } else { text.em };
            !is_settled
        });
        if open.len() == before {
            break;
        }
    }
    body.unwrap_or(1.0).max(1.0)
}

/// The weight from which on a line is bold.
pub fn bold_weight(lines: &[Text]) -> f32 {
    BOLD * median(lines.iter().map(|it| (weight(it), letter_count(it) as f32))).unwrap_or(f32::MAX)
}

pub fn is_bold(text: &Text, bold_weight: f32) -> bool {
    letter_count(text) >= MIN_LETTERS && weight(text) > bold_weight
}

fn weight(text: &Text) -> f32 {
    text.stroke / text.em
}

fn letter_count(text: &Text) -> usize {
    text.letters().filter(|it| it.is_alphanumeric()).count()
}
