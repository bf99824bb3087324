//! A matrix for wasm, which multiplies eight 16-bit integers in the time of four floats. They take
//! half the memory too.
//!
//! Each row and each output's weights are scaled to the same length as vectors. So every number
//! fits 16 bits, no sum of products can overflow, and the error is some parts in ten thousand.

use core::arch::wasm32::*;
use std::array::from_fn;

/// Under the largest 16-bit number by what rounding may add.
const LENGTH: f32 = 32_000.0;
/// V8 has registers for the sums of so many rows and outputs.
const ROWS: usize = 4;
const OUTPUTS: usize = 8;
/// The integers in a vector.
const LANES: usize = 8;
/// Added to a float, this leaves the nearest integer in its lowest bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// Two neighbouring inputs, which one instruction multiplies and adds.
type Pair = [i16; 2];

pub struct Matrix {
    inputs: usize,
    outputs: usize,
    panels: Vec<Panel>,
}

struct Panel {
    weights: Vec<[Pair; OUTPUTS]>,
    /// What one unit of each output's weights stands for.
    units: [f32; OUTPUTS],
    biases: [f32; OUTPUTS],
}

impl Matrix {
    /// `weight` takes an input and an output.
    pub fn new(inputs: usize, biases: &[f32], weight: impl Fn(usize, usize) -> f32) -> Self {
        let (outputs, mut column) = (biases.len(), Vec::new());
        let panel = |first: usize| {
            let weights = vec![[[0; 2]; OUTPUTS]; inputs.next_multiple_of(LANES) / 2];
            let mut panel = Panel { weights, units: [0.0; OUTPUTS], biases: [0.0; OUTPUTS] };
            for (place, output) in (first..outputs).take(OUTPUTS).enumerate() {
                column.clear();
                column.extend((0..inputs).map(|input| weight(input, output)));
                let unit = unit_of(&column);
                (panel.units[place], panel.biases[place]) = (unit, biases[output]);
                for (input, weight) in column.iter().enumerate() {
                    panel.weights[input / 2][place][input % 2] =
                        (weight / unit + ROUNDER).to_bits() as i16;
                }
            }
            panel
        };
        Self { inputs, outputs, panels: (0..outputs).step_by(OUTPUTS).map(panel).collect() }
    }

    pub fn multiply(&self, rows: &[f32], result: &mut [f32]) {
        let Self { inputs, outputs, ref panels } = *self;
        let (count, pairs) = (rows.len() / inputs, inputs.next_multiple_of(LANES) / 2);
        let (mut packed, mut units) =
            (Vec::with_capacity(count.div_ceil(ROWS) * pairs), Vec::new());
        for top in (0..count).step_by(ROWS) {
            // The last tile repeats its last row.
            let tile = from_fn(|row| &rows[(top + row).min(count - 1) * inputs..][..inputs]);
            units.push(pack(tile, &mut packed));
        }
        for (panel, first) in panels.iter().zip((0..).step_by(OUTPUTS)) {
            let tiles = packed.chunks_exact(pairs).zip(&units);
            for ((factors, units), target) in tiles.zip(result.chunks_mut(ROWS * outputs)) {
                let sums = panel.tile(factors, units);
                for (sums, row) in sums.iter().zip(target.chunks_exact_mut(outputs)) {
                    match row[first..].first_chunk_mut() {
                        Some(place) => *place = *sums,
                        None => row[first..].copy_from_slice(&sums[..outputs - first]),
                    }
                }
            }
        }
    }
}

impl Panel {
    /// It stands apart, or V8 would keep its caller's values in registers instead of its own.
    #[inline(never)]
    fn tile(&self, factors: &[[Pair; ROWS]], units: &[f32; ROWS]) -> [[f32; OUTPUTS]; ROWS] {
        let mut sums = [[i32x4_splat(0); 2]; ROWS];
        for (factors, weights) in factors.iter().zip(&self.weights) {
            let weights: [v128; 2] = bytemuck::cast(*weights);
            for row in 0..ROWS {
                let factor = i32x4_splat(bytemuck::cast(factors[row]));
                for half in 0..2 {
                    sums[row][half] =
                        i32x4_add(sums[row][half], i32x4_dot_i16x8(factor, weights[half]));
                }
            }
        }
        let [scales, biases]: [[v128; 2]; 2] = bytemuck::cast([self.units, self.biases]);
        bytemuck::cast::<[[v128; 2]; ROWS], _>(from_fn(|row| {
            from_fn(|half| {
                let scale = f32x4_mul(scales[half], f32x4_splat(units[row]));
                f32x4_add(f32x4_mul(f32x4_convert_i32x4(sums[row][half]), scale), biases[half])
            })
        }))
    }
}

/// Adds each pair of inputs, for all rows side by side. Returns the rows' units.
fn pack(rows: [&[f32]; ROWS], packed: &mut Vec<[Pair; ROWS]>) -> [f32; ROWS] {
    let units = rows.map(unit_of);
    let scales = units.map(|unit| f32x4_splat(1.0 / unit));
    let mut add = |runs: [&[f32; LANES]; ROWS]| {
        let [a, b, c, d] = from_fn(|row| {
            let [low, high] = bytemuck::cast::<_, [v128; 2]>(*runs[row])
                .map(|half| f32x4_add(f32x4_mul(half, scales[row]), f32x4_splat(ROUNDER)))
                .map(|half| i32x4_sub(half, f32x4_splat(ROUNDER)));
            i16x8_narrow_i32x4(low, high)
        });
        let fronts = [i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<0, 4, 1, 5>(c, d)];
        let backs = [i32x4_shuffle::<2, 6, 3, 7>(a, b), i32x4_shuffle::<2, 6, 3, 7>(c, d)];
        let pairs = [fronts, backs]
            .map(|[ab, cd]| [i64x2_shuffle::<0, 2>(ab, cd), i64x2_shuffle::<1, 3>(ab, cd)]);
        packed.extend(bytemuck::cast::<_, [[Pair; ROWS]; LANES / 2]>(pairs));
    };
    let runs = rows.map(|row| row.as_chunks::<LANES>());
    (0..runs[0].0.len()).for_each(|index| add(runs.map(|(whole, _)| &whole[index])));
    if !runs[0].1.is_empty() {
        add(runs
            .map(|(_, rest)| from_fn(|index| rest.get(index).copied().unwrap_or(0.0)))
            .each_ref());
    }
    units
}

fn unit_of(numbers: &[f32]) -> f32 {
    let (runs, rest) = numbers.as_chunks::<LANES>();
    let squares = runs.iter().fold([f32x4_splat(0.0); 2], |sums, run| {
        let run: [v128; 2] = bytemuck::cast(*run);
        from_fn(|half| f32x4_add(sums[half], f32x4_mul(run[half], run[half])))
    });
    let squares: [f32; 4] = bytemuck::cast(f32x4_add(squares[0], squares[1]));
    let sum = squares.iter().sum::<f32>() + rest.iter().map(|it| it * it).sum::<f32>();
    // No length is zero, so that it can be divided by.
    (sum + 1e-30).sqrt() / LENGTH
}
