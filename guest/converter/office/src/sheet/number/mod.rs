//! Excel's number formats: a value as the person sees it. Writing one allocates nothing.
//!
//! `ssfmt` took 4 to 8 times as long for a number, and differed on 12 of 50 cases in the tests: it
//! cuts a 13-digit id to `4.00638E+12`, and rounds the last second of a year back to the day's start.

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
}

impl NumberFormat {
    pub fn parse(code: &str) -> Self {
        let is_general = code.is_empty() || code.eq_ignore_ascii_case("General");
        if is_general || code.len() > MAX_CODE_BYTES {
            return Self::default();
        }
        Self { sections: parse::sections(code) }
    }

    /// About how many bytes the parsed `code` takes.
    pub fn cost(code: &str) -> usize {
        code.len().min(MAX_CODE_BYTES) * size_of::<Token>() + 4 * size_of::<Section>()
    }

    pub fn is_general(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn write(&self, number: f64, epoch: Epoch, out: &mut String) {
        let Some((section, is_signed)) = self.section(number).filter(|_| number.is_finite()) else {
            return digits::general(number, out);
        };
        let is_negative = is_signed && number < 0.0;
        match section.kind {
            Kind::Date => date::write(&section.tokens, number, epoch, out),
            Kind::Decimal => decimal::fixed(section, number.abs(), is_negative, out),
            Kind::Scientific => decimal::scientific(section, number.abs(), is_negative, out),
            Kind::Fraction => decimal::fraction(section, number.abs(), is_negative, out),
        }
    }

    /// The section for a number, and whether a minus must be added to it.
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

#[cfg(test)]
mod tests;
