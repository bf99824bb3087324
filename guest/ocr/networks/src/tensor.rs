//! Arrays of numbers, and arithmetic on them. Shapes that a model computes are such arrays too.

use super::{Result, require};

/// The axes of a picture in the order of its data: batch, rows, columns, channels.
const CHANNELS_LAST: [usize; 4] = [0, 2, 3, 1];
const CHANNELS_FIRST: [usize; 4] = [0, 3, 1, 2];
pub const MISFIT: &str = "its shapes do not fit together";

#[derive(Clone, Default)]
pub struct Tensor {
    /// In the order of the data.
    pub shape: Vec<usize>,
    pub data: Vec<f32>,
    /// Whether the model's second axis of four is the last one here.
    pub is_picture: bool,
}

impl Tensor {
    pub fn new(shape: Vec<usize>, data: Vec<f32>) -> Result<Self> {
        let count = shape.iter().try_fold(1_usize, |count, size| count.checked_mul(*size));
        require(count == Some(data.len()), MISFIT)?;
        Ok(Self { shape, data, is_picture: false })
    }

    pub fn picture([height, width, channels]: [usize; 3], data: Vec<f32>) -> Result<Self> {
        Ok(Self { is_picture: true, ..Self::new(vec![1, height, width, channels], data)? })
    }

    pub fn list(data: Vec<f32>) -> Self {
        Self { shape: vec![data.len()], data, is_picture: false }
    }

    pub fn integers(&self) -> Vec<i64> {
        self.data.iter().map(|number| *number as i64).collect()
    }

    /// As the model knows it.
    pub fn model_shape(&self) -> Vec<usize> {
        match self.is_picture {
            true => CHANNELS_FIRST.map(|axis| self.shape[axis]).into(),
            false => self.shape.clone(),
        }
    }

    /// Where one of the model's axes is here. A negative one counts from the end.
    pub fn axis(&self, axis: i64) -> Result<usize> {
        let axis = from_end(axis, self.shape.len())?;
        Ok(if self.is_picture { CHANNELS_FIRST[axis] } else { axis })
    }

    /// Rows, columns and channels.
    pub fn sides(&self) -> Result<[usize; 3]> {
        match self.shape[..] {
            [1, height, width, channels] if self.is_picture && !self.data.is_empty() => {
                Ok([height, width, channels])
            }
            _ => Err(MISFIT.into()),
        }
    }

    /// With its data in the model's order.
    pub fn plain(self) -> Self {
        if self.is_picture { self.transposed(&CHANNELS_FIRST) } else { self }
    }

    pub fn into_picture(mut self) -> Self {
        if self.is_picture || self.shape.len() > CHANNELS_LAST.len() {
            return self;
        }
        self.shape = padded(&self.shape, CHANNELS_LAST.len());
        Self { is_picture: true, ..self.transposed(&CHANNELS_LAST) }
    }

    /// `order` has each axis once.
    pub fn transposed(&self, order: &[usize]) -> Self {
        let strides = strides(&self.shape);
        let pick = |all: &[usize]| order.iter().map(|axis| all[*axis]).collect::<Vec<_>>();
        self.gathered(pick(&self.shape), &pick(&strides), 0)
    }

    /// The numbers that these strides reach from `start`.
    pub fn gathered(&self, shape: Vec<usize>, strides: &[usize], start: usize) -> Self {
        let (length, step) = (*shape.last().unwrap_or(&1), *strides.last().unwrap_or(&0));
        let mut data = Vec::with_capacity(shape.iter().product());
        for row in row_starts(&shape, strides) {
            data.extend((0..length).map(|index| self.data[start + row + index * step]));
        }
        Self { shape, data, is_picture: false }
    }

    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.data.iter_mut().for_each(|number| *number = change(*number));
        self
    }

    /// Combines number with number. An axis of one is repeated.
    pub fn zip(self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Result<Self> {
        let turned = (self.is_picture && !other.is_picture).then(|| other.clone().into_picture());
        let other = turned.as_ref().unwrap_or(other);
        let mut result = if other.is_picture { self.into_picture() } else { self };
        let rank = result.shape.len().max(other.shape.len());
        let (own, others) = (padded(&result.shape, rank), padded(&other.shape, rank));
        let pairs = own.iter().zip(&others);
        require(pairs.clone().all(|(a, b)| a == b || *a == 1 || *b == 1), MISFIT)?;
        result.shape = pairs.map(|(a, b)| if *a == 1 { *b } else { *a }).collect();
        if result.shape != own {
            result.data = result.gathered(result.shape.clone(), &repeating(&own), 0).data;
        }
        let length = result.shape.last().map_or(1, |length| 1.max(*length));
        let starts = row_starts(&result.shape, &repeating(&others));
        for (row, start) in result.data.chunks_exact_mut(length).zip(starts) {
            if others.last() == Some(&length) {
                let pairs = row.iter_mut().zip(&other.data[start..]);
                pairs.for_each(|(a, b)| *a = combine(*a, *b));
            } else {
                let b = other.data[start];
                row.iter_mut().for_each(|a| *a = combine(*a, b));
            }
        }
        Ok(result)
    }

    /// The mean along one axis, which stays as an axis of one.
    pub fn mean(&self, axis: usize) -> Result<Self> {
        require(!self.data.is_empty(), MISFIT)?;
        let (count, inner) = (self.shape[axis], strides(&self.shape)[axis]);
        let mut data = vec![0.0; self.data.len() / count];
        for (sums, block) in data.chunks_exact_mut(inner).zip(self.data.chunks(count * inner)) {
            for row in block.chunks_exact(inner) {
                sums.iter_mut().zip(row).for_each(|(sum, number)| *sum += number);
            }
        }
        let mut shape = self.shape.clone();
        shape[axis] = 1;
        Ok(Self { shape, data, is_picture: self.is_picture }.map(|sum| sum / count as f32))
    }
}

pub fn from_end(index: i64, count: usize) -> Result<usize> {
    let index = if index < 0 { index + count as i64 } else { index };
    usize::try_from(index).ok().filter(|index| *index < count).ok_or(MISFIT.into())
}

pub fn strides(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect()
}

/// Strides that stay in place along an axis of one.
fn repeating(shape: &[usize]) -> Vec<usize> {
    strides(shape).iter().zip(shape).map(|(stride, size)| stride * usize::from(*size > 1)).collect()
}

fn padded(shape: &[usize], rank: usize) -> Vec<usize> {
    [&vec![1; rank - shape.len()], shape].concat()
}

/// Where each run along the last axis starts.
fn row_starts(shape: &[usize], strides: &[usize]) -> Vec<usize> {
    let outer = shape.iter().zip(strides).take(shape.len().saturating_sub(1));
    outer.fold(vec![0], |starts, (&size, &stride)| {
        let along = |start: usize| (0..size).map(move |index| start + index * stride);
        starts.into_iter().flat_map(along).collect()
    })
}
