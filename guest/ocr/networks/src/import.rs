//! From ONNX's graph to plain steps between numbered values.

use super::Result;
use super::tensor::Tensor;
use rten_onnx::onnx::{AttributeProto, DataType, GraphProto, NodeProto, TensorProto};
use std::collections::BTreeMap;

/// The number of the picture.
pub const INPUT: usize = 0;
/// ONNX's default for a batch normalization.
const DEFAULT_EPSILON: f32 = 1e-5;
/// A tenth of the detector's weights are smaller. Their products are subnormal floats, with which
/// some processors are very slow.
const MIN_WEIGHT: f32 = 1e-20;

#[derive(Default)]
pub struct Steps {
    pub nodes: Vec<Node>,
    /// For each value, itself if it is known before any run.
    pub constants: Vec<Option<Tensor>>,
    pub output: usize,
}

pub struct Node {
    pub kind: String,
    pub inputs: Vec<usize>,
    pub output: usize,
    attributes: Vec<AttributeProto>,
}

impl Node {
    fn attribute(&self, name: &str) -> Option<&AttributeProto> {
        self.attributes.iter().find(|it| it.name.as_deref() == Some(name))
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.attribute(name)?.i
    }

    pub fn integers(&self, name: &str) -> Vec<i64> {
        self.attribute(name).map(|it| it.ints.clone()).unwrap_or_default()
    }

    pub fn float(&self, name: &str) -> Option<f32> {
        self.attribute(name)?.f
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.attribute(name)?.s.as_deref()
    }
}

impl Steps {
    fn add_value(&mut self, constant: Option<Tensor>) -> usize {
        self.constants.push(constant);
        self.constants.len() - 1
    }

    fn add_node(
        &mut self,
        kind: &str,
        inputs: Vec<usize>,
        attributes: Vec<AttributeProto>,
    ) -> usize {
        let output = self.add_value(None);
        self.nodes.push(Node { kind: kind.into(), inputs, output, attributes });
        output
    }

    /// Adds a batch normalization as a product and a sum, which are later fused into the layer
    /// before.
    fn add_normalization(&mut self, node: &Node) -> Result<usize> {
        let known =
            |index: usize| self.constants[*node.inputs.get(index)?].as_ref().map(|it| &it.data);
        let [Some(scales), Some(biases), Some(means), Some(variances)] = [1, 2, 3, 4].map(known)
        else {
            return Err("it computes the weights of a normalization".into());
        };
        let epsilon = node.float("epsilon").unwrap_or(DEFAULT_EPSILON);
        let scales: Vec<_> =
            scales.iter().zip(variances).map(|(scale, it)| scale / (it + epsilon).sqrt()).collect();
        let shifts = means.iter().zip(&scales).map(|(mean, scale)| mean * scale);
        let biases: Vec<_> = biases.iter().zip(shifts).map(|(bias, shift)| bias - shift).collect();
        let mut value = node.inputs[0];
        for (kind, data) in [("Mul", scales), ("Add", biases)] {
            let constant = self.add_value(Some(Tensor::new(vec![data.len(), 1, 1], data)?));
            value = self.add_node(kind, vec![value, constant], Vec::new());
        }
        Ok(value)
    }
}

pub fn steps(graph: GraphProto) -> Result<Steps> {
    let mut steps = Steps::default();
    let picture =
        graph.input.first().and_then(|it| it.name.clone()).ok_or("it takes no picture")?;
    let mut values = BTreeMap::from([(picture, steps.add_value(None))]);
    // An input that is left out has no name.
    values.insert(String::new(), steps.add_value(Some(Tensor::list(Vec::new()))));
    for mut weights in graph.initializer {
        let name = weights.name.take().unwrap_or_default();
        values.insert(name, steps.add_value(Some(tensor(weights)?)));
    }
    let find = |values: &BTreeMap<String, usize>, name: &String| {
        values.get(name).copied().ok_or_else(|| format!("it lacks the value {name}"))
    };
    for NodeProto { op_type, input, output, attribute: mut attributes, .. } in graph.node {
        let inputs = input.iter().map(|name| find(&values, name)).collect::<Result<Vec<_>>>()?;
        let value = match (op_type.unwrap_or_default().as_str(), &inputs[..]) {
            ("Identity" | "Cast", &[same]) => same,
            ("Constant", _) => {
                let value = attributes.pop().and_then(|it| it.t).ok_or("a constant is empty")?;
                steps.add_value(Some(tensor(value)?))
            }
            ("BatchNormalization", _) => {
                let node = Node { kind: String::new(), inputs, output: 0, attributes };
                steps.add_normalization(&node)?
            }
            (kind, _) => steps.add_node(kind, inputs, attributes),
        };
        values.extend(output.into_iter().next().map(|name| (name, value)));
    }
    let output = graph.output.first().and_then(|it| it.name.as_ref()).ok_or("it has no output")?;
    steps.output = find(&values, output)?;
    Ok(steps)
}

fn zero_if_tiny(weight: f32) -> f32 {
    if weight.abs() < MIN_WEIGHT { 0.0 } else { weight }
}

fn tensor(stored: TensorProto) -> Result<Tensor> {
    fn numbers<T, const BYTES: usize>(
        listed: Vec<T>,
        raw: &[u8],
        read: fn([u8; BYTES]) -> T,
        convert: impl Fn(T) -> f32,
    ) -> Vec<f32> {
        let raw = raw.as_chunks().0.iter().map(|bytes| read(*bytes));
        listed.into_iter().chain(raw).map(convert).collect()
    }
    let raw = stored.raw_data.unwrap_or_default().into_inner();
    let data = match stored.data_type {
        Some(DataType::FLOAT) => numbers(stored.float_data, &raw, f32::from_le_bytes, zero_if_tiny),
        Some(DataType::INT32) => {
            numbers(stored.int32_data, &raw, i32::from_le_bytes, |it| it as f32)
        }
        Some(DataType::INT64) => {
            numbers(stored.int64_data, &raw, i64::from_le_bytes, |it| it as f32)
        }
        _ => return Err("its weights are not 32-bit floats".into()),
    };
    Tensor::new(stored.dims.iter().map(|size| *size as usize).collect(), data)
}
