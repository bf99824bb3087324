//! Runs the steps of a network in their order, and frees each value after its last use.

use super::Result;
use super::compile::Builder;
use super::import::{INPUT, Steps};
use super::operator::{Inputs, Operator};
use super::tensor::{MISFIT, Tensor};
use std::borrow::Cow;

pub struct Graph {
    steps: Vec<Step>,
    constants: Vec<Option<Tensor>>,
    /// For each value, the last step that reads it.
    last_use: Vec<usize>,
    output: usize,
    classes: usize,
}

pub struct Step {
    pub operator: Operator,
    pub inputs: Vec<usize>,
    pub output: usize,
}

impl Graph {
    pub fn new(Steps { nodes, constants, output }: Steps) -> Result<Self> {
        let mut builder = Builder { nodes: Vec::new(), constants, output, classes: 0 };
        for node in nodes {
            builder.add(node)?;
        }
        builder.nodes.reverse();
        let mut steps = Vec::new();
        while let Some(node) = builder.nodes.pop() {
            steps.push(builder.step(node)?);
        }
        let Builder { constants, classes, .. } = builder;
        let mut last_use = vec![0; constants.len()];
        for (index, step) in steps.iter().enumerate() {
            step.inputs.iter().for_each(|value| last_use[*value] = index);
        }
        Ok(Self { steps, constants, last_use, output, classes })
    }

    pub fn classes(&self) -> usize {
        self.classes
    }

    pub fn run(&self, picture: Tensor) -> Result<Tensor> {
        let mut values = vec![None; self.constants.len()];
        values[INPUT] = Some(picture);
        for (index, Step { operator, inputs, output }) in self.steps.iter().enumerate() {
            let is_last_use = |value: usize| {
                self.last_use[value] == index
                    && inputs.iter().filter(|it| **it == value).count() == 1
            };
            let owned: Vec<_> =
                inputs.iter().map(|it| values[*it].take_if(|_| is_last_use(*it))).collect();
            let arguments = owned.into_iter().zip(inputs).map(|(owned, &value)| {
                let kept = values[value].as_ref().or(self.constants[value].as_ref());
                owned.map(Cow::Owned).or(kept.map(Cow::Borrowed)).ok_or(MISFIT.into())
            });
            values[*output] = Some(operator(Inputs(arguments.collect::<Result<_>>()?))?);
        }
        values[self.output].take().ok_or(MISFIT.into())
    }
}
