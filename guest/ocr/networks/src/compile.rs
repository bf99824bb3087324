//! Turns the nodes of a model into steps. What reads only constants is computed at once, and a
//! layer is fused with the scaling, bias and activation that follow it.

use super::convolve::{self, Depthwise};
use super::graph::Step;
use super::import::Node;
use super::linear::{Activation, Epilogue, Linear};
use super::operator::{Inputs, Operator, boxed, operator, window};
use super::tensor::{MISFIT, Tensor};
use super::{Result, require, reshape};
use std::borrow::Cow;
use std::f32::consts::SQRT_2;

pub struct Builder {
    /// The nodes that have not become steps yet, the next one last.
    pub nodes: Vec<Node>,
    pub constants: Vec<Option<Tensor>>,
    pub output: usize,
    pub classes: usize,
}

impl Builder {
    /// A node that reads only constants is run at once.
    pub fn add(&mut self, node: Node) -> Result<()> {
        let known = node.inputs.iter().map(|it| self.constants[*it].as_ref().map(Cow::Borrowed));
        match known.collect() {
            Some(inputs) => self.constants[node.output] = Some(operator(&node)?(Inputs(inputs))?),
            None => self.nodes.push(node),
        }
        Ok(())
    }

    pub fn step(&mut self, node: Node) -> Result<Step> {
        let weights = node.inputs.get(1).and_then(|it| self.constants[*it].as_ref());
        let shape = weights.filter(|it| !it.data.is_empty()).map(|it| it.shape.clone());
        let mut output = node.output;
        let operator = match (node.kind.as_str(), &shape.unwrap_or_default()[..]) {
            ("Conv", &[outputs, inputs, down, across]) => {
                let epilogue = self.epilogue(&node, &mut output, outputs, 3)?;
                convolution(&node, &self.weights(&node), inputs, [down, across], epilogue)?
            }
            ("ConvTranspose", &[inputs, outputs, down, across]) => {
                let epilogue = self.epilogue(&node, &mut output, outputs, 3)?;
                transposed_convolution(
                    &node,
                    &self.weights(&node),
                    inputs,
                    [down, across],
                    &epilogue,
                )?
            }
            ("MatMul", &[inputs, outputs]) => {
                let epilogue = self.epilogue(&node, &mut output, outputs, 1)?;
                let weights = self.weights(&node);
                let layer =
                    Linear::new(inputs, &epilogue, |row, column| weights[row * outputs + column]);
                self.product(layer, &mut output)
            }
            _ => return Ok(Step { operator: operator(&node)?, inputs: node.inputs, output }),
        };
        Ok(Step { operator, inputs: node.inputs[..1].into(), output })
    }

    /// A layer keeps a packed copy, so its weights go unless another node reads them.
    fn weights(&mut self, node: &Node) -> Vec<f32> {
        let is_shared = self.readers(node.inputs[1]).next().is_some();
        let weights = &mut self.constants[node.inputs[1]];
        if is_shared { weights.clone() } else { weights.take() }.unwrap_or_default().data
    }

    /// A matrix product. If only the final softmax follows, that is fused in, and the step gives
    /// just the likeliest class of each row.
    fn product(&mut self, layer: Linear, output: &mut usize) -> Operator {
        match self.only_reader(*output) {
            Some(last) if last.kind == "Softmax" && last.output == self.output => {
                (*output, self.classes) = (self.output, layer.outputs);
                self.nodes.retain(|node| node.output != *output);
                boxed(move |mut inputs| layer.best(&inputs.plain(0)))
            }
            _ => boxed(move |mut inputs| layer.apply(&inputs.plain(0))),
        }
    }

    /// Fuses the nodes that scale, shift and activate a layer's `output` into the layer, and sets
    /// `output` to that of the last of them. The layer's channels are the `from_end`th axis.
    fn epilogue(
        &mut self,
        layer: &Node,
        output: &mut usize,
        channels: usize,
        from_end: usize,
    ) -> Result<Epilogue> {
        let mut epilogue = Epilogue::plain(channels);
        if let Some(&biases) = layer.inputs.get(2) {
            let biases = self.constants[biases].as_ref().filter(|it| it.data.len() == channels);
            epilogue.biases.clone_from(&biases.ok_or(MISFIT)?.data);
        }
        let mut taken = Vec::new();
        let is_by_channel = |it: &&Tensor| {
            let along = it.shape.iter().rev().nth(from_end - 1);
            it.data.len() == 1 || (it.data.len() == channels && along == Some(&channels))
        };
        while let Some(next) = self.only_reader(*output)
            && let Some(constant) = self.constant_of(next).filter(is_by_channel)
        {
            let numbers = || constant.data.iter().cycle();
            match next.kind.as_str() {
                "Add" => epilogue.biases.iter_mut().zip(numbers()).for_each(|(it, x)| *it += x),
                "Mul" => [&mut epilogue.scales, &mut epilogue.biases].into_iter().for_each(|all| {
                    all.iter_mut().zip(numbers()).for_each(|(it, x)| *it *= x);
                }),
                _ => break,
            }
            *output = next.output;
            taken.push(next.output);
        }
        if let Some(relu) = self.only_reader(*output).filter(|it| it.kind == "Relu") {
            epilogue.activation = Activation::Relu;
            taken.push(relu.output);
        } else if let Some(values) = self.gelu(*output) {
            epilogue.activation = Activation::Gelu;
            taken.extend(values);
        }
        *output = taken.last().copied().unwrap_or(*output);
        self.nodes.retain(|node| !taken.contains(&node.output));
        Ok(epilogue)
    }

    /// The values on the way from `x` to `x * (erf(x / √2) + 1) * 0.5`, if that is its only use.
    fn gelu(&self, x: usize) -> Option<[usize; 5]> {
        let is = |node: &&Node, kind: &str, number: Option<f32>| {
            let constant = self.constant_of(node).map(|it| &it.data[..]);
            node.kind == kind && constant == number.as_ref().map(std::slice::from_ref)
        };
        let after = |node: &Node, kind, number| {
            self.only_reader(node.output).filter(|next| is(next, kind, number))
        };
        let quotient = self.readers(x).find(|node| is(node, "Div", Some(SQRT_2)))?;
        let erf = after(quotient, "Erf", None)?;
        let sum = after(erf, "Add", Some(1.0))?;
        let product = after(sum, "Mul", None).filter(|node| node.inputs.contains(&x))?;
        let half = after(product, "Mul", Some(0.5)).filter(|_| self.readers(x).count() == 2)?;
        Some([quotient, erf, sum, product, half].map(|node| node.output))
    }

    fn readers(&self, value: usize) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(move |node| node.inputs.contains(&value))
    }

    fn only_reader(&self, value: usize) -> Option<&Node> {
        let mut readers = self.readers(value);
        readers.next().filter(|_| readers.next().is_none() && value != self.output)
    }

    fn constant_of(&self, node: &Node) -> Option<&Tensor> {
        node.inputs.iter().find_map(|value| self.constants[*value].as_ref())
    }
}

/// `weights` are by output, input and place in the window.
fn convolution(
    node: &Node,
    weights: &[f32],
    inputs: usize,
    size: [usize; 2],
    epilogue: Epilogue,
) -> Result<Operator> {
    let (window, taps, outputs) = (window(node, size)?, size[0] * size[1], epilogue.scales.len());
    let groups = node.integer("group").unwrap_or(1);
    if groups == 1 {
        let layer = Linear::new(taps * inputs, &epilogue, |input, output| {
            weights[(output * inputs + input % inputs) * taps + input / inputs]
        });
        return Ok(boxed(move |mut inputs| convolve::dense(&inputs.picture(), window, &layer)));
    }
    require(inputs == 1 && groups == outputs as i64, "it convolves in groups")?;
    let Epilogue { scales, biases, activation } = epilogue;
    let weight = |at: usize| weights[at % outputs * taps + at / outputs] * scales[at % outputs];
    let layer = Depthwise { weights: (0..weights.len()).map(weight).collect(), biases, activation };
    Ok(boxed(move |mut inputs| layer.apply(&inputs.picture(), window)))
}

/// A transposed convolution whose windows do not overlap makes several pixels of each.
fn transposed_convolution(
    node: &Node,
    weights: &[f32],
    inputs: usize,
    size: [usize; 2],
    epilogue: &Epilogue,
) -> Result<Operator> {
    let (window, taps, outputs) = (window(node, size)?, size[0] * size[1], epilogue.scales.len());
    require(window.stride == size && window.before == [0, 0], "its enlarged windows overlap")?;
    let [scales, biases] = [&epilogue.scales, &epilogue.biases].map(|all| all.repeat(taps));
    let layer = Linear::new(inputs, &Epilogue { scales, biases, ..*epilogue }, |input, output| {
        weights[(input * outputs + output % outputs) * taps + output / outputs]
    });
    Ok(boxed(move |mut inputs| reshape::unfold(&layer.apply(&inputs.picture())?, size)))
}
