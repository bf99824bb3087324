//! What is made of a file.

use crate::runtime::wit::types;
use crate::{Capability, Insertion, Role, Warning};

/// A file made from an upload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Artifact {
    /// Relative to the folder that was written to, with `/` between segments.
    pub path: String,
    /// Its media type.
    pub mime_type: String,
    /// What it is to the upload.
    pub role: Role,
    /// In bytes.
    pub size: u64,
    /// The page or slide that it is from.
    pub page: Option<u32>,
    /// The full-fidelity bytes, in the blob store.
    pub blob_ref: Option<String>,
    /// What it shows or holds.
    pub description: Option<String>,
}

impl Artifact {
    /// An artifact that a preprocessor has written at `path`.
    pub fn new(path: &str, mime_type: &str, role: Role, size: u64) -> Self {
        let (path, mime_type) = (path.into(), mime_type.into());
        Self { path, mime_type, role, size, page: None, blob_ref: None, description: None }
    }
}

/// The artifacts of a file, and what is to be said of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The Markdown is the one with [`Role::Content`].
    pub artifacts: Vec<Artifact>,
    /// Places in the content for what the pipeline learns about artifacts, in order of offset.
    pub insertions: Vec<Insertion>,
    /// The flags that are raised.
    pub capabilities: Vec<Capability>,
    /// What was skipped, repaired or guessed.
    pub warnings: Vec<Warning>,
    /// Pages or slides in the whole file.
    pub pages: Option<u32>,
    extra: Vec<(String, String)>,
}

impl Outcome {
    /// The artifact that holds the Markdown.
    pub fn content(&self) -> Option<&Artifact> {
        self.artifacts.iter().find(|artifact| artifact.role == Role::Content)
    }

    /// Whether a flag is raised.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }
}

impl From<types::Artifact> for Artifact {
    fn from(artifact: types::Artifact) -> Self {
        let types::Artifact { path, mime_type, role, size, page, blob_ref, description } = artifact;
        Self { path, mime_type, role: role.as_str().into(), size, page, blob_ref, description }
    }
}

impl From<Artifact> for types::Artifact {
    fn from(artifact: Artifact) -> Self {
        let Artifact { path, mime_type, role, size, page, blob_ref, description } = artifact;
        Self { path, mime_type, role: role.to_string(), size, page, blob_ref, description }
    }
}

impl From<types::Outcome> for Outcome {
    fn from(outcome: types::Outcome) -> Self {
        Self {
            artifacts: outcome.artifacts.into_iter().map(Into::into).collect(),
            insertions: outcome.insertions,
            capabilities: outcome.capabilities.iter().map(|name| name.as_str().into()).collect(),
            warnings: outcome.warnings,
            pages: outcome.pages,
            extra: outcome.extra,
        }
    }
}

impl From<Outcome> for types::Outcome {
    fn from(outcome: Outcome) -> Self {
        Self {
            artifacts: outcome.artifacts.into_iter().map(Into::into).collect(),
            insertions: outcome.insertions,
            capabilities: outcome.capabilities.iter().map(ToString::to_string).collect(),
            warnings: outcome.warnings,
            pages: outcome.pages,
            extra: outcome.extra,
        }
    }
}
