//! Finds the words by which a person knows a field. Its name is often no more than `f1_07`.

use crate::fields::inherited;
use crate::file::Document;
use crate::matrix::Matrix;
use crate::syntax::Dict;
use satchel_layout::{Page, Rect};

/// In ems: a gap that parts two words, and one that parts two phrases.
const WORD_GAP: f32 = 0.15;
const PHRASE_GAP: f32 = 1.5;
/// In points: a label is surely a field's own within this.
const NEAR: f32 = 14.0;
const MAX_LABEL_BYTES: usize = 120;
/// In points: how far a label may reach into its field.
const MAX_OVERLAP: f32 = 3.0;
/// In ems: how far a glyph may start before the end of the phrase that it continues.
const MAX_BACKSTEP: f32 = 0.5;
/// In ems: how far a glyph is taken to reach above and below its baseline.
const ASCENT: f32 = 0.75;
const DESCENT: f32 = 0.1;

struct Phrase {
    rect: Rect,
    text: String,
}

/// Empty for what is no widget, and where nothing is near.
pub fn of_widgets(
    document: &Document,
    widgets: &[Option<Dict>],
    matrix: &Matrix,
    page: &Page,
) -> Vec<String> {
    let rect_of = |widget: &Dict| Some(matrix.bounds(document.numbers(widget, "Rect")?));
    let (phrases, rects): (_, Vec<_>) =
        (phrases(page), widgets.iter().flatten().filter_map(rect_of).collect());
    let label = |widget: &Dict| {
        document.spend(4 * (phrases.len() + rects.len())).then_some(())?;
        let text =
            label(rect_of(widget)?, inherited(document, widget, "FT").is("Btn"), &phrases, &rects)?;
        let text = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
        Some(text.trim_end_matches([' ', '.', ':', '_']).into())
    };
    widgets.iter().map(|widget| widget.as_ref().and_then(label).unwrap_or_default()).collect()
}

/// Chooses the phrase that labels a field. In order of preference: words right above it that start
/// at its left edge; what stands right beside it, for a check box first on its right; words a
/// little further left, with no other field between; whatever is above; any words to the left;
/// whatever is below. If the choice is only a line number, the words to the left are added to it.
fn label(field: Rect, is_check_box: bool, phrases: &[Phrase], fields: &[Rect]) -> Option<String> {
    let is_level = |rect: Rect| rect.overlap_y(field) > rect.height().min(field.height()) / 2.0;
    let is_in_line = |rect: Rect| rect.overlap_x(field) > 0.0;
    let nearest = |is_placed: &dyn Fn(Rect) -> bool, distance: &dyn Fn(Rect) -> f32, reach: f32| {
        let placed = phrases
            .iter()
            .filter(|it| is_placed(it.rect) && (-MAX_OVERLAP..reach).contains(&distance(it.rect)));
        placed.min_by(|one, other| distance(one.rect).total_cmp(&distance(other.rect)))
    };
    let left = |reach| nearest(&is_level, &|it| field.left - it.right, reach);
    let right = || nearest(&is_level, &|it| it.left - field.right, NEAR).filter(|_| is_check_box);
    let above = || nearest(&is_in_line, &|it| field.top - it.bottom, NEAR / 2.0);
    let below = || nearest(&is_in_line, &|it| it.top - field.bottom, NEAR);
    // A line's number stands beside its field, and its words far to the left, after leaders.
    let has_words = |it: &&Phrase| it.text.chars().filter(|c| c.is_alphabetic()).nth(2).is_some();
    let has_no_field_between = |it: &&Phrase| {
        !fields.iter().any(|other| {
            is_level(*other) && other.left > it.rect.right && other.right < field.left - 1.0
        })
    };
    let worded = phrases
        .iter()
        .filter(|it| is_level(it.rect) && it.rect.right < field.left)
        .filter(has_words);
    let far_left = worded.max_by(|one, other| one.rect.right.total_cmp(&other.rect.right));
    // In a box of a tax form, the label stands small in the corner above what is written.
    let is_flush = |it: &&Phrase| !is_check_box && (it.rect.left - field.left).abs() < NEAR / 2.0;
    let far = far_left.filter(has_no_field_between);
    let beside = right()
        .or_else(|| left(NEAR))
        .filter(|it| is_check_box || has_words(it) || far_left.is_some());
    match (above().filter(is_flush).filter(has_words).or(beside), far_left) {
        (Some(number), Some(words)) if !has_words(&number) && !is_check_box => {
            let is_repeated = words.text.starts_with(&number.text);
            Some(if is_repeated {
                words.text.clone()
            } else {
                format!("{} {}", number.text, words.text)
            })
        }
        (near, _) => {
            let close = far.filter(|it| field.left - it.rect.right < 3.0 * NEAR);
            near.or(close).or_else(above).or(far_left).or_else(below).map(|it| it.text.clone())
        }
    }
}

/// Runs of glyphs that are drawn one after another on a line. Those of mere dots are left out.
fn phrases(page: &Page) -> Vec<Phrase> {
    let mut all = Vec::<Phrase>::new();
    for (glyph, text) in page.glyphs().filter(|(_, text)| !text.trim().is_empty()) {
        let rect = Rect::new(
            glyph.x,
            glyph.y - ASCENT * glyph.size,
            glyph.x + glyph.advance,
            glyph.y + DESCENT * glyph.size,
        );
        let gap = |last: &Phrase| (rect.left - last.rect.right) / glyph.size;
        match all.last_mut().filter(|last| {
            (-MAX_BACKSTEP..PHRASE_GAP).contains(&gap(last))
                && last.rect.overlap_y(rect) > rect.height() / 2.0
        }) {
            Some(last) if text == "." && last.text.ends_with('.') => {}
            Some(last) => {
                last.text.extend([if gap(last) > WORD_GAP { " " } else { "" }, text]);
                last.rect = last.rect.union(rect);
            }
            None => all.push(Phrase { rect, text: text.into() }),
        }
    }
    all.retain(|phrase| phrase.text.contains(char::is_alphanumeric));
    all
}
