//! One scan of a progressive JPEG: some bits of some coefficients of every block.

use super::huffman::{Bits, Table};
use super::{Block, Frame};
use std::rc::Rc;

/// A component that the scan covers.
struct Part {
    component: usize,
    table: Rc<Table>,
    /// The last block's DC coefficient.
    last: i16,
}

pub struct Scan<'a> {
    bits: Bits<'a>,
    parts: Vec<Part>,
    /// The first and the last coefficient.
    band: (usize, usize),
    /// Whether it adds one bit to what an earlier scan gave.
    is_refinement: bool,
    /// The place of the lowest bit that it gives.
    shift: u8,
    /// So many blocks still have no new coefficient in the band.
    empty_blocks: u32,
    restart_interval: u16,
    units_since_restart: u16,
}

impl<'a> Scan<'a> {
    pub fn open(
        header: &[u8],
        data: &'a [u8],
        frame: &Frame,
        tables: &[Rc<Table>; 8],
        restart_interval: u16,
    ) -> Option<Self> {
        let [1..=4, ref list @ .., first, last @ ..64, precision] = *header else { return None };
        let part = |&[id, selectors]: &[u8; 2]| {
            let component = frame.components.iter().position(|it| it.id == id)?;
            let table = if first == 0 { selectors >> 4 & 3 } else { 4 + (selectors & 3) };
            Some(Part { component, table: Rc::clone(&tables[usize::from(table)]), last: 0 })
        };
        let parts: Vec<_> = list.as_chunks().0.iter().map(part).collect::<Option<_>>()?;
        (1..=frame.components.len()).contains(&parts.len()).then(|| Self {
            bits: Bits::new(data),
            parts,
            band: (first.into(), last.into()),
            is_refinement: precision >> 4 != 0,
            shift: precision & 15,
            empty_blocks: 0,
            restart_interval,
            units_since_restart: 0,
        })
    }

    /// Adds to the frame's blocks, which are those of this row of units.
    pub fn read_row(&mut self, frame: &mut Frame, row: usize) -> Option<()> {
        if let [Part { component, .. }] = self.parts[..] {
            // Alone, a component has a unit for each block, and none for those that only pad it.
            let component = &mut frame.components[component];
            let ((across, down), (columns, rows)) = (component.sampling, component.extent);
            let lines = component.blocks.chunks_mut((frame.units.0 * across).max(1));
            for line in lines.take(rows.saturating_sub(row * down)) {
                for block in line.iter_mut().take(columns) {
                    self.begin_unit();
                    self.read_block(0, block)?;
                }
            }
            return Some(());
        }
        for column in 0..frame.units.0 {
            self.begin_unit();
            for part in 0..self.parts.len() {
                let component = self.parts[part].component;
                for at in frame.unit(component, column) {
                    self.read_block(part, &mut frame.components[component].blocks[at])?;
                }
            }
        }
        Some(())
    }

    fn begin_unit(&mut self) {
        if self.restart_interval == 0 {
            return;
        }
        if self.units_since_restart == self.restart_interval {
            self.bits.restart();
            self.parts.iter_mut().for_each(|part| part.last = 0);
            (self.empty_blocks, self.units_since_restart) = (0, 0);
        }
        self.units_since_restart += 1;
    }

    fn read_block(&mut self, part: usize, block: &mut Block) -> Option<()> {
        match (self.band.0, self.is_refinement) {
            (0, false) => {
                let Part { table, last, .. } = &mut self.parts[part];
                let size = self.bits.symbol(table)?;
                *last = last.wrapping_add(self.bits.signed(size & 15));
                block[0] = *last << self.shift;
            }
            (0, true) => block[0] |= (self.bits.take(1) as i16) << self.shift,
            (_, false) => self.read_band(block)?,
            (_, true) => self.refine_band(block)?,
        }
        Some(())
    }

    /// The zeros before the next coefficient, and its size in bits. Notes an end of the band.
    #[inline]
    fn read_run(&mut self) -> Option<(usize, u8)> {
        let symbol = self.bits.symbol(&self.parts[0].table)?;
        let (zeros, size) = (symbol >> 4, symbol & 15);
        if size == 0 && zeros < 15 {
            self.empty_blocks = (1 << zeros) + self.bits.take(zeros);
        }
        Some((zeros.into(), size))
    }

    fn read_band(&mut self, block: &mut Block) -> Option<()> {
        let mut at = self.band.0;
        while self.empty_blocks == 0 && at <= self.band.1 {
            let (zeros, size) = self.read_run()?;
            if size > 0 {
                *block.get_mut(at + zeros)? = self.bits.signed(size) << self.shift;
            }
            at += zeros + 1;
        }
        self.empty_blocks = self.empty_blocks.saturating_sub(1);
        Some(())
    }

    /// Adds one more bit to the band. A run of zeros counts only the coefficients that are still
    /// zero, and may end in a new one. Each other coefficient that the run passes takes a
    /// correction bit.
    fn refine_band(&mut self, block: &mut Block) -> Option<()> {
        let bit = 1_i16 << self.shift;
        let mut at = self.band.0;
        while at <= self.band.1 {
            let (mut zeros, size) = if self.empty_blocks == 0 { self.read_run()? } else { (0, 0) };
            if self.empty_blocks > 0 {
                zeros = block.len();
            }
            let new = if size == 0 { 0 } else { self.bits.signed(1).wrapping_mul(bit) };
            while let Some(coefficient) = block[..=self.band.1].get_mut(at) {
                at += 1;
                if *coefficient != 0 {
                    let step = coefficient.signum().wrapping_mul(bit);
                    *coefficient = coefficient.wrapping_add(step * self.bits.take(1) as i16);
                } else if zeros == 0 {
                    *coefficient = new;
                    break;
                } else {
                    zeros -= 1;
                }
            }
        }
        self.empty_blocks = self.empty_blocks.saturating_sub(1);
        Some(())
    }
}
