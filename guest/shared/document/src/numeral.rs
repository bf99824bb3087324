//! The ways in which a list counts.

/// After `z` come `aa`, `bb` and so on. This keeps a label to 30 letters.
const MAX_LETTERED: u32 = 26 * 30;
/// Unicode has the circled numbers from 1 to 20 in a row.
const CIRCLED_ONE: u32 = '①' as u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numeral {
    #[default]
    Bullet,
    Hidden,
    Decimal,
    TwoDigits,
    Ordinal,
    LowerLetter,
    UpperLetter,
    LowerRoman,
    UpperRoman,
    Han,
    Circled,
}

impl Numeral {
    pub fn spell(self, number: u32) -> String {
        match (self, number) {
            (Self::Bullet | Self::Hidden, _) => String::new(),
            (Self::TwoDigits, _) => format!("{number:02}"),
            (Self::Ordinal, _) => format!("{number}{}", ordinal_suffix(number)),
            (Self::LowerLetter, 1..=MAX_LETTERED) => {
                let letter = char::from(b'a' + ((number - 1) % 26) as u8);
                letter.to_string().repeat(number.div_ceil(26) as usize)
            }
            (Self::UpperLetter, _) => Self::LowerLetter.spell(number).to_uppercase(),
            (Self::LowerRoman, _) => Self::UpperRoman.spell(number).to_lowercase(),
            (Self::UpperRoman, 1..4000) => roman(number),
            (Self::Han, 1..100) => han(number as usize),
            (Self::Circled, 1..=20) => {
                char::from_u32(CIRCLED_ONE + number - 1).into_iter().collect()
            }
            _ => number.to_string(),
        }
    }
}

fn ordinal_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut text = String::new();
    for (value, letters) in values.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        text.push_str(&letters.repeat((number / value) as usize));
        number %= value;
    }
    text
}

fn han(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    match (number / 10, DIGITS[number % 10]) {
        (0, ones) => ones.into(),
        (1, ones) => format!("十{ones}"),
        (tens, ones) => format!("{}十{ones}", DIGITS[tens]),
    }
}
