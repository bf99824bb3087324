//! Operators that move numbers and change none.

use super::tensor::{MISFIT, Tensor, from_end, strides};
use super::{Result, require};

/// In `sizes`, 0 keeps a size and -1 takes what is left.
pub fn reshape(tensor: Tensor, sizes: &[i64]) -> Result<Tensor> {
    let Tensor { shape: old, data, .. } = tensor.plain();
    let size = |(axis, size): (usize, &i64)| match size {
        0 => old.get(axis).copied().unwrap_or(0),
        size => size.unsigned_abs() as usize,
    };
    let mut shape: Vec<_> = sizes.iter().enumerate().map(size).collect();
    if let Some(open) = sizes.iter().position(|size| *size < 0) {
        shape[open] = shape.iter().fold(data.len(), |left, size| left / size.max(&1));
    }
    Tensor::new(shape, data)
}

/// Drops these axes or, without `axes`, all of size one.
pub fn squeeze(tensor: Tensor, axes: &[i64]) -> Result<Tensor> {
    let Tensor { shape, data, .. } = tensor.plain();
    let gone = axes.iter().map(|axis| from_end(*axis, shape.len())).collect::<Result<Vec<_>>>()?;
    let stays =
        |axis: &usize| if gone.is_empty() { shape[*axis] != 1 } else { !gone.contains(axis) };
    Tensor::new((0..shape.len()).filter(stays).map(|axis| shape[axis]).collect(), data)
}

pub fn unsqueeze(tensor: Tensor, axes: &[i64]) -> Result<Tensor> {
    let Tensor { shape, data, .. } = tensor.plain();
    let (rank, mut old) = (shape.len() + axes.len(), shape.into_iter());
    let added = axes.iter().map(|axis| from_end(*axis, rank)).collect::<Result<Vec<_>>>()?;
    let size = |axis| if added.contains(&axis) { 1 } else { old.next().unwrap_or(0) };
    Tensor::new((0..rank).map(size).collect(), data)
}

pub fn transpose(tensor: Tensor, order: &[i64]) -> Result<Tensor> {
    let rank = tensor.shape.len();
    require(order.len() == rank && (0..rank as i64).all(|axis| order.contains(&axis)), MISFIT)?;
    let order = order.iter().map(|axis| tensor.axis(*axis)).collect::<Result<Vec<_>>>()?;
    Ok(tensor.transposed(&order))
}

pub fn slice(tensor: Tensor, [starts, ends, axes, steps]: [Vec<i64>; 4]) -> Result<Tensor> {
    require(steps.iter().all(|step| *step == 1), "it slices in steps")?;
    let tensor = tensor.plain();
    let (mut shape, strides, mut first) = (tensor.shape.clone(), strides(&tensor.shape), 0);
    for (index, (start, end)) in starts.into_iter().zip(ends).enumerate() {
        let axis = tensor.axis(axes.get(index).copied().unwrap_or(index as i64))?;
        let size = shape[axis] as i64;
        let [start, end] =
            [start, end].map(|at| if at < 0 { at + size } else { at }.clamp(0, size));
        first += start as usize * strides[axis];
        shape[axis] = (end - start).max(0) as usize;
    }
    Ok(tensor.gathered(shape, &strides, first))
}

pub fn concat(mut parts: Vec<Tensor>, axis: i64) -> Result<Tensor> {
    let is_picture = parts.iter().any(|part| part.is_picture);
    if is_picture {
        parts = parts.into_iter().map(Tensor::into_picture).collect();
    }
    let first = parts.first().ok_or(MISFIT)?;
    let (axis, mut shape) = (first.axis(axis)?, first.shape.clone());
    shape[axis] = parts.iter().filter_map(|part| part.shape.get(axis)).sum();
    let blocks: usize = shape[..axis].iter().product();
    let mut data = Vec::with_capacity(parts.iter().map(|part| part.data.len()).sum());
    for block in 0..blocks {
        for part in &parts {
            let length = part.data.len() / blocks;
            data.extend_from_slice(&part.data[block * length..][..length]);
        }
    }
    Ok(Tensor { is_picture, ..Tensor::new(shape, data)? })
}

/// Repeats each pixel so many times down and across.
pub fn enlarge(picture: &Tensor, [down, across]: [usize; 2]) -> Result<Tensor> {
    let [height, width, channels] = picture.sides()?;
    let strides = [width * channels, 0, channels, 0, 1];
    let repeated = picture.gathered(vec![height, down, width, across, channels], &strides, 0);
    Tensor::picture([height * down, width * across, channels], repeated.data)
}

/// Spreads each pixel's channels over so many pixels down and across.
pub fn unfold(picture: &Tensor, [down, across]: [usize; 2]) -> Result<Tensor> {
    let [height, width, channels] = picture.sides()?;
    let run = channels / down;
    let strides = [width * channels, run, channels, 1];
    let spread = picture.gathered(vec![height, down, width, run], &strides, 0);
    Tensor::picture([height * down, width * across, run / across], spread.data)
}
