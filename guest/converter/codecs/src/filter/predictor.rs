//! The PNG and TIFF predictors, which store each sample as its difference from its neighbours.

use super::{Filter, Setting, Step};
use satchel_io::{Error, Result};

/// Far wider than any image that the pixel limit lets through.
const MAX_ROW_BYTES: u64 = 1 << 20;
/// From this number on, each row starts with a byte that names its PNG filter. Number 2 is TIFF's.
const FIRST_PNG_PREDICTOR: u32 = 10;

struct Predictor {
    is_png: bool,
    colors: usize,
    bits: usize,
    /// The row being read, with PNG's tag byte.
    row: Vec<u8>,
    above: Vec<u8>,
}

/// The predictor that a filter's parameters ask for.
pub fn predictor(setting: Setting) -> Result<Option<Box<dyn Filter>>> {
    let Some(kind @ 2..) = setting("Predictor") else { return Ok(None) };
    let (colors, bits) = (setting("Colors").unwrap_or(1), setting("BitsPerComponent").unwrap_or(8));
    let pixel_bits = u64::from(colors.min(64)) * u64::from(bits.min(32));
    let length = (pixel_bits * u64::from(setting("Columns").unwrap_or(1))).div_ceil(8);
    if !(1..=MAX_ROW_BYTES).contains(&length) || colors > 32 || ![1, 2, 4, 8, 16].contains(&bits) {
        return Err(Error::corrupt("A stream of the PDF has an impossible predictor."));
    }
    let (colors, bits) = (colors as usize, bits as usize);
    let above = vec![0; length as usize];
    Ok(Some(Box::new(Predictor {
        is_png: kind >= FIRST_PNG_PREDICTOR,
        colors,
        bits,
        row: Vec::new(),
        above,
    })))
}

impl Filter for Predictor {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        let (length, mut rest) = (self.above.len() + usize::from(self.is_png), input);
        while !rest.is_empty() {
            let (taken, left) = rest.split_at(rest.len().min(length - self.row.len()));
            self.row.extend_from_slice(taken);
            rest = left;
            if self.row.len() == length {
                self.end_row(out);
            }
        }
        if input.is_empty() && !self.row.is_empty() {
            self.end_row(out);
        }
        Ok(Step::Used(input.len()))
    }
}

impl Predictor {
    fn end_row(&mut self, out: &mut Vec<u8>) {
        let (tag, row) = self.row.split_at_mut(self.is_png.into());
        match tag {
            [tag] => undo_png(*tag, row, &self.above, (self.colors * self.bits).div_ceil(8)),
            _ => undo_tiff(row, self.colors, self.bits),
        }
        self.above[..row.len()].copy_from_slice(row);
        out.extend_from_slice(row);
        self.row.clear();
    }
}

fn undo_png(tag: u8, row: &mut [u8], above: &[u8], pixel: usize) {
    fn undo(row: &mut [u8], above: &[u8], pixel: usize, predict: impl Fn(u8, u8, u8) -> u8) {
        for at in 0..row.len() {
            let (left, corner) = at.checked_sub(pixel).map_or((0, 0), |at| (row[at], above[at]));
            row[at] = row[at].wrapping_add(predict(left, above[at], corner));
        }
    }
    match tag {
        1 => undo(row, above, pixel, |left, _, _| left),
        2 => undo(row, above, pixel, |_, up, _| up),
        3 => undo(row, above, pixel, |left, up, _| left.midpoint(up)),
        4 => undo(row, above, pixel, paeth),
        _ => {}
    }
}

fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let estimate = i16::from(left) + i16::from(up) - i16::from(corner);
    let distance = |byte: u8| (estimate - i16::from(byte)).abs();
    let nearer = |best: u8, next: u8| if distance(next) < distance(best) { next } else { best };
    nearer(nearer(left, up), corner)
}

fn undo_tiff(row: &mut [u8], colors: usize, bits: usize) {
    if bits == 16 {
        let (samples, _) = row.as_chunks_mut::<2>();
        for at in colors..samples.len() {
            let left = u16::from_be_bytes(samples[at - colors]);
            samples[at] = u16::from_be_bytes(samples[at]).wrapping_add(left).to_be_bytes();
        }
        return;
    }
    let mask = u8::MAX >> (8 - bits);
    let place = |sample: usize| (sample * bits / 8, 8 - bits - sample * bits % 8);
    for sample in colors..row.len() * 8 / bits {
        let ((at, shift), (left_at, left_shift)) = (place(sample), place(sample - colors));
        let sum = (row[at] >> shift).wrapping_add(row[left_at] >> left_shift) & mask;
        row[at] = row[at] & !(mask << shift) | sum << shift;
    }
}
