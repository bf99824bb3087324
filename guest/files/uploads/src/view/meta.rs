//! `meta.json`, in roj's shape. It is written for the agent, and never read back.

use crate::journal::{Home, Phase, Record, StoredArtifact};
use crate::{Session, Status, Upload};
use satchel_host::Progress;
use satchel_io::{Error, Result, SinkWriter, names};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    #[serde(default)]
    pub upload_id: String,
    #[serde(default)]
    pub session_id: String,
    pub filename: String,
    pub mime_type: String,
    pub size: u64,
    #[serde(default)]
    pub path: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<MetaSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extracted_content: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_paths: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifacts: Option<Vec<StoredArtifact>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub created_at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed_at: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_in_message_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal_event_persisted: Option<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum MetaSource {
    File,
    Blob {
        blob_ref: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        sha256: Option<String>,
    },
}

/// The fields of `meta.json`, and then those that only Satchel has.
#[derive(Serialize)]
struct Described {
    #[serde(flatten)]
    meta: Meta,
    #[serde(flatten)]
    more: Map<String, Value>,
}

impl Upload {
    /// The upload as the routes give it. This is no `Value`, which would take many times the memory
    /// for a long list of artifacts.
    pub fn into_json(self) -> impl Serialize {
        let warning = |it: &satchel_io::Warning| json!({ "code": it.code, "message": it.message });
        let progress =
            |it: &Progress| json!({ "stage": it.stage, "done": it.done, "total": it.total });
        let more = fields(json!({
            "sha256": self.sha256,
            "basePath": self.base_path,
            "downloadUrl": (self.status != Status::Deleted).then(|| self.download_path()),
            "pages": self.pages,
            "warnings": self.warnings.iter().map(warning).collect::<Vec<_>>(),
            "errorCode": self.error.as_ref().map(|error| error.code.as_str()),
            "progress": self.progress.as_ref().map(progress),
        }));
        Described { meta: self.into_meta(), more }
    }

    fn into_meta(self) -> Meta {
        let is_ready = self.status == Status::Ready;
        let has_files = !self.artifacts.is_empty();
        let (source, path) = match self.blob_ref {
            Some(blob_ref) => (MetaSource::Blob { blob_ref, sha256: self.sha256 }, self.base_path),
            None => (MetaSource::File, format!("{}/{}", self.base_path, self.original_name)),
        };
        Meta {
            upload_id: self.upload_id,
            session_id: self.session_id,
            filename: self.filename,
            mime_type: self.mime_type,
            size: self.size,
            path,
            status: self.status,
            source: Some(source),
            attempts: Some(self.attempts).filter(|attempts| *attempts > 0),
            extracted_content: self.extracted_content,
            derived_paths: has_files
                .then(|| self.artifacts.iter().map(|it| it.path.clone()).collect()),
            artifacts: has_files.then(|| self.artifacts.into_iter().map(Into::into).collect()),
            capabilities: is_ready.then_some(self.roj_capabilities),
            error: self.error.as_ref().map(Error::to_string),
            created_at: self.created_at,
            completed_at: self.completed_at,
            used_in_message_id: self.used_in_message_id,
            terminal_event_persisted: (is_ready || self.status == Status::Failed).then_some(true),
        }
    }
}

/// The fields of an object that are set.
fn fields(object: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = object else { return Map::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

impl Session<'_> {
    /// Cannot fail: the agent can make the file unwritable, and that must not stop an upload.
    pub(crate) fn write_meta(&self, record: &Record) {
        let write = || {
            let meta = self.view_whole(record)?.into_meta();
            let mut file = SinkWriter::new(self.upload_folder(record.home())?.create(names::META)?);
            serde_json::to_writer_pretty(&mut file, &meta).map_err(std::io::Error::from)?;
            file.finish()
        };
        if write().is_err() {
            // The agent may have put a folder or a link in its place.
            let folder = self.upload_folder(record.home());
            drop(folder.and_then(|folder| folder.remove(names::META)).and_then(|()| write()));
        }
    }

    /// Brings the folder back in line with the journal, after a write to it that the journal
    /// refused.
    pub(crate) fn restore_meta(&self, home: Home) -> Result<()> {
        let upload_id = home.upload_id;
        let mut record = self.load(upload_id)?;
        let is_in_use = |it: &Record| !it.is_erased() && it.home_number <= home.number;
        if !record.as_ref().is_some_and(is_in_use) {
            self.remove_from_workspace(&home.path())?;
            // Its deletion may have ended meanwhile.
            record = self.load(upload_id)?;
        }
        if let Some(record) = record.filter(|it| it.is_live() || it.phase == Phase::Deleted) {
            self.write_meta(&record);
        }
        Ok(())
    }
}
