//! The decimal digits of a number, to the fifteen that a spreadsheet keeps.

use std::fmt::Write;
use std::io::Write as _;

pub const SIGNIFICANT: i32 = 15;
const POWERS: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
/// The powers of ten for which the General format writes no exponent.
const PLAIN_MAGNITUDES: std::ops::Range<i32> = -9..21;

/// A number that is not negative: some digits, times a power of ten.
pub struct Digits {
    /// The lowest first.
    digits: [u8; 20],
    count: i32,
    exponent: i32,
}

impl Digits {
    /// `number` times ten to the `scale`, rounded half up to `decimals` places.
    pub fn rounded(number: f64, scale: i32, decimals: i32) -> Self {
        let power = usize::try_from(scale + decimals).ok().and_then(|places| POWERS.get(places));
        if let Some(scaled) = power.map(|power| number * power).filter(|scaled| *scaled < 1e11) {
            // 1.005 is stored a hair below itself, and must still round up.
            return Self::new((scaled * (1.0 + 4.0 * f64::EPSILON) + 0.5) as u64, -decimals);
        }
        let (whole, exponent) = significant(number);
        match u32::try_from(-decimals - exponent - scale) {
            Ok(dropped) => {
                let unit = 10u64.pow(dropped.min(18));
                Self::new((whole + unit / 2) / unit, -decimals)
            }
            Err(_) => Self::new(whole, exponent + scale),
        }
    }

    pub fn new(mut whole: u64, exponent: i32) -> Self {
        let (mut digits, mut count) = ([0; 20], 0);
        while whole > 0 {
            digits[count] = (whole % 10) as u8;
            (whole, count) = (whole / 10, count + 1);
        }
        Self { digits, count: count as i32, exponent }
    }

    pub fn is_zero(&self) -> bool {
        self.count == 0
    }

    /// How many digits stand before the point.
    pub fn whole_places(&self) -> i32 {
        if self.is_zero() { 0 } else { (self.count + self.exponent).max(0) }
    }

    /// How many digits stand after the point, without trailing zeros.
    pub fn decimal_places(&self) -> i32 {
        let lowest = self.digits.iter().position(|digit| *digit != 0);
        lowest.map_or(0, |lowest| (-self.exponent - lowest as i32).max(0))
    }

    /// The digit that counts ten to the `place`.
    #[inline]
    pub fn at(&self, place: i32) -> char {
        let digit = usize::try_from(place - self.exponent).ok().and_then(|at| self.digits.get(at));
        // The mask tells the compiler that the character takes one byte.
        char::from(b'0' | digit.unwrap_or(&0) & 0xf)
    }
}

/// The first fifteen digits, and the power of ten of the last.
pub fn significant(number: f64) -> (u64, i32) {
    let mut buffer = [0; 32];
    let _ = write!(&mut buffer[..], "{number:.14e}");
    let text = str::from_utf8(&buffer).unwrap_or_default().trim_end_matches('\0');
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let digits = digits.bytes().filter(u8::is_ascii_digit);
    let whole = digits.fold(0, |whole, digit| whole * 10 + u64::from(digit - b'0'));
    (whole, exponent.parse().unwrap_or(0) - (SIGNIFICANT - 1))
}

/// Writes a whole number with at least `width` digits.
pub fn padded(number: u64, width: u8, out: &mut String) {
    // Most are the fields of dates.
    if let (Ok(small @ ..100), 2) = (u8::try_from(number), width) {
        return out.extend([char::from(b'0' + small / 10), char::from(b'0' + small % 10)]);
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    (digits.len()..width.into()).for_each(|_| out.push('0'));
    out.push_str(if (number, width) == (0, 0) { "" } else { digits });
}

/// The General format. Unlike Excel it keeps all fifteen digits, however narrow the column.
pub fn general(number: f64, out: &mut String) {
    if !number.is_finite() {
        return out.push_str("#NUM!");
    }
    if number < 0.0 {
        out.push('-');
    }
    let number = number.abs();
    // Whole numbers, and those with up to four decimals, are spared the slow way through text.
    let (whole, exponent) = match number * 1e4 {
        _ if number < 1e15 && number == (number as u64) as f64 => {
            return padded(number as u64, 1, out);
        }
        scaled if scaled < 1e15 && (scaled as u64) as f64 / 1e4 == number => (scaled as u64, -4),
        _ => significant(number),
    };
    let magnitude = exponent + whole.checked_ilog10().unwrap_or(0) as i32;
    let shift = if PLAIN_MAGNITUDES.contains(&magnitude) { 0 } else { magnitude };
    let digits = Digits::new(whole, exponent - shift);
    for place in (-digits.decimal_places()..digits.whole_places().max(1)).rev() {
        if place == -1 {
            out.push('.');
        }
        out.push(digits.at(place));
    }
    if shift != 0 {
        let _ = write!(out, "E{shift:+03}");
    }
}
