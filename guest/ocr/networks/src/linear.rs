//! Layers that multiply by a matrix.

use super::matrix::Matrix;
use super::tensor::{MISFIT, Tensor};
use super::{Result, require};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, MinMax, Softmax};

/// Rows that are multiplied in one go, so that they and their results stay in the cache.
pub const BLOCK_ROWS: usize = 48;

/// What is applied to a layer's sums: a scale, a bias and an activation.
#[derive(Clone, Default)]
pub struct Epilogue {
    /// For each output.
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
    pub activation: Activation,
}

#[derive(Clone, Copy, Default)]
pub enum Activation {
    #[default]
    None,
    Relu,
    Gelu,
}

impl Epilogue {
    pub fn plain(outputs: usize) -> Self {
        Self { scales: vec![1.0; outputs], biases: vec![0.0; outputs], ..Self::default() }
    }
}

impl Activation {
    pub fn apply(self, numbers: &mut [f32]) {
        match self {
            Self::None => {}
            Self::Relu => numbers.iter_mut().for_each(|x| *x = if *x < 0.0 { 0.0 } else { *x }),
            Self::Gelu => Gelu {}.map_mut(numbers),
        }
    }
}

pub struct Linear {
    pub inputs: usize,
    pub outputs: usize,
    matrix: Matrix,
    activation: Activation,
}

impl Linear {
    /// `weight` takes an input and an output.
    pub fn new(inputs: usize, epilogue: &Epilogue, weight: impl Fn(usize, usize) -> f32) -> Self {
        let Epilogue { scales, biases, activation } = epilogue;
        let matrix =
            Matrix::new(inputs, biases, |input, output| weight(input, output) * scales[output]);
        Self { inputs, outputs: biases.len(), matrix, activation: *activation }
    }

    pub fn multiply(&self, rows: &[f32], result: &mut [f32]) {
        let results = result.chunks_mut(BLOCK_ROWS * self.outputs);
        for (rows, result) in rows.chunks(BLOCK_ROWS * self.inputs).zip(results) {
            self.matrix.multiply(rows, result);
            self.activation.apply(result);
        }
    }

    /// Along the last axis of the data.
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let shape = self.shape_after(input, self.outputs)?;
        let mut data = vec![0.0; shape.iter().product()];
        self.multiply(&input.data, &mut data);
        Ok(Tensor { shape, data, is_picture: input.is_picture })
    }

    /// For each row, the highest output and its share after a softmax. All outputs of a long line
    /// would take 12 MB.
    pub fn best(&self, input: &Tensor) -> Result<Tensor> {
        const ROWS: usize = BLOCK_ROWS / 2;
        let shape = self.shape_after(input, 2)?;
        let (mut scores, mut best) = (vec![0.0; ROWS * self.outputs], Vec::new());
        for rows in input.data.chunks(ROWS * self.inputs) {
            let scores = &mut scores[..rows.len() / self.inputs * self.outputs];
            self.multiply(rows, scores);
            for row in scores.chunks_mut(self.outputs) {
                let row = &*Softmax::new_mut(row).dispatch();
                let (_, top) = MinMax::new(row).dispatch();
                let class = row.iter().position(|score| *score == top).unwrap_or(0);
                best.extend([class as f32, top]);
            }
        }
        Tensor::new(shape, best)
    }

    fn shape_after(&self, input: &Tensor, outputs: usize) -> Result<Vec<usize>> {
        let outer = input.shape.strip_suffix(&[self.inputs]).ok_or(MISFIT)?;
        Ok([outer, &[outputs]].concat())
    }
}

/// Of two stacks of matrices, as in attention.
pub fn matrix_product(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    let ([stack @ .., rows, inputs], [other @ .., depth, outputs]) =
        (&left.shape[..], &right.shape[..])
    else {
        return Err(MISFIT.into());
    };
    require(stack == other && inputs == depth && rows * inputs * outputs > 0, MISFIT)?;
    let (mut data, epilogue) =
        (vec![0.0; left.data.len() / inputs * outputs], Epilogue::plain(*outputs));
    let pairs = left.data.chunks(rows * inputs).zip(right.data.chunks(inputs * outputs));
    for ((left, right), result) in pairs.zip(data.chunks_mut(rows * outputs)) {
        Linear::new(*inputs, &epilogue, |input, output| right[input * outputs + output])
            .multiply(left, result);
    }
    Tensor::new([stack, &[*rows, *outputs]].concat(), data)
}
