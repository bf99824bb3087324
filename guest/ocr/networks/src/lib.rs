//! Runs the networks of PP-OCR: one finds text in a picture, the other reads a line.
//!
//! rten does this too, but in wasm it takes six times as long as onnxruntime does natively, and
//! holds a model twice while it loads. Here channels come last, weights are packed once, and a
//! layer's bias and activation are applied while its result is in the cache.
//!
//! The Rust host builds these files in as a module, so they use nothing else of Satchel's.

mod compile;
mod convolve;
mod graph;
mod import;
mod linear;
#[cfg_attr(target_arch = "wasm32", path = "integers.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "floats.rs")]
mod matrix;
mod operator;
mod reshape;
mod tensor;
mod vectors;

use graph::Graph;
use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{DecodeMessage, ReadPos, ValueReader};
use std::io::{BufRead, Seek};
use tensor::Tensor;

/// An error says what is wrong with the model.
pub type Result<T> = std::result::Result<T, String>;

pub struct Network {
    graph: Graph,
    /// The characters that it tells apart, one a line, if the model lists them.
    pub alphabet: String,
}

impl Network {
    /// From an ONNX file.
    pub fn load(file: impl BufRead + Seek) -> Result<Self> {
        let model = ModelProto::decode(ValueReader::new(ReadPos::new(file)));
        let model = model.map_err(|cause| format!("it is no ONNX file ({cause})"))?;
        let mut metadata = model.metadata_props.into_iter();
        let alphabet = metadata.find(|entry| entry.key.as_deref() == Some("character"));
        Ok(Self {
            graph: Graph::new(import::steps(model.graph.ok_or("it is no ONNX file")?)?)?,
            alphabet: alphabet.and_then(|entry| entry.value).unwrap_or_default(),
        })
    }

    /// How many classes it tells apart; 0 if it answers with a map.
    pub fn classes(&self) -> usize {
        self.graph.classes()
    }

    /// Runs on rows of grey pixels. A map has a byte for each pixel. A line has four for each
    /// step along it: the likeliest class and its likelihood, as little-endian 16-bit numbers.
    pub fn run(&self, pixels: &[u8], width: usize) -> Result<Vec<u8>> {
        let height = pixels.len().checked_div(width).ok_or("the picture is empty")?;
        let samples = pixels.iter().flat_map(|grey| [f32::from(*grey) / 127.5 - 1.0; 3]);
        let output = self.graph.run(Tensor::picture([height, width, 3], samples.collect())?)?;
        Ok(match self.classes() {
            0 => output.data.iter().map(|share| (share * 255.0).round() as u8).collect(),
            _ => (output.data.as_chunks().0.iter())
                .flat_map(|&[class, share]| [class, share * f32::from(u16::MAX)])
                .flat_map(|number| (number as u16).to_le_bytes())
                .collect(),
        })
    }
}

/// Fails unless the model meets a condition.
fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
