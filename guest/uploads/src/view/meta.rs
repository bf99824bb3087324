//! `meta.json`, in roj's shape. It is written for the agent, and never read back.

use crate::journal::{Phase, Record, StoredArtifact};
use crate::session::UPLOADS;
use crate::{Session, Status, Upload};
use satchel_io::{Error, Result, names};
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
    pub source: Option<MetaSource>,
    pub attempts: Option<u32>,
    pub extracted_content: Option<String>,
    pub derived_paths: Option<Vec<String>>,
    pub artifacts: Option<Vec<StoredArtifact>>,
    pub capabilities: Option<Map<String, Value>>,
    pub error: Option<String>,
    pub created_at: u64,
    pub completed_at: Option<u64>,
    pub used_in_message_id: Option<String>,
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

impl Upload {
    /// The fields of `meta.json`, and then those that only Satchel has.
    pub fn to_json(&self) -> Map<String, Value> {
        let warning = |it: &satchel_io::Warning| json!({ "code": it.code, "message": it.message });
        let progress = self.progress.as_ref();
        let mut fields = fields(json!(self.meta()));
        fields.extend(self::fields(json!({
            "sha256": self.sha256,
            "basePath": self.base_path,
            "downloadUrl": (self.status != Status::Deleted).then(|| self.download_path()),
            "pages": self.pages,
            "warnings": self.warnings.iter().map(warning).collect::<Vec<_>>(),
            "errorCode": self.error.as_ref().map(|error| error.code.as_str()),
            "progress": progress.map(|it| json!({ "stage": it.stage, "done": it.done, "total": it.total })),
        })));
        fields
    }

    fn meta(&self) -> Meta {
        let is_ready = self.status == Status::Ready;
        let has_files = !self.artifacts.is_empty();
        let (source, path) = match self.blob_ref.clone() {
            Some(blob_ref) => {
                (MetaSource::Blob { blob_ref, sha256: self.sha256.clone() }, self.base_path.clone())
            }
            None => (MetaSource::File, format!("{}/{}", self.base_path, self.original_name)),
        };
        Meta {
            upload_id: self.upload_id.clone(),
            session_id: self.session_id.clone(),
            filename: self.filename.clone(),
            mime_type: self.mime_type.clone(),
            size: self.size,
            path,
            status: self.status,
            source: Some(source),
            attempts: Some(self.attempts).filter(|attempts| *attempts > 0),
            extracted_content: self.extracted_content.clone(),
            derived_paths: has_files
                .then(|| self.artifacts.iter().map(|it| it.path.clone()).collect()),
            artifacts: has_files.then(|| self.artifacts.iter().map(Into::into).collect()),
            capabilities: is_ready.then(|| self.roj_capabilities.clone()),
            error: self.error.as_ref().map(Error::to_string),
            created_at: self.created_at,
            completed_at: self.completed_at,
            used_in_message_id: self.used_in_message_id.clone(),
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
        let text = format!("{:#}", Value::Object(fields(json!(self.view(record).meta()))));
        let folder = || self.upload_folder(&record.id);
        if folder().and_then(|folder| folder.write_file(names::META, text.as_bytes())).is_err() {
            // The agent may have put a folder or a link in its place.
            drop(folder().and_then(|folder| {
                folder.remove(names::META)?;
                folder.write_file(names::META, text.as_bytes())
            }));
        }
    }

    /// Brings the folder back in line with the journal, after a write that the journal refused.
    pub(crate) fn restore_meta(&self, upload_id: &str) -> Result<()> {
        let record = self.load(upload_id)?;
        if !record.as_ref().is_some_and(|it| it.is_live() || it.phase == Phase::Incoming) {
            self.remove_from_workspace(&format!("{UPLOADS}/{upload_id}"))?;
        }
        if let Some(record) = record.filter(|it| it.is_live() || it.phase == Phase::Deleted) {
            self.write_meta(&record);
        }
        Ok(())
    }
}
