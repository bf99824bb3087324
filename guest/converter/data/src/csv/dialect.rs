//! Finds the separator, and the row at which the table starts.

use super::record::{self, Record};

/// In the order that wins a tie: commas are the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// Splits nothing, since a record ends there anyway.
const NO_SEPARATOR: u8 = b'\n';
const SAMPLE_ROWS: usize = 300;
/// A bank's statement has some tens of lines above its table.
const MAX_TITLE_ROWS: usize = 60;
/// Lets the separator of the file's type win a tie, and no more.
const USUAL_BONUS: f32 = 0.001;

/// The separator that Excel's `sep=;` line names, and the text after that line.
pub(super) fn stated_separator(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once(['\r', '\n'])?;
    let (key, value) = line.trim_start_matches('"').split_at_checked(4)?;
    let separator = value.bytes().next().filter(|byte| byte.is_ascii() && *byte != b'"')?;
    let is_alone = value.bytes().all(|byte| byte == separator || b"\" ".contains(&byte));
    (key.eq_ignore_ascii_case("sep=") && is_alone).then_some((separator, rest))
}

/// The separator that cuts `text` into the most regular rows of the most natural values.
pub(super) fn separator(text: &str, usual: u8) -> u8 {
    let scored = SEPARATORS.into_iter().rev().filter_map(|separator| {
        let bonus = if separator == usual { USUAL_BONUS } else { 0.0 };
        Some((separator, score(text, separator)? + bonus))
    });
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(NO_SEPARATOR, |(separator, _)| separator)
}

/// How well a separator fits, from 0 to 3. It is the sum of three shares: of the rows that it
/// splits, of the rows that get the commonest number of fields, and of the fields that look
/// natural. `None` if the text reads better as one column.
fn score(text: &str, separator: u8) -> Option<f32> {
    let rows = record::sample(text, separator).filter(|row| row.width() > 0);
    let rows: Vec<Record> = rows.take(SAMPLE_ROWS).collect();
    let split: Vec<&Record> = rows.iter().filter(|row| row.len() > 1).collect();
    let usual_length = commonest(split.iter().map(|row| row.len()))?;
    let regular = split.iter().filter(|row| row.len() == usual_length).count();
    let ends_split = rows.iter().rev().take(2).all(|row| row.len() > 1);
    let is_rare = split.len() * 2 < rows.len() && !(ends_split && regular > 1);
    let is_decimal = separator == b',' && split.iter().all(|row| is_one_number(row));
    if rows[0].len() == 1 && (is_rare || is_decimal) {
        return None;
    }
    let fields = || split.iter().flat_map(|row| row.fields());
    let natural = fields().filter(|field| is_natural(field, separator)).count();
    let regularity = (split.len() + regular) as f32 / rows.len() as f32;
    Some(regularity + natural as f32 / fields().count() as f32)
}

/// Whether the row is a number that was split at its decimal comma.
fn is_one_number(row: &Record) -> bool {
    let is_digits = |field: &str| field.bytes().all(|b| b.is_ascii_digit() || b"-.".contains(&b));
    row.len() == 2 && row.fields().all(is_digits)
}

/// Whether a field shows no sign of having been cut at the wrong character.
fn is_natural(field: &str, separator: u8) -> bool {
    let bytes = field.trim().as_bytes();
    let is_foreign = |(at, byte): (usize, &u8)| {
        let next = bytes.get(at + 1).copied().unwrap_or_default();
        let is_in_number = at > 0 && bytes[at - 1].is_ascii_digit() && next.is_ascii_digit();
        let is_prose = *byte == b',' && (next == b' ' || is_in_number);
        *byte != separator && SEPARATORS.contains(byte) && !is_prose
    };
    !bytes.starts_with(b"\"") && !bytes.iter().enumerate().any(is_foreign)
}

/// How many records stand above the header: titles, notes and empty rows.
pub(super) fn title_rows(text: &str, separator: u8) -> usize {
    let rows = record::sample(text, separator).take(SAMPLE_ROWS);
    let widths: Vec<usize> = rows.map(|row| row.width()).collect();
    let Some(usual) = commonest(widths.iter().copied().filter(|width| *width > 1)) else {
        return 0;
    };
    // Notes come as a label and a value; two wider rows that are alike are a table of their own.
    let starts_table = |at: &usize| {
        widths[*at] >= usual || (widths[*at] > 2 && widths.get(at + 1) == Some(&widths[*at]))
    };
    let start = (0..widths.len().min(MAX_TITLE_ROWS)).find(starts_table).unwrap_or(0);
    let above = &widths[..start];
    // A row that is only a little short, with no gap below it, is a header that lacks a name.
    above.iter().rposition(|width| *width <= 1 || width * 2 < usual).map_or(0, |last| last + 1)
}

/// The most frequent value; of several, the first.
fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let values: Vec<usize> = values.collect();
    let count = |value: &usize| values.iter().filter(|other| *other == value).count();
    values.iter().rev().copied().max_by_key(count)
}
