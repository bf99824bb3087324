//! Fills a format's places for digits: fixed, scientific and fractional.

use super::digits::{self, Digits};
use super::{Section, Token};

const MAX_DENOMINATOR_PLACES: usize = 7;
/// A smaller remainder of a continued fraction comes from floating point, and counts as none.
const ROUNDING_ERROR: f64 = 1e-9;

pub(super) fn fixed(section: &Section, number: f64, is_negative: bool, out: &mut String) {
    let (whole, decimals) = split_at_point(&section.tokens);
    let digits = Digits::rounded(number, section.scale, places(decimals));
    if is_negative && (!digits.is_zero() || whole.contains(&Token::General)) {
        out.push('-');
    }
    if let Some(at) = whole.iter().position(|token| *token == Token::General) {
        whole[..at].iter().for_each(|token| literal(token, out));
        digits::general(number, out);
        return section.tokens[at..].iter().for_each(|token| literal(token, out));
    }
    mantissa(&section.tokens, &digits, section.is_grouped, out);
}

pub(super) fn scientific(section: &Section, number: f64, is_negative: bool, out: &mut String) {
    let at = section.tokens.iter().position(|token| matches!(token, Token::Exponent { .. }));
    let (head, tail) = section.tokens.split_at(at.unwrap_or(0));
    let (whole, decimals) = split_at_point(head);
    // Several places before the point ask for an exponent that is a multiple of their count.
    let step = places(whole).max(1);
    let mut exponent =
        (digits::significant(number).1 + digits::SIGNIFICANT - 1).div_euclid(step) * step;
    let mut digits = Digits::rounded(number, -exponent, places(decimals));
    if digits.whole_places() > step {
        exponent += step;
        digits = Digits::rounded(number, -exponent, places(decimals));
    }
    out.extend(is_negative.then_some('-'));
    mantissa(head, &digits, false, out);
    out.push_str(match tail.first() {
        _ if exponent < 0 => "E-",
        Some(Token::Exponent { shows_plus: true }) => "E+",
        _ => "E",
    });
    whole_part(tail, &Digits::new(exponent.unsigned_abs().into(), 0), false, out);
}

pub(super) fn fraction(section: &Section, number: f64, is_negative: bool, out: &mut String) {
    let tokens = &section.tokens[..];
    let is_digit = |token: &&Token| matches!(token, Token::Digit(_) | Token::Literal('0'..='9'));
    let slash = tokens.iter().position(|token| *token == Token::Slash).unwrap_or(0);
    let above = slash - tokens[..slash].iter().rev().take_while(is_digit).count();
    let (below, suffix) =
        tokens[slash + 1..].split_at(tokens[slash + 1..].iter().take_while(is_digit).count());
    let is_mixed = places(&tokens[..above]) > 0;
    let mut whole = if is_mixed { number.trunc() } else { 0.0 };
    let (mut numerator, denominator) = nearest_fraction(number - whole, below);
    if is_mixed && numerator == denominator {
        (whole, numerator) = (whole + 1.0, 0);
    }
    out.extend(is_negative.then_some('-'));
    let prefix = tokens[..above].iter().take_while(|token| !is_digit(token));
    prefix.for_each(|token| literal(token, out));
    let has_fraction = numerator > 0 || !is_mixed;
    if whole > 0.0 || !has_fraction {
        digits::general(whole, out);
        out.extend(has_fraction.then_some(' '));
    }
    if has_fraction {
        digits::padded(numerator, 1, out);
        out.push('/');
        digits::padded(denominator, 1, out);
    }
    suffix.iter().for_each(|token| literal(token, out));
}

/// `below` spells out the denominator, or gives the places that it may have.
fn nearest_fraction(number: f64, below: &[Token]) -> (u64, u64) {
    let below = &below[..below.len().min(MAX_DENOMINATOR_PLACES)];
    if let Some(Token::Literal(_)) = below.first() {
        let digit =
            |token: &Token| if let Token::Literal(c) = token { *c as u64 - '0' as u64 } else { 0 };
        let denominator = below.iter().fold(0, |sum, token| sum * 10 + digit(token)).max(1);
        return ((number * denominator as f64).round() as u64, denominator);
    }
    // The convergents of the continued fraction, for as long as they fit.
    let limit = 10f64.powi(below.len() as i32);
    let (mut before, mut last, mut rest) = ((1.0, 0.0), (number.trunc(), 1.0), number.fract());
    while rest > ROUNDING_ERROR {
        let term = (1.0 / rest + ROUNDING_ERROR).trunc();
        let next = (term * last.0 + before.0, term * last.1 + before.1);
        if next.1 >= limit {
            break;
        }
        (before, last, rest) = (last, next, 1.0 / rest - term);
    }
    (last.0 as u64, last.1 as u64)
}

fn mantissa(tokens: &[Token], digits: &Digits, is_grouped: bool, out: &mut String) {
    let (whole, decimals) = split_at_point(tokens);
    whole_part(whole, digits, is_grouped, out);
    if places(whole) == 0 && places(decimals) > 0 {
        (0..digits.whole_places()).rev().for_each(|place| out.push(digits.at(place)));
    }
    let mut place = 0;
    for token in decimals {
        let Token::Digit(kind) = token else {
            literal(token, out);
            continue;
        };
        place += 1;
        if *kind == b'0' || place <= digits.decimal_places() {
            out.push(digits.at(-place));
        }
    }
}

/// The first place takes all the digits that the others have no room for.
fn whole_part(tokens: &[Token], digits: &Digits, is_grouped: bool, out: &mut String) {
    let mut places_left = places(tokens);
    let mut next = places_left.max(digits.whole_places());
    let mut is_padding = false;
    for token in tokens {
        let Token::Digit(kind) = token else {
            literal(token, out);
            continue;
        };
        is_padding |= *kind == b'0';
        places_left -= 1;
        for place in (places_left..next).rev() {
            if is_padding || place < digits.whole_places() {
                out.push(digits.at(place));
                if is_grouped && place > 0 && place % 3 == 0 {
                    out.push(',');
                }
            }
        }
        next = places_left;
    }
}

pub(super) fn literal(token: &Token, out: &mut String) {
    match token {
        Token::Literal(character) => out.push(*character),
        Token::Point => out.push('.'),
        Token::Slash => out.push('/'),
        _ => {}
    }
}

fn split_at_point(tokens: &[Token]) -> (&[Token], &[Token]) {
    tokens.split_at(tokens.iter().position(|token| *token == Token::Point).unwrap_or(tokens.len()))
}

pub(super) fn places(tokens: &[Token]) -> i32 {
    tokens.iter().filter(|token| matches!(token, Token::Digit(_))).count() as i32
}
