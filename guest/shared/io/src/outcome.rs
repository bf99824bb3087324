//! What a preprocessor answers.

use crate::{Place, role};
use std::collections::BTreeMap;

/// Ends each notice that stands for text that is in a picture.
pub const NEEDS_OCR_ENDING: &str = "needs OCR.";

/// The name of Satchel's own OCR among the preprocessors.
pub const OCR_NAME: &str = "satchel-ocr";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Artifact {
    /// Relative to the folder that the preprocessor was handed.
    pub path: String,
    pub mime_type: String,
    pub role: String,
    pub size: u64,
    pub page: Option<u32>,
    /// The full-fidelity bytes, where the host keeps them.
    pub blob_ref: Option<String>,
    pub description: Option<String>,
}

impl Artifact {
    pub fn new(path: impl Into<String>, mime_type: &str, role: &str, size: u64) -> Self {
        let (mime_type, role) = (mime_type.into(), role.into());
        Self { path: path.into(), mime_type, role, size, ..Self::default() }
    }
}

/// A place in the content for what the pipeline learns about an artifact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insertion {
    /// A byte offset: the end of a member's line, or a block boundary for a picture.
    pub offset: u64,
    /// Bytes at `offset` that stand in for the artifact's text, and go if it yields any.
    pub placeholder: u64,
    /// An index into the outcome's artifacts.
    pub artifact: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub code: String,
    pub message: String,
}

/// What a conversion took out of the upload's one budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    pub work: u64,
    pub expanded_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub artifacts: Vec<Artifact>,
    /// In order of offset.
    pub insertions: Vec<Insertion>,
    pub flags: Vec<String>,
    pub warnings: Vec<Warning>,
    /// Pages or slides in the whole file.
    pub pages: Option<u32>,
    pub spent: Spent,
    /// By the path of a scan.
    pub places: BTreeMap<String, Place>,
}

impl Outcome {
    /// A damaged file could otherwise raise a warning for each of its objects.
    const MAX_WARNINGS_PER_CODE: usize = 20;

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|raised| raised == flag)
    }

    pub fn raise(&mut self, flag: &str) {
        if !self.has(flag) {
            self.flags.push(flag.into());
        }
    }

    /// Adds a warning, unless it is a repeat.
    pub fn warn(&mut self, code: &str, message: impl Into<String>) {
        let warning = Warning { code: code.into(), message: message.into() };
        let alike = self.warnings.iter().filter(|known| known.code == code).count();
        if alike < Self::MAX_WARNINGS_PER_CODE && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn with_role<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a Artifact> {
        self.artifacts.iter().filter(move |artifact| artifact.role == role)
    }

    pub fn content(&self) -> Option<&Artifact> {
        self.with_role(role::CONTENT).next()
    }
}
