//! The events of an upload's log. This is a stored format: fields may only be added, as optional.

use satchel_io::{Artifact, Properties, Warning};
use satchel_pipeline::Failure;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::num::{NonZeroU32, NonZeroU64};

/// With bounded paths, refs and descriptions, so many of them keep an event under 1 MiB.
pub const ITEMS_PER_EVENT: usize = 64;

/// Times are epoch milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    /// Comes first, before any byte is stored, so that a crash leaves nothing unknown behind.
    Opened(Opened),
    PartsBegun {
        token: String,
        part_size: NonZeroU64,
    },
    PartStored {
        number: u32,
        receipt: String,
        expires_at: u64,
    },
    Configured {
        options: Properties,
    },
    /// The password. It is apart from the other options, so that it can be erased when the run is
    /// over.
    Unlocked {
        password: String,
    },
    /// The original is whole, and the caller may be told so.
    Accepted {
        at: u64,
        size: u64,
        sha256: Option<String>,
        mime_type: String,
    },
    /// The hash of a stored file that came without one, found before its bytes are deleted.
    Hashed {
        sha256: String,
    },
    /// No run is scheduled. The first call that needs the upload's text converts it.
    Deferred,
    /// `round` counts the times that the upload was queued anew.
    Requeued {
        at: u64,
        #[serde(default)]
        round: u32,
    },
    /// On shared stores: a process has the sole right to run the upload. Each renewal replaces it.
    Leased(RunLease),
    LeaseEnded,
    /// A lease ran out, so its holder may still be writing to the upload's home.
    TakenOver,
    /// The original has been copied to this home, and later runs write there.
    Moved {
        home: u32,
    },
    /// If no later event ends this run, a crash has cut it off.
    Started {
        attempt: u32,
    },
    /// The run has left the rest of its work to the next wake.
    Paused {
        at: u64,
    },
    /// The session or the host was closed during the run.
    Stopped,
    /// A passing fault ended the run.
    Interrupted {
        retry_at: u64,
        error: Failure,
    },
    /// Blobs that are the upload's to release.
    Held {
        refs: Vec<String>,
    },
    /// Written before blobs are released, so that a later try knows that they may be gone.
    Releasing {
        refs: Vec<String>,
    },
    Released {
        refs: Vec<String>,
    },
    Produced {
        artifacts: Vec<StoredArtifact>,
    },
    /// The artifacts are too many for this log, whose `Produced` events have only a few of them.
    Indexed(ArtifactIndex),
    Finished {
        at: u64,
        report: Report,
    },
    Failed {
        at: u64,
        error: Failure,
    },
    Used {
        message_id: String,
    },
    /// Takes back a `Used` of a call that then failed.
    Unused,
    /// `retry_at` is when another call finishes the work if this one could not.
    Erasing {
        retry_at: u64,
        purge: bool,
        /// Whether a purge keeps the documents that merely came from the same bytes.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        spares_twins: bool,
    },
    Deleted,
}

/// What the caller said of the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub at: u64,
    pub expires_at: u64,
    pub filename: String,
    pub original_name: String,
    pub mime_type: Option<String>,
    pub size: Option<u64>,
    pub sha256: Option<String>,
    pub blob_ref: Option<String>,
    pub key_hash: Option<String>,
    /// For a file of a folder that the host serves: the path of its parent there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_in: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunLease {
    /// The setting `hostId` of that process.
    pub holder: String,
    pub until: u64,
    /// The run's stage, and how much of how much is done, for other processes to show.
    pub progress: (String, u64, u64),
}

/// Where a long list of artifacts is: in so many logs of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ArtifactIndex {
    pub logs: NonZeroU32,
    pub count: u32,
    /// The sum of their sizes.
    pub bytes: u64,
}

/// What a run found, but for the artifacts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Report {
    pub extracted_content: Option<String>,
    /// As `meta.json` has them.
    pub capabilities: Map<String, Value>,
    pub warnings: Vec<StoredWarning>,
    pub pages: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct StoredArtifact {
    pub path: String,
    pub mime_type: String,
    pub size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Whether roj listed it under `derivedPaths` alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_bare: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredWarning {
    pub code: String,
    pub message: String,
}

impl Event {
    pub fn produced(artifacts: &[StoredArtifact]) -> impl Iterator<Item = Self> {
        artifacts.chunks(ITEMS_PER_EVENT).map(|chunk| Self::Produced { artifacts: chunk.into() })
    }

    /// As many events of one kind as it takes to list `refs`.
    pub fn listing(refs: &[String], event: fn(Vec<String>) -> Self) -> Vec<Self> {
        refs.chunks(ITEMS_PER_EVENT).map(|chunk| event(chunk.into())).collect()
    }

    pub fn held(refs: &[String]) -> Vec<Self> {
        Self::listing(refs, |refs| Self::Held { refs })
    }

    /// Whether `meta.json` reads differently after it.
    pub fn changes_meta(&self) -> bool {
        use Event::{Accepted, Deleted, Failed, Finished, Moved, Requeued, Started, Unused, Used};
        matches!(
            self,
            Accepted { .. }
                | Requeued { .. }
                | Moved { .. }
                | Started { .. }
                | Finished { .. }
                | Failed { .. }
                | Used { .. }
                | Unused
                | Deleted
        )
    }

    /// Whether `earlier` is removed from the log when this event is added. That keeps a log short,
    /// and leaves nothing in it of a password or a deleted file's text.
    pub fn erases(&self, earlier: &Self) -> bool {
        let is_identity =
            matches!(earlier, Self::Opened(_) | Self::Accepted { .. } | Self::Hashed { .. });
        let is_ownership = matches!(
            earlier,
            Self::Held { .. }
                | Self::Releasing { .. }
                | Self::Released { .. }
                | Self::Used { .. }
                | Self::TakenOver
                | Self::Moved { .. }
        );
        match self {
            Self::Finished { .. } | Self::Failed { .. } => matches!(earlier, Self::Unlocked { .. }),
            Self::Requeued { .. } => {
                !(is_identity || is_ownership || matches!(earlier, Self::PartsBegun { .. }))
            }
            Self::Leased(_) | Self::LeaseEnded => {
                matches!(earlier, Self::Leased(_) | Self::LeaseEnded)
            }
            Self::Started { .. } => matches!(earlier, Self::Deferred),
            Self::Unused => matches!(earlier, Self::Used { .. }),
            Self::Deleted => !is_identity,
            _ => false,
        }
    }
}

impl StoredArtifact {
    pub fn total_size(all: &[Self]) -> u64 {
        all.iter().fold(0, |sum, artifact| sum.saturating_add(artifact.size))
    }
}

impl From<Artifact> for StoredArtifact {
    fn from(artifact: Artifact) -> Self {
        let Artifact { path, mime_type, role, size, page, blob_ref, description } = artifact;
        Self { path, mime_type, size, blob_ref, description, role, page, is_bare: false }
    }
}

impl From<StoredArtifact> for Artifact {
    fn from(stored: StoredArtifact) -> Self {
        let StoredArtifact { path, mime_type, role, size, page, blob_ref, description, .. } =
            stored;
        Self { path, mime_type, role, size, page, blob_ref, description }
    }
}

impl From<&Warning> for StoredWarning {
    fn from(Warning { code, message }: &Warning) -> Self {
        Self { code: code.clone(), message: message.clone() }
    }
}

impl From<&StoredWarning> for Warning {
    fn from(StoredWarning { code, message }: &StoredWarning) -> Self {
        Self { code: code.clone(), message: message.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::Event;

    #[test]
    fn a_part_size_of_zero_is_unreadable() {
        let read = |size: u64| {
            let json = format!(r#"{{"type":"partsBegun","token":"t","partSize":{size}}}"#);
            serde_json::from_str::<Event>(&json).is_ok()
        };
        assert_eq!([0, 1].map(read), [false, true]);
    }
}
