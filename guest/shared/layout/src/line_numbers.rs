//! The numbers that pleadings, bills and manuscripts have in the margin beside their lines.

use crate::flow::MID_SENTENCE_SHARE;
use crate::geometry::Rect;
use crate::statistics::share;
use crate::text::{Sheet, Span, lines};

/// The share of the page's width, at each side, in which they stand.
const MARGIN: f32 = 0.2;
/// Line numbers count at least this many lines. A list or a table as long is told from them by its
/// text.
const MIN_LINES: u32 = 10;
/// Pleading paper is printed with this many numbers or more, whatever is typed on it.
const PRINTED_NUMBERS: usize = 24;
/// In ems: a number this near to a baseline belongs to that line.
const LEVEL: f32 = 0.3;
/// Numbers of which a smaller share have a line beside them count blank lines too.
const NEARLY_ALL: f32 = 0.9;
/// Every line has a number, or every fifth or tenth.
const STEPS: [u32; 3] = [1, 5, 10];

/// Takes them out of the spans of a page that lies between `left` and `right`.
pub(crate) fn remove(sheet: &Sheet, spans: &mut Vec<Span>, (left, right): (f32, f32)) {
    let reach = MARGIN * (right - left);
    let sides: [&dyn Fn(Rect) -> bool; 2] =
        [&|it| it.right < left + reach, &|it| it.left > right - reach];
    for is_in_margin in sides {
        let number = |span: &Span| {
            let [word] = sheet.words(span) else { return None };
            let number: u16 = sheet.text(word).parse().ok()?;
            is_in_margin(span.rect).then_some((*span, u32::from(number)))
        };
        let mut numbers: Vec<(Span, u32)> = spans.iter().filter_map(number).collect();
        numbers.sort_by(|one, other| one.0.baseline.total_cmp(&other.0.baseline));
        let counts_on = |one: &(Span, u32), next: &(Span, u32)| {
            one.0.lines_up_with(&next.0) && STEPS.contains(&next.1.wrapping_sub(one.1))
        };
        let Some(column) = numbers.chunk_by(counts_on).max_by_key(|run| run.len()) else {
            continue;
        };
        if are_line_numbers(sheet, column, spans) {
            let area = Rect::around(column.iter().map(|(span, _)| span.rect));
            spans.retain(|span| !area.contains(span.rect));
        }
    }
}

fn are_line_numbers(sheet: &Sheet, column: &[(Span, u32)], spans: &[Span]) -> bool {
    let [(first, start), .., (_, end)] = column else { return false };
    if column.len() < 3 || end - start + 1 < MIN_LINES {
        return false;
    }
    let area = Rect::around(column.iter().map(|(span, _)| span.rect));
    // A head above them, or other text among them, makes them a column of a table.
    let reach = Rect { top: area.top - 2.0 * first.size, ..area };
    let meets = |span: &&Span| reach.overlap_x(span.rect) > 0.0 && reach.overlap_y(span.rect) > 0.0;
    if spans.iter().filter(meets).count() > column.len() {
        return false;
    }
    let is_beside = |span: &&Span| area.overlap_y(span.rect) > 0.0 && !area.contains(span.rect);
    let mut beside: Vec<Span> = spans.iter().filter(is_beside).copied().collect();
    let text = lines(&mut beside);
    let runs_on = share(&text, |line| sheet.starts_lowercase(line.first())) >= MID_SENTENCE_SHARE
        && share(&text, |line| line.spans.len() == 1 && sheet.words(line.main).len() > 4) >= 0.5;
    let has_line = |number: &Span| {
        text.iter().any(|line| (line.baseline() - number.baseline).abs() < LEVEL * number.size)
    };
    let is_printed = *start == 1
        && (PRINTED_NUMBERS..100).contains(&column.len())
        && share(column, |it| has_line(&it.0)) < NEARLY_ALL;
    runs_on || is_printed
}
