//! Automatic numbering: the label that each item of a list shows.

use satchel_document::Marker;

pub const MAX_LEVELS: usize = 10;
/// Longer than any real label, which is repeated for each item.
const MAX_PATTERN_CHARS: usize = 100;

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

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub numeral: Numeral,
    pub start: u32,
    /// The label, with `%1` to `%9` for the counters of the levels.
    pub pattern: String,
    /// Whether outer levels show as digits, whatever their own numerals.
    pub is_legal: bool,
}

pub type Levels = [Level; MAX_LEVELS];

/// Where a list stands at each level.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    shown: [Option<u32>; MAX_LEVELS],
    restarts: [Option<u32>; MAX_LEVELS],
}

impl Counters {
    /// Makes `number` the next one at `depth`.
    pub fn restart(&mut self, depth: u8, number: u32) {
        self.restarts[level_index(depth)] = Some(number);
    }

    /// Counts an item, and returns its label.
    pub fn next(&mut self, levels: &Levels, depth: u8) -> Option<Marker> {
        let index = level_index(depth);
        let level = &levels[index];
        let following = self.shown[index].map_or(level.start, |last| last.saturating_add(1));
        self.shown[index] = self.restarts[index].take().or(Some(following));
        self.shown[index + 1..].fill(None);
        if level.numeral == Numeral::Bullet {
            return Some(Marker::Bullet);
        }
        let mut label = String::new();
        let mut pattern = level.pattern.chars().take(MAX_PATTERN_CHARS).peekable();
        while let Some(character) = pattern.next() {
            let Some(digit) = pattern.next_if(|next| character == '%' && matches!(next, '1'..='9'))
            else {
                label.push(character);
                continue;
            };
            let outer = digit as usize - '1' as usize;
            let numeral = if level.is_legal { Numeral::Decimal } else { levels[outer].numeral };
            let number = match self.shown[outer] {
                None if outer < index => *self.shown[outer].insert(levels[outer].start),
                shown => shown.unwrap_or(levels[outer].start),
            };
            label.push_str(&numeral.spell(number));
        }
        Marker::parse(&label)
    }
}

fn level_index(depth: u8) -> usize {
    usize::from(depth).min(MAX_LEVELS - 1)
}

impl Numeral {
    pub fn spell(self, number: u32) -> String {
        match (self, number) {
            (Self::Bullet | Self::Hidden, _) => String::new(),
            (Self::TwoDigits, _) => format!("{number:02}"),
            (Self::Ordinal, _) => format!("{number}{}", ordinal_suffix(number)),
            (Self::LowerLetter, 1..=780) => {
                let letter = char::from(b'a' + ((number - 1) % 26) as u8);
                letter.to_string().repeat(number.div_ceil(26) as usize)
            }
            (Self::UpperLetter, _) => Self::LowerLetter.spell(number).to_uppercase(),
            (Self::LowerRoman, _) => Self::UpperRoman.spell(number).to_lowercase(),
            (Self::UpperRoman, 1..4000) => roman(number),
            (Self::Han, 1..100) => han(number as usize),
            (Self::Circled, 1..=20) => char::from_u32(0x245f + number).into_iter().collect(),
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
