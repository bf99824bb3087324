//! Slices and checkpoints. An upload is converted a slice at a time, each in a call of its own,
//! because a host may bound the time of one call. A checkpoint says where the next slice goes on.

use crate::allowance::Used;
use crate::join::Child;
use satchel_io::Outcome;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one call of the pipeline came to.
pub enum Slice {
    Last(Outcome),
    Paused(Checkpoint),
}

pub struct Checkpoint {
    pub tally: Tally,
    /// The files that are begun and not finished, innermost first.
    pub frames: Vec<Frame>,
}

/// What the slices so far add up to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub used: Used,
    pub elapsed_ms: u64,
    /// Artifacts visited, and artifacts found so far.
    pub done: u64,
    pub total: u64,
    /// Scans that Satchel's own OCR has finished.
    pub ocr_pages: u64,
}

/// A file that is converted, while its artifacts are visited.
pub struct Frame {
    pub label: String,
    /// How many of the outcome's artifacts the preprocessor listed. What was made of those follows
    /// them.
    pub own: usize,
    pub outcome: Outcome,
    /// By index in the outcome's artifacts.
    pub children: BTreeMap<usize, Child>,
}

impl Frame {
    pub fn new(label: &str, outcome: Outcome) -> Self {
        Self {
            label: label.into(),
            own: outcome.artifacts.len(),
            outcome,
            children: BTreeMap::new(),
        }
    }
}
