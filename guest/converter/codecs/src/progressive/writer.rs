//! Writes the one scan of a baseline JPEG.

use super::Block;
use crate::jpeg::marker::{END_OF_IMAGE, HUFFMAN_TABLES, START_OF_SCAN};

/// The commonest symbols of AC coefficients, which get short codes. A symbol is a run of zeros in
/// its high four bits, and the next coefficient's size in the low ones. There are as many as a DC
/// coefficient has sizes, so both tables have the same short codes.
const SHORT: [u8; 12] = [0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x11, 0x12, 0x21, 0x31, 0x41];
const SHORT_BITS: u8 = 4;
const LONG_BITS: u8 = 10;
const END_OF_BLOCK: u8 = 0x00;
const SIXTEEN_ZEROS: u8 = 0xf0;
/// What a baseline file can hold of samples of 8 bits.
const MAX_COEFFICIENT: i16 = 1023;
/// Writes one scan of all coefficients, under two fixed tables.
pub struct Writer {
    out: Vec<u8>,
    /// Each symbol's code and length.
    codes: [(u32, u8); 256],
    /// Each component's last DC coefficient. The next is written as its difference from that.
    last: [i16; 4],
    held: u64,
    count: u8,
}

impl Writer {
    /// `out` holds the segments that come before the tables. `ids` are the components'.
    pub fn begin(mut out: Vec<u8>, ids: &[u8]) -> Self {
        let is_long = |symbol: &u8| {
            !SHORT.contains(symbol) && (matches!(symbol & 15, 1..=10) || *symbol == SIXTEEN_ZEROS)
        };
        let long: Vec<u8> = (0..=u8::MAX).filter(is_long).collect();
        let mut codes = [(0, 0); 256];
        let first_long = (SHORT.len() as u32) << (LONG_BITS - SHORT_BITS);
        SHORT.iter().zip(0..).for_each(|(it, code)| codes[usize::from(*it)] = (code, SHORT_BITS));
        long.iter()
            .zip(first_long..)
            .for_each(|(it, code)| codes[usize::from(*it)] = (code, LONG_BITS));
        let sizes: Vec<u8> = (0..SHORT.len() as u8).collect();
        for (name, short, long) in [(0x00, &sizes[..], &[][..]), (0x10, &SHORT, &long)] {
            let mut counts = [0; 16];
            counts[usize::from(SHORT_BITS) - 1] = short.len() as u8;
            counts[usize::from(LONG_BITS) - 1] = long.len() as u8;
            put_segment(&mut out, HUFFMAN_TABLES, &[&[name], &counts[..], short, long].concat());
        }
        let parts: Vec<u8> = ids.iter().flat_map(|id| [*id, 0]).collect();
        put_segment(
            &mut out,
            START_OF_SCAN,
            &[&[ids.len() as u8], &parts[..], &[0, 63, 0]].concat(),
        );
        Self { out, codes, last: [0; 4], held: 0, count: 0 }
    }

    pub fn size(&self) -> u64 {
        self.out.len() as u64
    }

    pub fn block(&mut self, component: usize, block: &Block) {
        let first = block[0].clamp(-MAX_COEFFICIENT - 1, MAX_COEFFICIENT);
        let (bits, size) = magnitude(first - std::mem::replace(&mut self.last[component], first));
        self.put(size.into(), SHORT_BITS);
        self.put(bits, size);
        let mut zeros = 0;
        for &coefficient in &block[1..] {
            if coefficient == 0 {
                zeros += 1;
                continue;
            }
            (0..zeros / 16).for_each(|_| self.put_symbol(SIXTEEN_ZEROS));
            let (bits, size) = magnitude(coefficient.clamp(-MAX_COEFFICIENT, MAX_COEFFICIENT));
            self.put_symbol((zeros % 16) << 4 | size);
            self.put(bits, size);
            zeros = 0;
        }
        if zeros > 0 {
            self.put_symbol(END_OF_BLOCK);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        // The last byte is filled with ones.
        self.put(0x7f, 7);
        self.out.extend([0xff, END_OF_IMAGE]);
        self.out
    }

    #[inline]
    fn put_symbol(&mut self, symbol: u8) {
        let (code, length) = self.codes[usize::from(symbol)];
        self.put(code, length);
    }

    #[inline]
    fn put(&mut self, bits: u32, count: u8) {
        (self.held, self.count) = (self.held << count | u64::from(bits), self.count + count);
        while self.count >= 8 {
            self.count -= 8;
            match (self.held >> self.count) as u8 {
                0xff => self.out.extend([0xff, 0]),
                byte => self.out.push(byte),
            }
        }
    }
}

/// The bits that stand for a number, and how many they are. Those of a negative one are inverted.
fn magnitude(number: i16) -> (u32, u8) {
    let size = (u16::BITS - number.unsigned_abs().leading_zeros()) as u8;
    ((number - i16::from(number < 0)) as u32 & ((1 << size) - 1), size)
}

fn put_segment(out: &mut Vec<u8>, marker: u8, body: &[u8]) {
    out.extend([0xff, marker].iter().chain(&(body.len() as u16 + 2).to_be_bytes()).chain(body));
}
