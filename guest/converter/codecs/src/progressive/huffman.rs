//! Reads the Huffman codes of a JPEG.

use crate::jpeg::marker::{FIRST_RESTART, LAST_RESTART};
use std::rc::Rc;

#[derive(Default)]
pub struct Table {
    /// For each length from 1 on: the first 16 bits that are too high for it, and what turns one
    /// of its codes into an index of `symbols`.
    lengths: [(u32, i32); 16],
    symbols: Vec<u8>,
}

impl Table {
    /// Reads a segment of tables. The first four of `tables` are for DC coefficients, the rest for
    /// AC.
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
        let marker = self
            .rest
            .windows(2)
            .position(|pair| matches!(pair, [0xff, FIRST_RESTART..=LAST_RESTART]));
        *self = Self::new(marker.map_or(&[], |at| &self.rest[at + 2..]));
    }

    /// Takes up to 16 bits.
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
                // A zero follows each 0xff of data, to tell it from a marker.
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
