//! What each of ONNX's operators does, those with weights aside.

use super::convolve::{self, Window};
use super::import::Node;
use super::linear::{Activation, matrix_product};
use super::tensor::{MISFIT, Tensor};
use super::{Result, require, reshape};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Erf, Sigmoid, Softmax};
use std::borrow::Cow;

/// A value is owned at its last use, so that it can be changed in place.
pub struct Inputs<'a>(pub Vec<Cow<'a, Tensor>>);

pub type Operator = Box<dyn Fn(Inputs) -> Result<Tensor> + Send + Sync>;

impl<'a> Inputs<'a> {
    fn cow(&mut self, index: usize) -> Cow<'a, Tensor> {
        self.0.get_mut(index).map(std::mem::take).unwrap_or_default()
    }

    fn take(&mut self, index: usize) -> Tensor {
        self.cow(index).into_owned()
    }

    pub fn picture(&mut self) -> Cow<'a, Tensor> {
        let first = self.cow(0);
        if first.is_picture { first } else { Cow::Owned(first.into_owned().into_picture()) }
    }

    pub fn plain(&mut self, index: usize) -> Tensor {
        self.take(index).plain()
    }

    /// Later versions of ONNX have as an input what earlier ones have as an attribute.
    fn integers_or(&self, index: usize, attribute: &[i64]) -> Vec<i64> {
        self.0.get(index).map_or(attribute.into(), |input| input.integers())
    }
}

pub fn boxed(run: impl Fn(Inputs) -> Result<Tensor> + Send + Sync + 'static) -> Operator {
    Box::new(run)
}

pub fn operator(node: &Node) -> Result<Operator> {
    let (axes, axis) = (node.integers("axes"), node.integer("axis").unwrap_or(-1));
    Ok(match node.kind.as_str() {
        "Add" => commutative(|a, b| a + b),
        "Mul" => commutative(|a, b| a * b),
        "Sub" => binary(|a, b| a - b),
        "Div" => binary(|a, b| a / b),
        "Pow" => binary(|a, b| if b == 2.0 { a * a } else { a.powf(b) }),
        "Sqrt" => each(f32::sqrt),
        "Relu" => in_place(|all| Activation::Relu.apply(all)),
        "Erf" => in_place(|all| Erf {}.map_mut(all)),
        "Sigmoid" => in_place(|all| Sigmoid {}.map_mut(all)),
        "HardSwish" => each(|x| x * (x / 6.0 + 0.5).clamp(0.0, 1.0)),
        "HardSigmoid" => {
            let (slope, offset) = (node.float("alpha"), node.float("beta"));
            let (slope, offset) = (slope.unwrap_or(0.2), offset.unwrap_or(0.5));
            each(move |x| (x * slope + offset).clamp(0.0, 1.0))
        }
        "Clip" => boxed(|mut inputs| {
            let mut bound = |index, open| inputs.take(index).data.first().copied().unwrap_or(open);
            let (low, high) = (bound(1, f32::MIN), bound(2, f32::MAX));
            require(low <= high, MISFIT)?;
            Ok(inputs.take(0).map(|x| x.clamp(low, high)))
        }),
        "Softmax" => boxed(move |mut inputs| softmax(inputs.plain(0), axis)),
        "MatMul" => boxed(|mut inputs| matrix_product(&inputs.plain(0), &inputs.plain(1))),
        "GlobalAveragePool" => boxed(|mut inputs| mean(&inputs.cow(0), &[2, 3])),
        "ReduceMean" => {
            require(node.integer("keepdims") != Some(0), "it drops the axes of a mean")?;
            boxed(move |mut inputs| mean(&inputs.cow(0), &inputs.integers_or(1, &axes)))
        }
        "MaxPool" | "AveragePool" => {
            let window = window(node, pair(&node.integers("kernel_shape")))?;
            let pool = if node.kind == "MaxPool" { convolve::maximum } else { convolve::average };
            boxed(move |mut inputs| pool(&inputs.picture(), window))
        }
        "Resize" if node.text("mode").is_none_or(|mode| mode == "nearest") => {
            boxed(|mut inputs| match inputs.integers_or(2, &[])[..] {
                [1, 1, down, across] => reshape::enlarge(&inputs.picture(), pair(&[down, across])),
                _ => Err("it resizes by no whole factor".into()),
            })
        }
        "Shape" => boxed(|mut inputs| {
            Ok(Tensor::list(inputs.cow(0).model_shape().iter().map(|it| *it as f32).collect()))
        }),
        "Reshape" => {
            boxed(|mut inputs| reshape::reshape(inputs.take(0), &inputs.integers_or(1, &[])))
        }
        "Squeeze" | "Unsqueeze" => {
            let change = if node.kind == "Squeeze" { reshape::squeeze } else { reshape::unsqueeze };
            boxed(move |mut inputs| change(inputs.take(0), &inputs.integers_or(1, &axes)))
        }
        "Transpose" => {
            let order = node.integers("perm");
            boxed(move |mut inputs| reshape::transpose(inputs.take(0), &order))
        }
        "Slice" => boxed(|mut inputs| {
            reshape::slice(inputs.take(0), [1, 2, 3, 4].map(|it| inputs.integers_or(it, &[])))
        }),
        "Concat" => boxed(move |inputs| {
            reshape::concat(inputs.0.into_iter().map(Cow::into_owned).collect(), axis)
        }),
        other => return Err(format!("it uses the operator {other}")),
    })
}

pub fn window(node: &Node, size: [usize; 2]) -> Result<Window> {
    require(node.integers("dilations").iter().all(|it| *it == 1), "it dilates a window")?;
    let stride = pair(&node.integers("strides"));
    let (before, after) = match (node.text("auto_pad"), &node.integers("pads")[..]) {
        (Some("SAME_UPPER"), _) if stride == [1, 1] => {
            (size.map(|it| (it - 1) / 2), size.map(|it| it / 2))
        }
        (None | Some("NOTSET" | "VALID"), pads) => {
            let pad = |index| pads.get(index).map_or(0, |it: &i64| *it.max(&0) as usize);
            ([0, 1].map(pad), [2, 3].map(pad))
        }
        _ => return Err("it pads a window in an unknown way".into()),
    };
    Ok(Window { size, stride, before, after })
}

/// Sizes, which are at least 1.
fn pair(numbers: &[i64]) -> [usize; 2] {
    [0, 1].map(|index| numbers.get(index).map_or(1, |it| *it.max(&1) as usize))
}

fn each(change: impl Fn(f32) -> f32 + Send + Sync + 'static) -> Operator {
    boxed(move |mut inputs| Ok(inputs.take(0).map(&change)))
}

fn in_place(change: fn(&mut [f32])) -> Operator {
    boxed(move |mut inputs| {
        let mut tensor = inputs.take(0);
        change(&mut tensor.data);
        Ok(tensor)
    })
}

fn binary(combine: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Operator {
    boxed(move |mut inputs| inputs.take(0).zip(&inputs.cow(1), &combine))
}

/// Writes over the larger input, or else over the one that is not needed again.
fn commutative(combine: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Operator {
    boxed(move |mut inputs| {
        inputs.0.sort_by_key(|it| (it.data.len(), matches!(it, Cow::Owned(_))));
        inputs.take(1).zip(&inputs.cow(0), &combine)
    })
}

fn mean(tensor: &Tensor, axes: &[i64]) -> Result<Tensor> {
    let (first, rest) = axes.split_first().ok_or(MISFIT)?;
    rest.iter().try_fold(tensor.mean(tensor.axis(*first)?)?, |it, axis| it.mean(it.axis(*axis)?))
}

fn softmax(mut tensor: Tensor, axis: i64) -> Result<Tensor> {
    let axis = tensor.axis(axis)?;
    require(axis + 1 == tensor.shape.len() && !tensor.data.is_empty(), MISFIT)?;
    for row in tensor.data.chunks_mut(tensor.shape[axis]) {
        Softmax::new_mut(row).dispatch();
    }
    Ok(tensor)
}
