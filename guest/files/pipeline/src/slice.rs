//! Where a walk stands when it hands over to the next wake, and when it does so.

use crate::allowance::{Used, WORK_PER_MILLISECOND};
use crate::join::Child;
use satchel_io::Outcome;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the calls to the stores cost for each artifact, which no budget counts. Some hosts also
/// allow only so many calls in one wake.
pub const ARTIFACT_MS: u64 = 20;
/// The least that a host's preprocessor is taken to cost: a Worker's clock stands still while it
/// computes.
const FOREIGN_MS: u64 = 250;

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
    /// How many of the outcome's artifacts are the file's own. What came of them follows.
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

/// What asking a preprocessor counts as, in milliseconds.
pub fn cost_ms(is_builtin: bool, work: u64, elapsed_ms: u64) -> u64 {
    let own = if is_builtin { ARTIFACT_MS } else { elapsed_ms.max(FOREIGN_MS) };
    own.saturating_add(work / WORK_PER_MILLISECOND)
}
