//! Numbers as people write them: `1.234,50 €`, `(4,200)`, `1 500-`, `15%`.

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₴₫฿¢￥円元";
const CURRENCY_WORDS: [&str; 31] = [
    "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK",
    "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR", "US$", "R$", "C$", "A$", "kr", "kr.", "Kč", "zł",
    "Ft", "Fr.", "Rs", "Rs.",
];
/// A longer run of digits would lose some as a number.
const MAX_DIGITS: usize = 15;
/// With a plus before them, so many digits are a telephone number.
const PHONE_DIGITS: usize = 9;
const MAX_BYTES: usize = 48;
/// With 15 digits before it, a larger exponent would come near the end of what a float holds.
const MAX_EXPONENT: i32 = 290;

/// A number whose decimal mark is not known yet.
pub struct Figure<'a> {
    /// The digits, with the marks between them.
    pub body: &'a str,
    exponent: i32,
    is_negative: bool,
    has_plus: bool,
    /// A currency, `%`, or nothing.
    pub unit: &'a str,
}

impl<'a> Figure<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() <= MAX_BYTES)?;
        if bytes.first()?.is_ascii_digit()
            && bytes.iter().all(|it| it.is_ascii_digit() || *it == b'.')
            && !text.ends_with('.')
        {
            return Some(Self {
                body: text,
                exponent: 0,
                is_negative: false,
                has_plus: false,
                unit: "",
            });
        }
        let mut start = bytes.iter().position(u8::is_ascii_digit)?;
        let end = bytes.iter().rposition(u8::is_ascii_digit)? + 1;
        if let [rest @ .., b'.' | b','] = &bytes[..start]
            && !rest.last().is_some_and(u8::is_ascii_alphabetic)
        {
            start -= 1;
        }
        let (body, exponent) = split_exponent(&text[start..end])?;
        let mut figure = Self { body, exponent, is_negative: false, has_plus: false, unit: "" };
        if body.len() < text.len() {
            // `12,-` is twelve with no cents.
            let after = &text[end..];
            let after = [",-", ".-", ",–", ".–"].iter().find_map(|it| after.strip_prefix(it));
            figure.take_affix(&text[..start])?;
            figure.take_affix(after.unwrap_or(&text[end..]))?;
        }
        Some(figure)
    }

    fn take_affix(&mut self, affix: &'a str) -> Option<()> {
        let is_minus = |c: char| matches!(c, '-' | '−' | '–' | '(' | '▲' | '△');
        self.is_negative |= affix.contains(is_minus);
        self.has_plus |= affix.contains('+');
        let unit =
            affix.trim_matches(|c: char| is_minus(c) || c.is_whitespace() || "+)".contains(c));
        let is_sign = unit.chars().count() == 1 && CURRENCY_SIGNS.contains(unit);
        if unit == "%" || is_sign || CURRENCY_WORDS.contains(&unit) {
            self.unit = unit;
        } else if !unit.is_empty() {
            return None;
        }
        Some(())
    }

    /// Whether it names something, such as `00501`, and would be harmed as a number.
    pub fn is_code(&self) -> bool {
        let length = self.body.len();
        let would_lose_digits = (length > 1 && self.body.starts_with('0'))
            || length > MAX_DIGITS
            || (self.has_plus && length >= PHONE_DIGITS);
        would_lose_digits && self.body.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether it has a fraction. None if it cannot be a number with this decimal mark.
    pub fn has_fraction(&self, has_decimal_comma: bool) -> Option<bool> {
        let (_, fraction) = self.parts(has_decimal_comma)?;
        Some(!fraction.is_empty() || self.exponent != 0 || self.unit == "%")
    }

    pub fn value(&self, has_decimal_comma: bool) -> Option<f64> {
        let (whole, fraction) = self.parts(has_decimal_comma)?;
        let digits = || whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let power = self.exponent - fraction.len() as i32 - if self.unit == "%" { 2 } else { 0 };
        // Both sides of the division are exact, so the quotient is the nearest number.
        let size = if whole.len() + fraction.len() <= MAX_DIGITS && (-18..=0).contains(&power) {
            let scaled = digits().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
            scaled as f64 / 10u64.pow(power.unsigned_abs()) as f64
        } else {
            format!("{}e{power}", String::from_iter(digits().map(char::from))).parse().ok()?
        };
        Some(if self.is_negative { -size } else { size })
    }

    /// Whether the decimal mark decides what it is, as in `1.234`.
    pub fn has_mark(&self) -> bool {
        self.body.bytes().any(|byte| matches!(byte, b'.' | b','))
    }

    /// What stands before and after the decimal mark.
    pub fn parts(&self, has_decimal_comma: bool) -> Option<(&'a str, &'a str)> {
        let mark = if has_decimal_comma { b',' } else { b'.' };
        let (whole, fraction) = match self.body.bytes().position(|byte| byte == mark) {
            Some(at) => (&self.body[..at], &self.body[at + 1..]),
            None => (self.body, ""),
        };
        (is_digits(fraction) && (is_digits(whole) || is_grouped(whole)))
            .then_some((whole, fraction))
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In threes, or in the Indian way: `12,34,567`.
fn is_grouped(whole: &str) -> bool {
    if whole.bytes().nth_back(3).is_none_or(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    if !(separator.is_whitespace() || matches!(separator, ',' | '.' | '\'' | '’')) {
        return false;
    }
    let mut groups = whole.split(separator);
    let (first, last) = (groups.next().unwrap_or_default(), groups.next_back().unwrap_or_default());
    let is_inner =
        |it: &str| is_digits(it) && (it.len() == 3 || (it.len() == 2 && separator == ','));
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (last.len() == 3 && is_digits(last))
        && groups.all(is_inner)
}

/// The digits and the exponent. None for `12E3`, which has neither a sign nor a fraction, and is
/// more often a name.
fn split_exponent(body: &str) -> Option<(&str, i32)> {
    let Some(at) = body.bytes().position(|byte| byte | 0x20 == b'e') else {
        return Some((body, 0));
    };
    let (digits, exponent) = (&body[..at], &body[at + 1..]);
    let is_plain = exponent.starts_with(['+', '-']) || digits.contains(['.', ',']);
    let exponent = exponent
        .parse()
        .ok()
        .filter(|it: &i32| is_plain && (-MAX_EXPONENT..MAX_EXPONENT).contains(it))?;
    Some((digits, exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let cases = [
            ("1,234.50", Some(1234.5), None),
            ("1.234,50 €", None, Some(1234.5)),
            ("1.234", Some(1.234), Some(1234.0)),
            ("0,125", None, Some(0.125)),
            ("(4,200)", Some(-4200.0), Some(-4.2)),
            ("$ (12.5)", Some(-12.5), None),
            ("1\u{a0}500-", Some(-1500.0), Some(-1500.0)),
            ("CHF 1'250.–", Some(1250.0), Some(1250.0)),
            ("−7.1%", Some(-0.071), None),
            ("Rs. 12,34,567", Some(1_234_567.0), None),
            (".5", Some(0.5), None),
            ("1.5E-3", Some(0.0015), None),
            ("0.12345678901234567", Some(0.123_456_789_012_345_67), None),
        ];
        for (text, point, comma) in cases {
            let figure = Figure::of(text).unwrap();
            assert_eq!([false, true].map(|it| figure.value(it)), [point, comma], "{text}");
        }
    }

    #[test]
    fn other_texts_with_digits_are_no_numbers() {
        for text in ["A-17", "12 kg", "2020-12-15", "1.2.3", "12E3", "10.0.0.1", "5-7", "12 34"] {
            let value = Figure::of(text).and_then(|it| it.value(false).or(it.value(true)));
            assert_eq!(value, None, "{text}");
        }
        for text in ["00501", "4111111111111111", "+4917012345678"] {
            assert!(Figure::of(text).unwrap().is_code(), "{text}");
        }
    }
}
