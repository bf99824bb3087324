//! The upload that callers get.

use crate::journal::{Phase, Record, Report};
use crate::{Session, percent_encode};
use satchel_host::Progress;
use satchel_io::{Artifact, Error, PageSet, Result, Warning, names::safe_name, property};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// These have pages or slides, even before a conversion has counted them.
const PAGED_TYPES: [&str; 4] = [media::PDF, media::PPTX, media::PPT, media::ODP];

/// Where an upload stands. `Processing` covers the wait for a run too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Processing,
    Ready,
    Failed,
    Deleted,
}

impl Status {
    /// Its name on the wire.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Processing => "processing",
            Self::Ready => "ready",
            Self::Failed => "failed",
            Self::Deleted => "deleted",
        }
    }
}

/// `wit/uploads.wit` describes the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub upload_id: String,
    pub session_id: String,
    pub filename: String,
    pub mime_type: String,
    pub size: u64,
    pub sha256: Option<String>,
    pub status: Status,
    pub base_path: String,
    /// The same below the session's root.
    pub folder: String,
    /// For a file of a folder that the host serves: the path of its parent there.
    pub found_in: Option<String>,
    pub original_name: String,
    pub blob_ref: Option<String>,
    pub created_at: u64,
    pub completed_at: Option<u64>,
    pub attempts: u32,
    pub used_in_message_id: Option<String>,
    pub extracted_content: Option<String>,
    pub artifacts: Vec<Artifact>,
    /// The flags that are raised.
    pub capabilities: Vec<String>,
    pub warnings: Vec<Warning>,
    pub pages: Option<u32>,
    /// The only pages that a model may get, if the option `pages` leaves some out.
    pub chosen_pages: Option<PageSet>,
    pub error: Option<Error>,
    pub progress: Option<Progress>,
    /// The capabilities as roj has them, with counts and lowered flags.
    pub(crate) roj_capabilities: Map<String, Value>,
}

impl Upload {
    /// What the tools call it. It is safe, so it can stand in a line of text.
    pub fn name(&self) -> String {
        let folders = self.found_in.iter().flat_map(|path| path.split_terminator('/'));
        folders.chain([&*self.filename]).map(safe_name).collect::<Vec<_>>().join("/")
    }

    /// Where the routes serve the original.
    pub fn download_path(&self) -> String {
        let name = percent_encode(&self.original_name);
        format!("/sessions/{}/uploads/{}/{name}", self.session_id, self.upload_id)
    }
}

impl Session<'_> {
    /// The upload with all its artifacts.
    pub(crate) fn view_whole(&self, record: &Record) -> Result<Upload> {
        let mut upload = self.view(record);
        if record.index.is_some() && upload.status == Status::Ready {
            upload.artifacts = self.artifacts(record)?.into_iter().map(Into::into).collect();
        }
        Ok(upload)
    }

    /// The upload with the artifacts that its own log lists.
    pub(crate) fn view(&self, record: &Record) -> Upload {
        let status = match record.phase {
            Phase::Incoming | Phase::Processing => Status::Processing,
            Phase::Ready => Status::Ready,
            Phase::Failed => Status::Failed,
            Phase::Erasing { .. } | Phase::Deleted => Status::Deleted,
        };
        let (report, artifacts) = match status {
            Status::Ready => (record.report.clone(), &record.artifacts[..]),
            _ => (Report::default(), &[][..]),
        };
        Upload {
            upload_id: record.id.clone(),
            session_id: self.id.clone(),
            filename: record.file.filename.clone(),
            mime_type: record.mime_type().into(),
            size: record.size(),
            sha256: record.file.sha256.clone(),
            status,
            base_path: self.base_path(record),
            folder: record.home().path(),
            found_in: record.file.found_in.clone(),
            original_name: record.file.original_name.clone(),
            blob_ref: record.file.blob_ref.clone(),
            created_at: record.file.at,
            completed_at: record.completed_at,
            attempts: record.attempts,
            used_in_message_id: record.used_in.clone(),
            artifacts: artifacts.iter().cloned().map(Into::into).collect(),
            capabilities: report.flags().map(Into::into).collect(),
            warnings: report.warnings.iter().map(Into::into).collect(),
            pages: report.pages,
            chosen_pages: self.chosen_pages(record),
            error: record.failure.as_ref().filter(|_| status == Status::Failed).map(Into::into),
            progress: (status == Status::Processing).then(|| self.progress_of(record)).flatten(),
            extracted_content: report.extracted_content,
            roj_capabilities: report.capabilities,
        }
    }

    pub(crate) fn chosen_pages(&self, record: &Record) -> Option<PageSet> {
        let chosen: PageSet = property(&self.over_settings(&record.options), "pages").ok()??;
        let leaves_some_out = match record.report.pages {
            Some(count) => chosen.within(count).count() < count as usize,
            None => PAGED_TYPES.contains(&record.mime_type()),
        };
        leaves_some_out.then_some(chosen)
    }

    /// The upload's folder, as the agent sees it.
    pub(crate) fn base_path(&self, record: &Record) -> String {
        self.agent_path(&record.home().path())
    }
}
