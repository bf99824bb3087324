//! Tells the rows that sum up others.

use crate::number::Figure;
use crate::{Cell, Value};
use std::collections::BTreeMap;

/// A label that starts or ends with one of these.
const WORDS: [&str; 22] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "insgesamt",
    "totale",
    "totaal",
    "totaux",
    "sous-total",
    "celkem",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "小計",
];
const MAX_LABEL_BYTES: usize = 60;
/// Past so many rows, a total is known only by its label.
const SUMMED_ROWS: u64 = 10_000;
/// The sum of fewer is too often a value by chance.
const MIN_SUMMED_ROWS: u64 = 3;
/// The share by which a sum of floats may be off.
const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub(crate) struct Totals {
    first_column: Option<u32>,
    rows: u64,
    sums: BTreeMap<u32, f64>,
}

impl Totals {
    /// If the row is a total, its label. A row without one is a total if it starts further right
    /// than the table, and one of its numbers is the sum of those above. This must be called for
    /// each row after the header.
    pub fn label<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>> + Clone) -> Option<&'a str> {
        let first = cells.clone().next()?;
        let numbers = || cells.clone().filter_map(|cell| Some((cell.column, number(cell.value)?)));
        let table_start = *self.first_column.get_or_insert(first.column);
        if let Value::Text(label) = first.value
            && is_label(label)
            && numbers().next().is_some()
        {
            return Some(label);
        }
        self.rows += 1;
        if self.rows > SUMMED_ROWS {
            return None;
        }
        let is_sum = |(column, value): (u32, f64)| {
            let sum = self.sums.get(&column).copied().unwrap_or(0.0);
            sum != 0.0 && (sum - value).abs() <= sum.abs() * ROUNDING
        };
        if first.column > table_start && self.rows > MIN_SUMMED_ROWS && numbers().any(is_sum) {
            return Some("");
        }
        numbers().for_each(|(column, value)| *self.sums.entry(column).or_default() += value);
        None
    }
}

fn is_label(text: &str) -> bool {
    if text.len() > MAX_LABEL_BYTES || text.bytes().all(|byte| byte < b'A') {
        return false;
    }
    let mut words = text.split([' ', ':', '(', ')', '*', ',']).filter(|word| !word.is_empty());
    let is_word = |word: &str| match word.is_ascii() {
        true => WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)),
        false => WORDS.contains(&&*word.to_lowercase()),
    };
    words.next().is_some_and(is_word) || words.next_back().is_some_and(is_word)
}

/// The table's decimal mark is not known yet. Where both fit, either way keeps the sums in step.
fn number(value: Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(number),
        Value::Text(text) => Figure::of(text).and_then(|it| it.value(false).or(it.value(true))),
        _ => None,
    }
}
