//! Which of the lines that were read can be believed.

use crate::geometry::median;
use crate::words::{Text, UNREAD};

/// Print that the models know scores over 0.95, and nonsense under 0.75.
const SURE: f32 = 0.8;
/// Among lines that are sure, a lone figure or letter may score less: it has no context.
const FAIRLY_SURE: f32 = 0.6;
/// A line with a larger share of unread letters is in another script.
const MAX_UNREAD: f32 = 0.2;
/// So is a page with a larger share of doubtful text. Its other lines only look like Latin ones.
const MAX_DOUBTFUL: f32 = 0.6;
/// A line that cannot be read is still text, and no logo, rule or part of a photo, if it passes
/// three tests. The detector is at least this sure of it.
const MIN_STRENGTH: f32 = 0.88;
/// It has so many shapes like letters.
const MIN_SHAPES: usize = 5;
/// It has this share of the usual height of the page's lines.
const MIN_HEIGHT: f32 = 0.5;

pub struct Verdict {
    pub lines: Vec<Text>,
    /// Lines of text that are left out, or have unread letters.
    pub doubtful: usize,
}

pub fn judge(read: Vec<Text>) -> Verdict {
    let usual = median(read.iter().map(|it| (it.line.height, it.line.length()))).unwrap_or(0.0);
    let is_legible = |it: &Text| it.line.height >= MIN_HEIGHT * usual;
    let is_text =
        |it: &Text| it.line.strength >= MIN_STRENGTH && it.shapes >= MIN_SHAPES && is_legible(it);
    let has_sure_text = read.iter().any(|it| is_sure(it) && is_text(it));
    let is_lone_figure = |it: &Text| {
        let is_alone =
            it.letters().count() == 1 && it.letters().all(|letter| letter.is_ascii_alphanumeric());
        has_sure_text && is_alone && it.confidence >= FAIRLY_SURE && is_legible(it)
    };
    let (mut lines, mut doubtful): (Vec<_>, Vec<_>) =
        read.into_iter().partition(|it| is_sure(it) || is_lone_figure(it));
    doubtful.retain(is_text);
    let length =
        |lines: &[Text]| lines.iter().map(|it| it.line.length() / it.line.height).sum::<f32>();
    if length(&doubtful) > MAX_DOUBTFUL * (length(&doubtful) + length(&lines)) {
        doubtful.append(&mut lines);
    }
    let partly_read = lines.iter().filter(|it| unread_share(it) > 0.0).count();
    Verdict { doubtful: doubtful.len() + partly_read, lines }
}

fn is_sure(text: &Text) -> bool {
    text.confidence >= SURE && unread_share(text) <= MAX_UNREAD
}

fn unread_share(text: &Text) -> f32 {
    text.letters().filter(|it| *it == UNREAD).count() as f32 / text.letters().count().max(1) as f32
}
