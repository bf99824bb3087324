//! Reads and writes the Huffman codes of a JPEG.

use super::Block;
use std::rc::Rc;

#[derive(Default)]
pub struct Table {
    /// For each length from 1 on: the first 16 bits that are too high for it, and what turns one
    /// of its codes into an index of `symbols`.
    lengths: [(u32, i32); 16],
    symbols: Vec<u8>,
}

impl Table {
    /// The first four of `tables` are for first coefficients, and the rest for the others.
    pub fn read_all(mut segment: &[u8], tables: &mut [Rc<Self>; 8]) -> Option<()> {
        while let [name, rest @ ..] = segment {
            let (counts, rest) = rest.split_first_chunk::<16>()?;
            let (mut code, mut total) = (0, 0);
            let lengths = std::array::from_fn(|index| {
                let offset = total - code as i32;
                total += i32::from(counts[index]);
                let end = code + u32::from(counts[index]);
                code = end << 1;
                (end << (15 - index), offset)
            });
            let symbols;
            (symbols, segment) = rest.split_at_checked(total as usize)?;
            let slot = usize::from((name >> 4 & 1) * 4 + (name & 3));
            tables[slot] = Rc::new(Self { lengths, symbols: symbols.into() });
        }
        Some(())
    }
}

/// The bits of a scan. Past its end, or a restart marker, they are zeros.
pub struct Bits<'a> {
    rest: &'a [u8],
    /// From the highest bit on.
    held: u64,
    count: u8,
}

impl<'a> Bits<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, held: 0, count: 0 }
    }

    pub fn restart(&mut self) {
        let marker = self.rest.windows(2).position(|pair| matches!(pair, [0xff, 0xd0..=0xd7]));
        *self = Self::new(marker.map_or(&[], |at| &self.rest[at + 2..]));
    }

    /// Up to 16.
    #[inline]
    pub fn take(&mut self, count: u8) -> u32 {
        let bits = self.peek() >> (16 - count);
        (self.held, self.count) = (self.held << count, self.count - count);
        bits
    }

    /// A number of `size` bits, of which those that start with a zero are negative.
    #[inline]
    pub fn signed(&mut self, size: u8) -> i16 {
        let bits = self.take(size) as i32;
        (if bits * 2 < 1 << size { bits + 1 - (1 << size) } else { bits }) as i16
    }

    #[inline]
    pub fn symbol(&mut self, table: &Table) -> Option<u8> {
        let ahead = self.peek();
        let index = table.lengths.iter().position(|(end, _)| ahead < *end)?;
        let code = self.take(index as u8 + 1) as i32;
        table.symbols.get(usize::try_from(code + table.lengths[index].1).ok()?).copied()
    }

    #[inline]
    fn peek(&mut self) -> u32 {
        while self.count < 16 {
            let byte;
            (byte, self.rest) = match self.rest {
                [0xff, 0, rest @ ..] => (0xff, rest),
                [0xff, ..] | [] => (0, self.rest),
                [byte, rest @ ..] => (*byte, rest),
            };
            self.held |= u64::from(byte) << (56 - self.count);
            self.count += 8;
        }
        (self.held >> 48) as u32
    }
}

/// These symbols are the commonest, or are sizes of first coefficients, and get short codes.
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
    /// Each component's last first coefficient.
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
            put_segment(&mut out, 0xc4, &[&[name], &counts[..], short, long].concat());
        }
        let parts: Vec<u8> = ids.iter().flat_map(|id| [*id, 0]).collect();
        put_segment(&mut out, 0xda, &[&[ids.len() as u8], &parts[..], &[0, 63, 0]].concat());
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
        self.put(0x7f, 7);
        self.out.extend(b"\xff\xd9");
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

/// The bits that [`Bits::signed`] reads as this number, and how many they are.
fn magnitude(number: i16) -> (u32, u8) {
    let size = (u16::BITS - number.unsigned_abs().leading_zeros()) as u8;
    ((number - i16::from(number < 0)) as u32 & ((1 << size) - 1), size)
}

fn put_segment(out: &mut Vec<u8>, marker: u8, body: &[u8]) {
    out.extend([0xff, marker].iter().chain(&(body.len() as u16 + 2).to_be_bytes()).chain(body));
}
