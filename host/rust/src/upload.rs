//! What is known of an upload.

use crate::runtime::exports::uploads as wit;
use crate::{Artifact, Capability, Error, Progress, Status, Warning, clock::system_time};
use std::time::SystemTime;

/// What the caller says of a file. The bytes decide its type; size and hash are checked.
#[derive(Clone, Debug)]
#[must_use]
pub struct FileInfo(pub(crate) wit::FileInfo);

impl FileInfo {
    /// The name as the person gave it; Satchel makes it safe.
    pub fn new(filename: &str) -> Self {
        Self(wit::FileInfo { filename: filename.into(), mime_type: None, size: None, sha256: None })
    }

    /// The declared type.
    pub fn mime_type(self, mime_type: &str) -> Self {
        Self(wit::FileInfo { mime_type: Some(mime_type.into()), ..self.0 })
    }

    /// In bytes. A stored upload and one in parts need it.
    pub fn size(self, size: u64) -> Self {
        Self(wit::FileInfo { size: Some(size), ..self.0 })
    }

    /// 64 lower-case hex digits.
    pub fn sha256(self, sha256: &str) -> Self {
        Self(wit::FileInfo { sha256: Some(sha256.into()), ..self.0 })
    }
}

/// A person's file, and what was made of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upload {
    /// Unique in its session.
    pub id: String,
    /// The session that it belongs to.
    pub session_id: String,
    /// As the person gave it.
    pub filename: String,
    /// The sniffed type.
    pub mime_type: String,
    /// In bytes.
    pub size: u64,
    /// Of the original, if known.
    pub sha256: Option<String>,
    /// Where it stands.
    pub status: Status,
    /// The upload's folder, as the agent sees it.
    pub base_path: String,
    /// The original's name in that folder. A stored upload has no such file.
    pub original_name: String,
    /// The original of a stored upload.
    pub blob_ref: Option<String>,
    /// When it was added.
    pub created_at: SystemTime,
    /// When it became ready or failed.
    pub completed_at: Option<SystemTime>,
    /// Runs started.
    pub attempts: u32,
    /// The first message that used it.
    pub used_in_message_id: Option<String>,
    /// The Markdown; if that is long, its start, an outline and the path of the whole.
    pub extracted_content: Option<String>,
    /// Paths are relative to `base_path`.
    pub artifacts: Vec<Artifact>,
    /// The flags that are raised.
    pub capabilities: Vec<Capability>,
    /// What was skipped, repaired or guessed.
    pub warnings: Vec<Warning>,
    /// Pages or slides.
    pub pages: Option<u32>,
    /// Why it failed.
    pub error: Option<Error>,
    /// While it is being processed.
    pub progress: Option<Progress>,
}

/// Uploads, oldest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UploadPage {
    /// Those on this page.
    pub uploads: Vec<Upload>,
    /// The option `after` that gives the next page; none on the last.
    pub next: Option<String>,
}

impl From<wit::Upload> for Upload {
    fn from(upload: wit::Upload) -> Self {
        Self {
            id: upload.upload_id,
            session_id: upload.session_id,
            filename: upload.filename,
            mime_type: upload.mime_type,
            size: upload.size,
            sha256: upload.sha256,
            status: upload.status.as_str().into(),
            base_path: upload.base_path,
            original_name: upload.original_name,
            blob_ref: upload.blob_ref,
            created_at: system_time(upload.created_at),
            completed_at: upload.completed_at.map(system_time),
            attempts: upload.attempts,
            used_in_message_id: upload.used_in_message_id,
            extracted_content: upload.extracted_content,
            artifacts: upload.artifacts.into_iter().map(Into::into).collect(),
            capabilities: upload.capabilities.iter().map(|name| name.as_str().into()).collect(),
            warnings: upload.warnings,
            pages: upload.pages,
            error: upload.error.map(Into::into),
            progress: upload.progress,
        }
    }
}

impl From<wit::UploadPage> for UploadPage {
    fn from(wit::UploadPage { uploads, next }: wit::UploadPage) -> Self {
        Self { uploads: uploads.into_iter().map(Into::into).collect(), next }
    }
}
