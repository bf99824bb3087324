//! Dates and times, which a workbook stores as days since its epoch.

use super::Token;
use super::decimal::{literal, places};
use super::digits::{general, padded};

const MONTHS: &str =
    "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Saturday Sunday Monday Tuesday Wednesday Thursday Friday";
const DAY_SECONDS: u64 = 86_400;
/// The day after 9999-12-31.
const END_OF_TIME: f64 = 2_958_466.0;
/// Days from 0000-03-01 to 1899-12-30.
const DAYS_TO_1900: u64 = 693_899;
/// Excel counts a 1900-02-29 that never was.
const FALSE_LEAP_DAY: u64 = 60;
/// Workbooks from the Mac count their days from 1904.
const DAYS_1900_TO_1904: u32 = 1462;
const DAYS_IN_400_YEARS: u64 = 146_097;
const DAYS_IN_4_YEARS: u64 = 1461;

/// Days to add to a workbook's dates to count them from 1900.
#[derive(Clone, Copy, Debug, Default)]
pub struct Epoch(u32);

impl Epoch {
    pub fn new(is_1904: bool) -> Self {
        Self(if is_1904 { DAYS_1900_TO_1904 } else { 0 })
    }
}

/// Each with the number of letters that it was written with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Year(u8),
    Month(u8),
    Day(u8),
    Hour(u8),
    Minute(u8),
    Second(u8),
    Elapsed { seconds: u16, width: u8 },
    Meridiem { is_short: bool },
}

/// The date, the time or both, whichever the value has. `shown` tells a date from a duration.
pub(super) fn write_iso(shown: &[Token], days: f64, epoch: Epoch, out: &mut String) {
    use {Field::*, Token::*};
    const HOURS: Token = Date(Elapsed { seconds: 3600, width: 2 });
    const DURATION: [Token; 5] =
        [HOURS, Literal(':'), Date(Minute(2)), Literal(':'), Date(Second(2))];
    const DATE_AND_TIME: [Token; 11] = [
        Date(Year(4)),
        Literal('-'),
        Date(Month(2)),
        Literal('-'),
        Date(Day(2)),
        Literal(' '),
        Date(Hour(2)),
        Literal(':'),
        Date(Minute(2)),
        Literal(':'),
        Date(Second(2)),
    ];
    let has = |test: fn(&Token) -> bool| shown.iter().any(test);
    let is_duration = has(|token| matches!(token, Date(Elapsed { .. })))
        || (days < 1.0 && !has(|token| matches!(token, Date(Year(_) | Month(_) | Day(_)))));
    let length = if days.fract() == 0.0 { 5 } else { DATE_AND_TIME.len() };
    write(if is_duration { &DURATION } else { &DATE_AND_TIME[..length] }, days, epoch, out);
}

pub(super) fn write(tokens: &[Token], days: f64, epoch: Epoch, out: &mut String) {
    let has = |test: fn(&Field) -> bool| {
        tokens.iter().any(|token| matches!(token, Token::Date(field) if test(field)))
    };
    let has_date =
        || has(|field| matches!(field, Field::Year(_) | Field::Month(_) | Field::Day(_)));
    if days.abs() >= END_OF_TIME || (days < 0.0 && has_date()) {
        return general(days, out);
    }
    out.extend((days < 0.0).then_some('-'));
    let ticks_per_second = 10u64.pow(places(tokens).min(3) as u32);
    let ticks = (days.abs() * (DAY_SECONDS * ticks_per_second) as f64 + 0.5) as u64;
    let seconds = ticks / ticks_per_second;
    let serial = seconds / DAY_SECONDS + u64::from(epoch.0);
    let ((year, month, day), hour) = (calendar_date(serial), seconds / 3600 % 24);
    let mut tick = ticks_per_second;
    for token in tokens {
        match *token {
            Token::Date(Field::Year(..=2)) => padded(year % 100, 2, out),
            Token::Date(Field::Year(_)) => padded(year, 4, out),
            Token::Date(Field::Month(width @ ..=2)) => padded(month, width, out),
            Token::Date(Field::Month(width)) => name(MONTHS, month - 1, width, out),
            Token::Date(Field::Day(width @ ..=2)) => padded(day, width, out),
            Token::Date(Field::Day(width)) => name(WEEKDAYS, serial % 7, width.min(4), out),
            Token::Date(Field::Hour(width)) => {
                let is_twelve = has(|field| matches!(field, Field::Meridiem { .. }));
                padded(if is_twelve { (hour + 11) % 12 + 1 } else { hour }, width.min(2), out);
            }
            Token::Date(Field::Minute(width)) => padded(seconds / 60 % 60, width, out),
            Token::Date(Field::Second(width)) => padded(seconds % 60, width.min(2), out),
            Token::Date(Field::Elapsed { seconds: unit, width }) => {
                padded(seconds / u64::from(unit), width, out);
            }
            Token::Date(Field::Meridiem { is_short }) => {
                out.extend([if hour < 12 { "A" } else { "P" }, if is_short { "" } else { "M" }]);
            }
            Token::Digit(_) => {
                tick /= 10;
                padded(ticks.checked_div(tick).unwrap_or(0) % 10, 1, out);
            }
            _ => literal(token, out),
        }
    }
}

fn name(names: &str, index: u64, width: u8, out: &mut String) {
    let name = names.split(' ').nth(index as usize).unwrap_or("???");
    out.push_str(match width {
        3 => &name[..3],
        5 => &name[..1],
        _ => name,
    });
}

/// The year, month and day of a workbook's day number.
///
/// Years are counted from March, which puts the leap day last. Counted in quarters of a day, an
/// average century and an average year have whole lengths, so one division finds each. From March
/// on, every five months have 153 days, which gives the month.
fn calendar_date(serial: u64) -> (u64, u64, u64) {
    match serial {
        ..=31 => return (1900, 1, serial),
        32..=FALSE_LEAP_DAY => return (1900, 2, serial - 31),
        _ => {}
    }
    let quarters = 4 * (serial + DAYS_TO_1900) + 3;
    let century = quarters / DAYS_IN_400_YEARS;
    let in_century = (quarters % DAYS_IN_400_YEARS) | 3;
    let year = 100 * century + in_century / DAYS_IN_4_YEARS;
    let in_year = in_century % DAYS_IN_4_YEARS / 4;
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (153 * month + 2) / 5 + 1;
    (year + u64::from(month >= 10), (month + 2) % 12 + 1, day)
}

/// The number for an ISO 8601 date, time or both, as strict workbooks write them.
pub fn date_serial(iso: &str, epoch: Epoch) -> Option<f64> {
    let (date, time) = match iso.trim().trim_end_matches('Z').split_once('T') {
        Some(both) => both,
        None if iso.contains(':') => ("", iso),
        None => (iso, ""),
    };
    let mut days = 0.0;
    for (field, per_day) in time.split_terminator(':').zip([24.0, 1440.0, 86_400.0]) {
        days += field.parse::<f64>().ok()? / per_day;
    }
    if date.is_empty() {
        return Some(days);
    }
    let mut fields = date.split('-').map(|field| field.parse::<u16>().ok().map(u64::from));
    let (year, month, day) = (fields.next()??, fields.next()??, fields.next()??);
    let year = year.checked_sub(u64::from(month < 3))?;
    let count =
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5;
    let serial = (count + day).checked_sub(DAYS_TO_1900 + 1)?;
    let serial = serial - u64::from((1..=FALSE_LEAP_DAY).contains(&serial));
    Some(days + serial.checked_sub(epoch.0.into())? as f64)
}
