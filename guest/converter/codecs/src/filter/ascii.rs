//! The two filters that write bytes as ASCII.

use super::{Filter, Step};
use satchel_io::Result;

/// The input up to the mark that ends the data, and whether this is the end.
fn until(input: &[u8], mark: u8) -> (&[u8], bool) {
    memchr::memchr(mark, input).map_or((input, input.is_empty()), |end| (&input[..end], true))
}

#[derive(Default)]
pub struct Hex {
    high: Option<u8>,
}

impl Filter for Hex {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        let (input, is_last) = until(input, b'>');
        for digit in input.iter().copied().filter_map(hex_digit) {
            match self.high.take() {
                Some(high) => out.push(high | digit),
                None => self.high = Some(digit << 4),
            }
        }
        if !is_last {
            return Ok(Step::Used(input.len()));
        }
        out.extend(self.high);
        Ok(Step::Done)
    }
}

#[derive(Default)]
pub struct Base85 {
    value: u32,
    digits: usize,
}

impl Base85 {
    fn push(&mut self, digit: u8) {
        self.value = self.value.wrapping_mul(85).wrapping_add(digit.into());
        self.digits += 1;
    }
}

impl Filter for Base85 {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        if self.digits == 0 && input.starts_with(b"<~") {
            return Ok(Step::Used(2));
        }
        let (input, is_last) = until(input, b'~');
        for &byte in input {
            match byte {
                b'z' => out.extend([0; 4]),
                b'!'..=b'u' => self.push(byte - b'!'),
                _ => {}
            }
            if self.digits == 5 {
                out.extend(std::mem::take(self).value.to_be_bytes());
            }
        }
        if !is_last {
            return Ok(Step::Used(input.len()));
        }
        // A last group of fewer than five digits is padded with the highest, and gives one byte
        // fewer.
        let length = self.digits.saturating_sub(1);
        (self.digits..5).for_each(|_| self.push(84));
        out.extend(&self.value.to_be_bytes()[..length]);
        Ok(Step::Done)
    }
}

#[inline]
pub fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}
