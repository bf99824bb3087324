//! Parses a number format code.

use super::date::Field;
use super::{Kind, Section, Token};
use std::cmp::Ordering::{Equal, Greater, Less};

/// The sections for numbers: a fourth, or a last one with `@`, is for text.
pub(super) fn sections(code: &str) -> Vec<Section> {
    let (mut sections, mut rest) = (Vec::new(), Some(code));
    while let Some(code) = rest.filter(|_| sections.len() < 3) {
        let mut parser = Parser { rest: code, section: Section::default(), is_for_text: false };
        rest = parser.run();
        if !parser.is_for_text {
            sections.push(finish(parser.section));
        }
    }
    sections
}

struct Parser<'a> {
    rest: &'a str,
    section: Section,
    is_for_text: bool,
}

impl<'a> Parser<'a> {
    /// Parses one section, and returns what follows its semicolon.
    fn run(&mut self) -> Option<&'a str> {
        loop {
            if self.word("General") || self.word("G/標準") || self.word("G/通用格式") {
                self.push(Token::General);
            } else if self.word("AM/PM") || self.word("上午/下午") {
                self.push(Token::Date(Field::Meridiem { is_short: false }));
            } else if self.word("A/P") {
                self.push(Token::Date(Field::Meridiem { is_short: true }));
            } else {
                match self.next()? {
                    ';' => return Some(self.rest),
                    character => self.token(character),
                }
            }
        }
    }

    fn token(&mut self, character: char) {
        let follows_digit =
            matches!(self.section.tokens.last(), Some(Token::Digit(_) | Token::Point));
        match character.to_ascii_lowercase() {
            '"' => self.until('"').chars().for_each(|c| self.push(Token::Literal(c))),
            '[' => self.bracket(),
            '\\' => {
                let escaped = self.next();
                self.section.tokens.extend(escaped.map(Token::Literal));
            }
            // Padding and filling only align the cell.
            '_' | '*' => drop(self.next()),
            '@' => self.is_for_text = true,
            '0' | '#' | '?' => self.push(Token::Digit(character as u8)),
            '.' => self.push(Token::Point),
            '/' => self.push(Token::Slash),
            ',' if follows_digit && self.rest.starts_with(['0', '#', '?']) => {
                self.section.is_grouped = true;
            }
            ',' if follows_digit => self.section.scale -= 3,
            '%' => {
                self.section.scale += 2;
                self.push(Token::Literal('%'));
            }
            'e' if self.rest.starts_with(['+', '-']) && follows_digit => {
                let shows_plus = self.next() == Some('+');
                self.push(Token::Exponent { shows_plus });
            }
            // Libraries leave units such as `0 USD` unquoted; no date follows a digit's place.
            _ if self.section.tokens.iter().any(|token| matches!(token, Token::Digit(_))) => {
                self.push(Token::Literal(character))
            }
            letter @ ('y' | 'e' | 'm' | 'd' | 'h' | 's' | 'g') => self.date_field(letter),
            'a' if self.word("aa") => {
                let is_long = self.word("a");
                self.push(Token::Date(Field::Day(3 + u8::from(is_long))));
            }
            _ => self.push(Token::Literal(character)),
        }
    }

    fn date_field(&mut self, letter: char) {
        let mut length = 1u8;
        while self.word(letter.encode_utf8(&mut [0; 4])) {
            length = length.saturating_add(1);
        }
        self.push(Token::Date(match letter {
            'y' => Field::Year(length),
            // The year of an era shows as the common year, without the era's name.
            'e' => Field::Year(4),
            'g' => return,
            'm' => Field::Month(length),
            'd' => Field::Day(length),
            'h' => Field::Hour(length),
            _ => Field::Second(length),
        }));
    }

    /// A currency, an elapsed time or a condition. Colours and locales show nothing.
    fn bracket(&mut self) {
        let inside = self.until(']');
        let width = inside.len().min(2) as u8;
        let is_all = |letter| inside.chars().all(|c| c.eq_ignore_ascii_case(&letter));
        let elapsed =
            [('h', 3600), ('m', 60), ('s', 1)].into_iter().find(|(unit, _)| is_all(*unit));
        if let Some(currency) = inside.strip_prefix('$') {
            currency.chars().take_while(|c| *c != '-').for_each(|c| self.push(Token::Literal(c)));
        } else if let Some((_, seconds)) = elapsed.filter(|_| width > 0) {
            self.push(Token::Date(Field::Elapsed { seconds, width }));
        } else if let Ok(bound) = inside.trim_start_matches(['<', '>', '=']).trim().parse() {
            let orders = [('<', Less), ('=', Equal), ('>', Greater)];
            let given = orders.into_iter().filter(|(sign, _)| inside.contains(*sign));
            self.section.condition = Some((bound, given.map(|(_, order)| order).collect()));
        }
    }

    fn push(&mut self, token: Token) {
        self.section.tokens.push(token);
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn word(&mut self, word: &str) -> bool {
        let found = self.rest.split_at_checked(word.len());
        let found = found.filter(|(head, _)| head.eq_ignore_ascii_case(word));
        found.inspect(|(_, rest)| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> &'a str {
        let inside;
        (inside, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        inside
    }
}

fn finish(mut section: Section) -> Section {
    let tokens = &section.tokens;
    let has_digits = tokens.iter().any(|token| matches!(token, Token::Digit(_)));
    let has_seconds = tokens
        .iter()
        .any(|token| matches!(token, Token::Date(Field::Second(_) | Field::Elapsed { .. })));
    let is_fraction = |three: &[Token]| {
        matches!(
            three,
            [Token::Digit(_), Token::Slash, Token::Digit(_) | Token::Literal('1'..='9')]
        )
    };
    section.kind = if tokens.iter().any(|token| matches!(token, Token::Date(_)))
        && (!has_digits || (has_seconds && tokens.contains(&Token::Point)))
    {
        find_minutes(&mut section.tokens);
        Kind::Date
    } else if tokens.iter().any(|token| matches!(token, Token::Exponent { .. })) {
        Kind::Scientific
    } else if tokens.windows(3).any(is_fraction) {
        Kind::Fraction
    } else {
        Kind::Decimal
    };
    section
}

/// `m` means minutes after hours or before seconds.
fn find_minutes(tokens: &mut [Token]) {
    let as_field = |token: &Token| if let Token::Date(field) = token { Some(*field) } else { None };
    for index in 0..tokens.len() {
        let Token::Date(Field::Month(width @ 1..=2)) = tokens[index] else { continue };
        let before = tokens[..index].iter().rev().find_map(as_field);
        let after = tokens[index + 1..].iter().find_map(as_field);
        if matches!(before, Some(Field::Hour(_) | Field::Elapsed { .. }))
            || matches!(after, Some(Field::Second(_)))
        {
            tokens[index] = Token::Date(Field::Minute(width));
        }
    }
}
