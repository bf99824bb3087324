//! Excel's number formats: a value as the person sees it. Writing one allocates nothing.
//!
//! `ssfmt` took 4 to 8 times as long for a number, and differed on 12 of 50 cases in the tests: it
//! cuts a 13-digit id to `4.00638E+12`, and rounds the last second of a year back to the day's
//! start.

mod date;
mod decimal;
mod digits;
mod parse;

pub use date::{Epoch, date_serial};

use std::cmp::Ordering;

/// Excel allows 255 characters.
const MAX_CODE_BYTES: usize = 512;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Literal(char),
    /// A place for a digit: `0`, `#` or `?`.
    Digit(u8),
    Point,
    Exponent {
        shows_plus: bool,
    },
    Slash,
    General,
    Date(date::Field),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Decimal,
    Date,
    Scientific,
    Fraction,
}

/// One of the parts between semicolons.
#[derive(Clone, Debug, Default)]
struct Section {
    tokens: Vec<Token>,
    kind: Kind,
    /// The power of ten that percent signs and trailing commas multiply by.
    scale: i32,
    is_grouped: bool,
    /// A bound, and the comparisons to it that select this section.
    condition: Option<(f64, Vec<Ordering>)>,
}

/// The default is General.
#[derive(Clone, Debug, Default)]
pub struct NumberFormat {
    sections: Vec<Section>,
    /// Whether its fourth section, which is for text, is empty.
    pub hides_text: bool,
    /// Whether it may overrule the colour of the font.
    pub has_colour: bool,
}

impl NumberFormat {
    pub fn parse(code: &str) -> Self {
        let is_general = code.is_empty() || code.eq_ignore_ascii_case("General");
        if is_general || code.len() > MAX_CODE_BYTES {
            return Self::default();
        }
        let hides_text = code.ends_with(';') && code.split(';').count() == 4;
        // Of all that stands in brackets, only a colour is taken to start with three letters.
        let names_colour =
            |rest: &str| rest.bytes().take(3).filter(u8::is_ascii_alphabetic).count() == 3;
        let has_colour = code.split('[').skip(1).any(names_colour);
        Self { sections: parse::sections(code), hides_text, has_colour }
    }

    /// About how many bytes the parsed `code` takes.
    pub fn cost(code: &str) -> usize {
        code.len().min(MAX_CODE_BYTES) * size_of::<Token>() + 4 * size_of::<Section>()
    }

    pub fn is_general(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn held_bytes(&self) -> usize {
        self.sections.iter().map(|it| size_of::<Section>() + size_of_val(&it.tokens[..])).sum()
    }

    /// Whether it shows per cent.
    pub fn is_percent(&self) -> bool {
        self.sections.first().is_some_and(|section| section.scale == 2)
    }

    /// Writes a number as it is stored, with all its digits. A date is written as in ISO 8601.
    pub fn write_stored(&self, number: f64, epoch: Epoch, out: &mut String) {
        match self.section(number) {
            Some((section, _)) if section.kind == Kind::Date && number.is_finite() => {
                date::write_iso(&section.tokens, number, epoch, out);
            }
            _ => digits::general(number, out),
        }
    }

    pub fn write(&self, number: f64, epoch: Epoch, out: &mut String) {
        let Some((section, is_signed)) = self.section(number).filter(|_| number.is_finite()) else {
            return digits::general(number, out);
        };
        let is_negative = number < 0.0 && (is_signed || self.looks_positive(section, number));
        match section.kind {
            Kind::Date => date::write(&section.tokens, number, epoch, out),
            Kind::Decimal => decimal::fixed(section, number.abs(), is_negative, out),
            Kind::Scientific => decimal::scientific(section, number.abs(), is_negative, out),
            Kind::Fraction => decimal::fraction(section, number.abs(), is_negative, out),
        }
    }

    /// Whether nothing but its colour tells a negative number in this section from a positive one.
    fn looks_positive(&self, section: &Section, number: f64) -> bool {
        let positive = self.section(-number).map_or(&[][..], |(positive, _)| &positive.tokens);
        let is_figure = |token: &Token| matches!(token, Token::Digit(_) | Token::General);
        let is_own_mark = |token: &Token| {
            matches!(token, Token::Literal(c) if !c.is_whitespace()) && !positive.contains(token)
        };
        section.tokens.iter().any(is_figure) && !section.tokens.iter().any(is_own_mark)
    }

    /// The section for a number, and whether a minus must be added to it. Without conditions, one
    /// section is for all numbers, a second for negative ones, and a third for zero.
    fn section(&self, number: f64) -> Option<(&Section, bool)> {
        let count = self.sections.len();
        self.sections.iter().enumerate().find_map(|(index, section)| {
            let (fits, is_for_negatives) = match (&section.condition, index) {
                (Some((bound, orders)), _) => {
                    let fits = orders.contains(&number.partial_cmp(bound)?);
                    (fits, *bound <= 0.0 && !orders.contains(&Ordering::Greater))
                }
                (None, 0) => (count == 1 || number > 0.0 || (count == 2 && number == 0.0), false),
                (None, 1) => {
                    (count == 2 || number < 0.0, self.sections[0].condition.is_none() || count > 2)
                }
                (None, _) => (true, false),
            };
            fits.then_some((section, !is_for_negatives))
        })
    }
}

/// Writes a fraction of one as a percentage, with all its digits.
pub fn write_percent(number: f64, out: &mut String) {
    digits::general(number * 100.0, out);
    out.push('%');
}

#[cfg(test)]
mod tests;
