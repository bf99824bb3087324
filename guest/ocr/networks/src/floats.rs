//! A matrix for native code, where one instruction multiplies and adds up to 16 floats.

use super::vectors::{VECTORS, Vectors, load, store};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// The floats in the widest panel.
const MAX_PANEL: usize = 16 * VECTORS;

pub struct Matrix {
    inputs: usize,
    outputs: usize,
    /// For each few outputs: their biases, and then each input's weights.
    panels: Vec<f32>,
}

impl Matrix {
    /// `weight` takes an input and an output.
    pub fn new(inputs: usize, biases: &[f32], weight: impl Fn(usize, usize) -> f32) -> Self {
        let (outputs, width) = (biases.len(), Lanes.dispatch() * VECTORS);
        let mut panels = vec![0.0; outputs.next_multiple_of(width) * (inputs + 1)];
        for (panel, first) in panels.chunks_mut(width * (inputs + 1)).zip((0..).step_by(width)) {
            for (row, cells) in panel.chunks_mut(width).enumerate() {
                for (cell, output) in cells.iter_mut().zip(first..outputs) {
                    *cell = if row == 0 { biases[output] } else { weight(row - 1, output) };
                }
            }
        }
        Self { inputs, outputs, panels }
    }

    pub fn multiply(&self, rows: &[f32], result: &mut [f32]) {
        Product { matrix: self, rows, result }.dispatch();
    }
}

struct Lanes;

impl SimdOp for Lanes {
    type Output = usize;

    fn eval<I: Isa>(self, isa: I) -> usize {
        isa.f32().len()
    }
}

struct Product<'a> {
    matrix: &'a Matrix,
    rows: &'a [f32],
    result: &'a mut [f32],
}

impl SimdOp for Product<'_> {
    type Output = ();

    /// Takes as many rows at once as leave all their sums in registers.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        if isa.f32().len() == 16 || cfg!(target_arch = "aarch64") {
            self.in_tiles::<I, 8>(isa);
        } else {
            self.in_tiles::<I, 4>(isa);
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn in_tiles<I: Isa, const ROWS: usize>(self, isa: I) {
        let Self { matrix: &Matrix { inputs, outputs, ref panels }, rows, result } = self;
        let (count, width) = (rows.len() / inputs, isa.f32().len() * VECTORS);
        let mut spare = [0.0; MAX_PANEL];
        for (panel, first) in panels.chunks_exact(width * (inputs + 1)).zip((0..).step_by(width)) {
            for top in (0..count).step_by(ROWS) {
                // The last tile repeats its last row.
                let mut factors = [rows; ROWS];
                for (factors, row) in factors.iter_mut().zip(top..) {
                    *factors = &rows[row.min(count - 1) * inputs..][..inputs];
                }
                for (sums, row) in tile(isa, factors, panel).into_iter().zip(top..) {
                    let target = &mut result[row.min(count - 1) * outputs..][first..outputs];
                    if target.len() >= width {
                        store(isa, sums, target);
                    } else {
                        store(isa, sums, &mut spare);
                        target.copy_from_slice(&spare[..target.len()]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn tile<I: Isa, const ROWS: usize>(
    isa: I,
    rows: [&[f32]; ROWS],
    panel: &[f32],
) -> [Vectors<I>; ROWS] {
    let (ops, inputs) = (isa.f32(), rows[0].len());
    let (biases, weights) = panel.split_at(ops.len() * VECTORS);
    let mut sums = [load(isa, biases); ROWS];
    for (input, weights) in weights.chunks_exact(biases.len()).take(inputs).enumerate() {
        let weights = load(isa, weights);
        for row in 0..ROWS {
            let factor = ops.splat(rows[row][input]);
            for vector in 0..VECTORS {
                sums[row][vector] = ops.mul_add(factor, weights[vector], sums[row][vector]);
            }
        }
    }
    sums
}
