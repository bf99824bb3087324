//! Makes numbers and dates of texts, each with the format that shows it as it was written.

use super::cell::{Cell, Content};
use satchel_tables::{Column, Figure, Kind, Typed, Value};

/// Excel keeps no more.
pub const MAX_DIGITS: usize = 15;
/// Excel shows a number in the general format with no more characters.
pub const GENERAL_DIGITS: usize = 11;
/// Excel's number for 29 February 1900, a day that never was. Only later dates are counted rightly.
const FALSE_LEAP_DAY: i32 = 60;
/// A time is stored as a fraction of its day.
const SECONDS_PER_DAY: f64 = 86_400.0;

/// What does not fit its column stays text, and so does a date whose order was only guessed.
pub fn of_text(text: String, column: &Column) -> Cell {
    let typed = match column.read(Value::Text(&text)) {
        Some(Typed::Text(iso)) if column.kind == Kind::Date && column.caveats.is_empty() => {
            date(&iso)
        }
        _ if column.kind == Kind::Date || column.has_codes => None,
        _ => number(&text, column.has_decimal_comma),
    };
    let width = crate::columns::estimate_width(&text);
    typed.map_or_else(
        || Content::Text(text).into(),
        |(value, format)| Cell { format, width, ..Content::Number(value).into() },
    )
}

fn number(text: &str, has_decimal_comma: bool) -> Option<(f64, String)> {
    let figure = Figure::of(text).filter(|figure| !figure.is_code())?;
    let (value, (whole, fraction)) =
        (figure.value(has_decimal_comma)?, figure.parts(has_decimal_comma)?);
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let (before, after) = text.split_once(figure.body)?;
    if digits(figure.body) > MAX_DIGITS || after.starts_with(['.', ',']) {
        return None;
    }
    if digits(after) > 0 {
        return Some((value, "0.00E+00".into()));
    }
    let whole = if digits(whole) < whole.len() { "#,##0" } else { "0" };
    let places = format!(
        "{whole}{}{}",
        if fraction.is_empty() { "" } else { "." },
        "0".repeat(fraction.len())
    );
    let is_sign = |c: char| "-−–()▲△".contains(c);
    let section = |is_signed: bool| {
        let literal = |affix: &str| -> String {
            let kept = affix.chars().filter(|c| is_signed || !is_sign(*c));
            kept.map(|c| if c == '%' { "%".into() } else { format!("\\{c}") }).collect()
        };
        format!("{}{places}{}", literal(before), literal(after))
    };
    let format = match (before, after) {
        ("" | "-", "") if places == "0" && digits(figure.body) < GENERAL_DIGITS => String::new(),
        _ if value >= 0.0 || (before == "-" && !after.contains(is_sign)) => section(false),
        // A second section says how a negative number is shown, such as in parentheses.
        _ => format!("{};{}", section(false), section(true)),
    };
    Some((value, format))
}

/// Of `2024-03-04`, perhaps with `10:15` or `10:15:00` after it.
pub fn date(iso: &str) -> Option<(f64, String)> {
    let field = |start: usize, length: usize, lead: &[u8]| {
        let digits = iso
            .get(start..start + length)
            .filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))?;
        (start == 0 || lead.contains(&iso.as_bytes()[start - 1]))
            .then(|| digits.parse::<i32>().ok())?
    };
    let (day, month, year) = (field(8, 2, b"-")?, field(5, 2, b"-")?, field(0, 4, b"")?);
    let time = || {
        let hours = field(11, 2, b" T").filter(|it| *it < 24)?;
        let minutes = field(14, 2, b":").filter(|it| *it < 60)?;
        Some(hours * 3600 + minutes * 60)
    };
    let (seconds, format) = match iso.len() {
        10 => (0, "yyyy-mm-dd"),
        16 => (time()?, "yyyy-mm-dd hh:mm"),
        19 => (time()? + field(17, 2, b":").filter(|it| *it < 60)?, "yyyy-mm-dd hh:mm:ss"),
        _ => return None,
    };
    // Years that start in March have their leap day last.
    let days = |year: i32, month: i32| {
        let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
        365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5
    };
    let is_real =
        (1..=12).contains(&month) && (1..=days(year, month + 1) - days(year, month)).contains(&day);
    let serial = days(year, month) + day - (days(1899, 12) + 30);
    (is_real && serial > FALSE_LEAP_DAY)
        .then(|| (f64::from(serial) + f64::from(seconds) / SECONDS_PER_DAY, format.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_shows_a_number_as_it_was_written() {
        let cases = [
            ("12", 12.0, ""),
            ("1,234.50", 1234.5, "#,##0.00"),
            ("-7.5%", -0.075, "0.0%"),
            ("$(4,200)", -4200.0, r"\$#,##0;\$\(#,##0\)"),
        ];
        for (text, value, format) in cases {
            assert_eq!(number(text, false), Some((value, format.into())), "{text}");
        }
        assert_eq!(
            [number("00501", false), number("1.", false), number("=1", false)],
            [None, None, None]
        );
    }

    #[test]
    fn only_real_days_are_dates() {
        assert_eq!(date("2024-02-29 18:00").map(|it| it.0), Some(45_351.75));
        assert_eq!(
            [date("2023-02-29"), date("1899-12-31"), date("2024-03-04T10:15Z")],
            [None, None, None]
        );
    }
}
