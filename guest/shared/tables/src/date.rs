//! Dates as people write them, and as SQL's date functions take them.

use std::borrow::Cow;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// No date with its time is longer.
const MAX_BYTES: usize = 40;
/// As in Excel, a year of two digits below this lies after 2000.
const CENTURY_TURN: u32 = 30;

/// A date of which it may not be known yet whether the day or the month comes first.
pub(crate) struct Date<'a> {
    text: &'a str,
    year: u32,
    /// The month and the day, unless it `is_ambiguous`: then in the order in which they were written.
    parts: [u32; 2],
    pub is_ambiguous: bool,
    /// Hours, minutes and seconds.
    time: Option<[u32; 3]>,
    is_iso: bool,
}

impl<'a> Date<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        if let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes()
            && let (Ok(year), Ok(month), Ok(day)) =
                (text[..4].parse(), text[5..7].parse(), text[8..].parse())
        {
            return Some(Self {
                text,
                year,
                parts: [month, day],
                is_ambiguous: false,
                time: None,
                is_iso: true,
            });
        }
        let text = Some(text.trim()).filter(|text| (6..=MAX_BYTES).contains(&text.len()))?;
        let (first, rest) = field(text)?;
        let first_number = first.parse::<u32>().ok();
        let first_month = if first_number.is_none() { Some(month(first)?) } else { None };
        let separator = rest.chars().next().filter(|it| "-/. ".contains(*it))?;
        let (second, rest) = field(rest)?;
        let is_regular = rest.starts_with(separator);
        let (third, rest) = field(rest)?;
        let (number, year) = (|text: &str| text.parse::<u32>().ok(), || year(third));
        let (year, parts, is_ambiguous) = match (first_month, month(second)) {
            (Some(month), _) => (year()?, [month, day(second)?], false),
            (_, Some(month)) => (year()?, [month, day(first)?], false),
            _ if !is_regular || separator == ' ' => return None,
            _ if first.len() == 4 => (first_number?, [number(second)?, number(third)?], false),
            // `1.2.10` is a version.
            _ if separator == '.' && third.len() == 2 && first.len() + second.len() < 4 => {
                return None;
            }
            _ => (year()?, [first_number?, number(second)?], true),
        };
        let is_iso = separator == '-' && [first, second, third].map(str::len) == [4, 2, 2];
        let time = match rest {
            "" => None,
            _ if is_iso && rest.get(3..4) == Some(":") && !rest.ends_with(['M', 'm']) => None,
            _ => Some(time(rest)?),
        };
        Some(Self { text, year, parts, is_ambiguous, time, is_iso: is_iso && time.is_none() })
    }

    /// Whether it is written with dots. Such a date has its day first.
    pub fn has_dots(&self) -> bool {
        self.text.contains('.')
    }

    pub fn month_and_day(&self, is_day_first: bool) -> Option<(u32, u32)> {
        let [first, second] = self.parts;
        let (month, day) =
            if self.is_ambiguous && is_day_first { (second, first) } else { (first, second) };
        ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some((month, day))
    }

    pub fn iso(&self, is_day_first: bool) -> Option<Cow<'a, str>> {
        let (month, day) = self.month_and_day(is_day_first)?;
        if self.is_iso {
            return Some(self.text.into());
        }
        let time =
            self.time.map(|[hour, minute, second]| format!(" {hour:02}:{minute:02}:{second:02}"));
        Some(format!("{:04}-{month:02}-{day:02}{}", self.year, time.unwrap_or_default()).into())
    }
}

/// The next run of digits or of letters, with an ordinal's ending, and what follows it.
fn field(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(['-', '/', '.', ',', ' ']);
    let is_number = text.bytes().next()?.is_ascii_digit();
    let ends = |byte: u8| !byte.is_ascii_alphanumeric() || (is_number && byte == b'T');
    Some(text.split_at(text.bytes().position(ends).unwrap_or(text.len())))
}

fn month(name: &str) -> Option<u32> {
    let is_start =
        |month: &&str| month.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
    (name.len() >= 3).then(|| MONTHS.iter().position(is_start))?.map(|index| index as u32 + 1)
}

fn day(text: &str) -> Option<u32> {
    let bare = ["st", "nd", "rd", "th"].iter().find_map(|ending| text.strip_suffix(ending));
    bare.unwrap_or(text).parse().ok()
}

fn year(text: &str) -> Option<u32> {
    match (text.len(), text.parse().ok()?) {
        (4, year) => Some(year),
        (2, year) => Some(year + if year < CENTURY_TURN { 2000 } else { 1900 }),
        _ => None,
    }
}

fn time(text: &str) -> Option<[u32; 3]> {
    let text = text.trim_start_matches([' ', ',', 'T']).to_ascii_lowercase();
    let half = [("am", 0), ("pm", 12)]
        .iter()
        .find_map(|(it, hours)| Some((text.strip_suffix(it)?, *hours)));
    let mut fields =
        half.map_or(&*text, |it| it.0).trim().split(':').map(|it| it.parse::<u32>().ok());
    let (hour, minute) = (fields.next()??, fields.next()??);
    let hour = half.map_or(hour, |(_, hours)| hour % 12 + hours);
    let second = fields.next().unwrap_or(Some(0))?;
    (hour < 24 && minute < 60 && second < 60).then_some([hour, minute, second])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_become_what_sql_takes() {
        let cases = [
            ("2024-03-04", Some("2024-03-04")),
            ("2024-03-04T10:15:00.5+02:00", Some("2024-03-04T10:15:00.5+02:00")),
            ("2024/3/4 9:05", Some("2024-03-04 09:05:00")),
            ("4.3.2024", Some("2024-03-04")),
            ("04/03/99 12:30 AM", Some("1999-03-04 00:30:00")),
            ("March 4th, 2024", Some("2024-03-04")),
            ("04-Mar-24", Some("2024-03-04")),
            ("1.2.10", None),
            ("03/14/2024", None),
            ("4 March 2024 in Leeds", None),
            ("555-12-3456", None),
        ];
        for (text, iso) in cases {
            assert_eq!(Date::of(text).and_then(|date| date.iso(true)).as_deref(), iso, "{text}");
        }
    }
}
