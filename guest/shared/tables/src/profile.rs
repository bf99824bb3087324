//! Finds a column's type from all of its values.
//!
//! A text such as `1.234` or `3/4/2024` can be read in two ways. So each column is read both ways
//! at once, in arrays of two, and each value that fits only one way is a vote for it. At the end
//! the votes choose the way, and the column is of numbers or dates if at least half its values fit.

use crate::date::Date;
use crate::number::Figure;
use crate::{Column, Kind, Sample, Value};

/// Words for a missing value. They say nothing about the type of the column.
const MISSING: [&str; 9] = ["n/a", "na", "n.a.", "nan", "null", "none", "nil", "?", "\\n"];
/// A text column with one number to so many other values gets a caveat, since it may be meant as
/// numbers.
const MIXED_DIVISOR: u64 = 5;
/// A column is text if it starts with so many words, and no figure.
const SURELY_TEXT: u64 = 2000;
/// A larger number may have lost digits in a spreadsheet, and counts as real.
const MAX_INTEGER: f64 = 1e15;
/// The words for a missing value are shorter, with any spaces around them.
const MAX_MISSING_BYTES: usize = 10;

/// For each of two ways of reading, how many values fit only that one. Index 1 stands for the
/// decimal comma, or for the day before the month.
type Votes = [u64; 2];

/// What the values so far say of how a file writes them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Conventions {
    pub decimals: Votes,
    pub dates: Votes,
}

/// One way of reading a column.
#[derive(Clone, Default)]
struct Reading {
    fits: u64,
    misfits: Sample,
    has_fraction: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Profile {
    numbers: [Reading; 2],
    dates: [Reading; 2],
    pub conventions: Conventions,
    missing: u64,
    /// The first number that can be read both ways.
    ambiguous_number: Option<String>,
    /// The first such date, and whether it has dots.
    ambiguous_date: Option<(String, bool)>,
    /// The first value such as `00501`.
    code: Option<String>,
    /// Up to two of the currencies.
    units: Vec<String>,
}

impl Profile {
    #[inline]
    pub fn add(&mut self, value: Value) {
        let (mut numbers, mut dates) = ([None; 2], [false; 2]);
        match value {
            _ if self.is_surely_text() || value.is_blank() => return,
            Value::Text(text) => {
                numbers = Figure::of(text).map_or(numbers, |figure| self.add_figure(&figure, text));
                if numbers == [None; 2] {
                    dates = Date::of(text).map_or(dates, |date| self.add_date(&date, text));
                    self.missing += u64::from(is_missing(text));
                }
            }
            Value::Number(number) => {
                numbers = [Some(number.fract() != 0.0 || number.abs() > MAX_INTEGER); 2]
            }
            _ => numbers = [Some(false); 2],
        }
        for way in 0..2 {
            self.numbers[way].add(numbers[way], value);
            self.dates[way].add(dates[way].then_some(false), value);
        }
    }

    /// Looking on for figures in such a column would take most of the time.
    #[inline]
    fn is_surely_text(&self) -> bool {
        self.numbers[0].misfits.count > SURELY_TEXT + self.missing
            && self.numbers.iter().chain(&self.dates).all(|it| it.fits == 0)
    }

    /// Numbers or dates.
    pub fn has_only_figures(&self) -> bool {
        self.numbers.iter().chain(&self.dates).any(|it| it.fits > 0 && it.misfits.count == 0)
    }

    fn add_figure(&mut self, figure: &Figure, text: &str) -> [Option<bool>; 2] {
        let point = figure.has_fraction(false);
        let fits = [point, if figure.has_mark() { figure.has_fraction(true) } else { point }];
        match fits {
            [None, None] => return fits,
            [Some(_), Some(_)] if figure.has_mark() => {
                self.ambiguous_number.get_or_insert_with(|| text.into());
            }
            [Some(_), Some(_)] if figure.is_code() => {
                _ = self.code.get_or_insert_with(|| text.into())
            }
            [Some(_), Some(_)] => {}
            [point, _] => self.conventions.decimals[usize::from(point.is_none())] += 1,
        }
        let unit = figure.unit;
        if !unit.is_empty() && self.units.len() < 2 && !self.units.iter().any(|it| it == unit) {
            self.units.push(unit.into());
        }
        fits
    }

    fn add_date(&mut self, date: &Date, text: &str) -> [bool; 2] {
        let [month_first, day_first] = [false, true].map(|way| date.month_and_day(way));
        if month_first.is_some() != day_first.is_some() {
            self.conventions.dates[usize::from(day_first.is_some())] += 1;
        } else if month_first != day_first {
            self.ambiguous_date.get_or_insert_with(|| (text.into(), date.has_dots()));
        }
        [month_first.is_some(), day_first.is_some()]
    }

    /// Where its own values leave a choice, the first of `others` that has an opinion decides.
    pub fn finish(mut self, others: &[Conventions]) -> Column {
        let all = || [&self.conventions].into_iter().chain(others);
        let comma = all().find_map(|conventions| winner(conventions.decimals));
        let day_first = all().find_map(|conventions| winner(conventions.dates));
        let has_dots = self.ambiguous_date.as_ref().is_some_and(|(_, has_dots)| *has_dots);
        let has_decimal_comma = comma.unwrap_or(false);
        let is_day_first = day_first.unwrap_or(has_dots || has_decimal_comma);
        let numbers = std::mem::take(&mut self.numbers[usize::from(has_decimal_comma)]);
        let dates = std::mem::take(&mut self.dates[usize::from(is_day_first)]);
        let mostly_fits = |it: &Reading| it.fits > 0 && it.fits + self.missing >= it.misfits.count;
        let mut column = Column::default();
        if let Some(code) =
            self.code.as_ref().filter(|_| mostly_fits(&numbers) && !numbers.has_fraction)
        {
            column.has_codes = true;
            column.caveats.push(format!("is text, so that {code} stays as it is"));
        } else if mostly_fits(&numbers) {
            let kind = if numbers.has_fraction { Kind::Real } else { Kind::Integer };
            column = Column { kind, has_decimal_comma, misfits: numbers.misfits, ..column };
            column.caveats = self.caveats_on_numbers(&column, comma.is_none());
        } else if mostly_fits(&dates) {
            column = Column { kind: Kind::Date, is_day_first, misfits: dates.misfits, ..column };
            if let Some((date, _)) =
                self.ambiguous_date.filter(|_| day_first.is_none() && !has_dots)
            {
                let first = if is_day_first { "day" } else { "month" };
                column
                    .caveats
                    .push(format!("may be wrong: {date} was read with the {first} first"));
            }
        } else if numbers.fits > 0 && numbers.fits * MIXED_DIVISOR >= numbers.misfits.count {
            let examples = numbers.misfits.listed();
            column
                .caveats
                .push(format!("is text, since most of its values are no numbers{examples}"));
        }
        column
    }

    fn caveats_on_numbers(&self, column: &Column, is_guessed: bool) -> Vec<String> {
        let guess = self.ambiguous_number.as_ref().filter(|_| is_guessed).and_then(|text| {
            let value = Value::Number(Figure::of(text)?.value(column.has_decimal_comma)?);
            Some(format!("shows no sure decimal mark: {text} was read as {value}"))
        });
        let units = match &self.units[..] {
            [one, other] => Some(format!("mixes {one} and {other}")),
            [unit] if unit == "%" => Some("has 15% as 0.15".into()),
            _ => None,
        };
        guess.into_iter().chain(units).collect()
    }
}

impl Column {
    /// The types of a table's columns, from their texts.
    pub fn infer<'a>(columns: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Vec<Self> {
        let profile = |texts| {
            let mut profile = Profile::default();
            Iterator::for_each(texts, |text| profile.add(Value::Text(text)));
            profile
        };
        let profiles: Vec<_> = columns.map(profile).collect();
        let mut conventions = Conventions::default();
        profiles.iter().for_each(|profile| conventions.add(&profile.conventions));
        profiles.into_iter().map(|profile| profile.finish(&[conventions])).collect()
    }
}

impl Reading {
    #[inline]
    fn add(&mut self, has_fraction: Option<bool>, value: Value) {
        match has_fraction {
            Some(has_fraction) => {
                self.fits += 1;
                self.has_fraction |= has_fraction;
            }
            None => self.misfits.add(value),
        }
    }
}

impl Conventions {
    pub fn add(&mut self, other: &Self) {
        for way in 0..2 {
            self.decimals[way] += other.decimals[way];
            self.dates[way] += other.dates[way];
        }
    }
}

fn winner([first, second]: Votes) -> Option<bool> {
    (first != second).then_some(second > first)
}

/// Whether a text stands for a missing value, as a spreadsheet's errors such as `#N/A` do too.
fn is_missing(text: &str) -> bool {
    let is_error = text.starts_with('#') && text.ends_with(['!', '?', 'A']);
    text.len() < MAX_MISSING_BYTES
        && (is_error || MISSING.iter().any(|it| it.eq_ignore_ascii_case(text.trim())))
}
