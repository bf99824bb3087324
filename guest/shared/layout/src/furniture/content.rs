//! What is content although it repeats in the margin: a number that is not the page's, a
//! footnote, the label of a form.

use crate::text::{Line, Sheet};
use satchel_document::Style;

/// What "page" is called, and shortened to, in lower case.
const PAGE_WORDS: [&str; 22] = [
    "page",
    "p",
    "pg",
    "pp",
    "seite",
    "s",
    "página",
    "pág",
    "pagina",
    "pag",
    "side",
    "sida",
    "sivu",
    "strona",
    "strana",
    "str",
    "sayfa",
    "стр",
    "страница",
    "sheet",
    "slide",
    "blatt",
];
const PAGE_SIGNS: [char; 5] = ['页', '頁', 'ペ', '쪽', '페'];
const NUMBER_WORDS: [&str; 7] = ["no", "nr", "n°", "nº", "number", "nummer", "ref"];
/// A line with fewer bytes than this beside a number is that number's label, as in "Invoice 7".
const LABEL_BYTES: usize = 20;
/// Front matter and extracts start their count no further from the first page than this.
const MAX_OFFSET: i64 = 99;
/// In ems: the widest gap between the lines of a footnote.
const LINE_GAP: f32 = 0.6;
/// The share by which their sizes may differ.
const SAME_SIZE: f32 = 0.05;
/// A note's number is smaller than this share of its text.
const NOTE_MARK_SIZE: f32 = 0.85;

/// Whether a number may be the page's, judging by the text `before` and `after` it. `offset` is the
/// number less the page's place in the file.
pub fn is_page_number(before: &str, after: &str, offset: i64) -> bool {
    let (before, after) = (before.trim_end(), after.trim_start());
    let mut labels =
        before.rsplit(|c: char| !c.is_alphabetic() && c != '°').filter(|it| !it.is_empty());
    let label = labels.next().unwrap_or_default().to_lowercase();
    let is_numbered = NUMBER_WORDS.contains(&label.as_str());
    let name = if is_numbered { labels.next().unwrap_or_default().to_lowercase() } else { label };
    let is_of_total = ["/", "of ", "von ", "de ", "sur ", "van ", "av "]
        .iter()
        .any(|word| after.starts_with(word));
    if PAGE_WORDS.contains(&name.as_str()) || after.starts_with(PAGE_SIGNS) {
        return true;
    }
    if is_numbered || before.ends_with('#') {
        return false;
    }
    let is_sign = |c: char| !c.is_alphanumeric();
    let is_alone = before.chars().chain(after.chars()).all(is_sign);
    let is_set_off = before.ends_with(['|', '·', '•', '–', '—'])
        || before.ends_with(" -")
        || (before.is_empty() && after.starts_with(is_sign));
    let is_near = offset <= MAX_OFFSET;
    is_alone
        || is_set_off
        || (is_near
            && (is_of_total
                || before.ends_with(['-', '.'])
                || before.len() + after.len() >= LABEL_BYTES))
}

/// Whether a text is what stands before a number to say what it is.
pub fn is_label(text: &str) -> bool {
    let last =
        text.rsplit(' ').next().unwrap_or_default().trim_end_matches(['.', ':']).to_lowercase();
    text.len() < 2 * LABEL_BYTES
        && (text.ends_with([':', '#']) || NUMBER_WORDS.contains(&last.as_str()))
}

/// How many of the lines at the foot of a page, from the edge inwards, come before its footnotes.
pub fn lines_below_notes(sheet: &Sheet, margin: &[Line]) -> usize {
    let starts_note = |line: &Line| {
        let words = sheet.words(line.first());
        let is_mark = words.first().is_some_and(|word| {
            word.style.has(Style::SUPERSCRIPT)
                || sheet.text(word).starts_with(['*', '†', '‡', '¹', '²', '³'])
        });
        let is_small_number = line.spans.len() > 1
            && line.first().size < NOTE_MARK_SIZE * line.size()
            && line.first().baseline < line.baseline();
        (is_mark || is_small_number)
            && !sheet.is_divider(line)
            && line.spans.iter().map(|it| sheet.words(it).len()).sum::<usize>() > 1
    };
    let Some(mut first) = margin.iter().position(starts_note) else { return margin.len() };
    // Its further lines follow closely, in the same type.
    while first > 0 && are_close(&margin[first], &margin[first - 1]) {
        first -= 1;
    }
    first
}

/// Whether a line is a label that asks for a value, or has a check box or an amount.
pub fn is_entry(sheet: &Sheet, line: &Line) -> bool {
    let is_blank_to_fill = |text: &str| {
        text.ends_with(':') || (text.contains("___") && text.contains(char::is_alphabetic))
    };
    line.spans.iter().any(|span| {
        let text = sheet.plain(&[*span]);
        let has_sum =
            text.contains(['$', '€', '£', '¥']) && text.contains(|c: char| c.is_ascii_digit());
        is_blank_to_fill(&text)
            || text.contains("[x]")
            || text.contains("[ ]")
            || (has_sum && text.len() < 2 * LABEL_BYTES)
    })
}

/// Whether a line may be the labels of the values in the line beside it.
pub fn may_label(sheet: &Sheet, labels: &Line, values: &Line) -> bool {
    let has_value = |label| values.spans.iter().any(|value| value.lines_up_with(label));
    let is_short = |label| {
        sheet.chars(label).count() < LABEL_BYTES && !sheet.chars(label).any(|c| c.is_ascii_digit())
    };
    -labels.rect.overlap_y(values.rect) < labels.size()
        && labels.spans.iter().all(|label| is_short(label) && has_value(label))
}

fn are_close(upper: &Line, lower: &Line) -> bool {
    lower.rect.top - upper.rect.bottom < LINE_GAP * upper.size()
        && (upper.size() - lower.size()).abs() < SAME_SIZE * upper.size()
}
