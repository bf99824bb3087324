//! Reads uploads and their files.

use crate::journal::{Phase, Record, tag};
use crate::session::{no_such_upload, unless};
use crate::{Session, Status, Upload, check_id, view};
use satchel_io::{Artifact, Code, Error, Result, Source, names, property, setting};

/// The most uploads in a page of the list, whatever `limit` asks for.
const MAX_PAGE: u32 = 1000;
/// A page ends early once its uploads' texts and artifacts take about this much memory.
const MAX_PAGE_BYTES: usize = 3 << 20;
/// About what one artifact takes.
const ARTIFACT_BYTES: usize = 300;

/// Uploads, oldest first.
#[derive(Clone, Debug, PartialEq)]
pub struct UploadPage {
    pub uploads: Vec<Upload>,
    /// The `after` that gives the next page; none on the last.
    pub next: Option<String>,
}

impl Session<'_> {
    /// Also answers for a deleted upload, until it is purged.
    pub fn get(&self, upload_id: &str) -> Result<Upload> {
        self.atomically(|| self.view_whole(&self.find_shown(upload_id)?))
    }

    /// As [`Self::get`], but of many artifacts it has only the first of each role.
    pub fn get_brief(&self, upload_id: &str) -> Result<Upload> {
        Ok(self.view(&self.find_shown(upload_id)?))
    }

    /// Uploads that are not deleted. `options` may hold `after`, `limit`, `pending` and `brief`.
    pub fn list(&self, options: &[(String, String)]) -> Result<UploadPage> {
        let after = property::<String>(options, setting::AFTER)?.unwrap_or_default();
        let limit =
            property(options, setting::LIMIT)?.unwrap_or(setting::DEFAULT_LIMIT).clamp(1, MAX_PAGE);
        let is_brief = property(options, setting::BRIEF)?.unwrap_or(false);
        let tags: &[_] = match property(options, setting::PENDING)? {
            Some(true) => &[tag::PENDING],
            _ => &[tag::PENDING, tag::USED],
        };
        self.state()?;
        let mut ids = Vec::new();
        for tag in tags {
            ids.extend(self.host.journal.names(&self.id, Some(tag), &after, limit + 1)?);
        }
        ids.sort();
        ids.dedup();
        let (mut uploads, mut bytes) = (Vec::new(), 0);
        for (done, id) in ids.iter().enumerate() {
            if done == limit as usize || bytes > MAX_PAGE_BYTES {
                return Ok(UploadPage { uploads, next: Some(ids[done - 1].clone()) });
            }
            let Some(upload) = self.listed(id, is_brief)? else { continue };
            bytes += upload.extracted_content.as_ref().map_or(0, String::len);
            bytes += upload.artifacts.len() * ARTIFACT_BYTES;
            uploads.push(upload);
        }
        Ok(UploadPage { uploads, next: None })
    }

    /// The upload's artifact at `path`, if it has one there.
    pub fn artifact(&self, upload_id: &str, path: &str) -> Result<Option<Artifact>> {
        self.atomically(|| Ok(self.artifact_at(&self.find_live(upload_id)?, path)?.map(Into::into)))
    }

    /// Opens the artifact at `path`, or with none the original.
    pub fn open(&self, upload_id: &str, path: Option<&str>) -> Result<Box<dyn Source>> {
        let opened = self.atomically(|| self.open_file(&self.find_live(upload_id)?, path));
        opened.inspect_err(|_| self.distrust_recent())
    }

    fn open_file(&self, record: &Record, path: Option<&str>) -> Result<Box<dyn Source>> {
        let Some(path) = path else { return self.open_original(record) };
        names::check_path(path)?;
        let missing = || Error::not_found(format!("The upload has no file {path:?}."));
        let artifact = self.artifact_at(record, path)?.ok_or_else(missing)?;
        let local = unless(&[Code::NotFound], self.upload_folder(record.home())?.open(path))?;
        match (local, &artifact.blob_ref) {
            (Some(file), _) => Ok(file),
            (None, Some(blob_ref)) => self.open_blob(&record.id, blob_ref),
            (None, None) => Err(missing()),
        }
    }

    /// Whether an upload's content holds its members' Markdown, and does not just link to it.
    pub fn inlines_members(&self, upload_id: &str) -> Result<bool> {
        Ok(property(&self.options_of(upload_id)?, "inlineMembers")?.unwrap_or(false))
    }

    /// The options with which an upload is converted: its own, over the host's settings.
    pub fn options_of(&self, upload_id: &str) -> Result<satchel_io::Properties> {
        Ok(self.over_settings(&self.find_live(upload_id)?.options))
    }

    /// The text that tells a model of these uploads, one block each.
    pub fn attachment_block(&self, upload_ids: &[String]) -> Result<String> {
        let block = |id: &String| {
            let mut record = self.find_live(id)?;
            record.artifacts = self.artifacts(&record)?;
            Ok(view::attachment_block(&record, &self.base_path(&record), self.limits()))
        };
        self.atomically(|| Ok(upload_ids.iter().map(block).collect::<Result<Vec<_>>>()?.join("\n")))
    }

    fn listed(&self, id: &str, is_brief: bool) -> Result<Option<Upload>> {
        let Some(record) = self.load(id)?.filter(Record::is_live) else { return Ok(None) };
        let upload = self.view(&record);
        if is_brief {
            return Ok(Some(Upload { extracted_content: None, artifacts: Vec::new(), ..upload }));
        }
        if record.index.is_none() {
            return Ok(Some(upload));
        }
        Ok(unless(&[Code::NotFound], self.get(id))?.filter(|it| it.status != Status::Deleted))
    }

    /// The upload, if callers can see it.
    fn find_shown(&self, upload_id: &str) -> Result<Record> {
        check_id("upload", upload_id)?;
        let record = self.find_recent(upload_id)?;
        if matches!(record.phase, Phase::Incoming | Phase::Erasing { purge: true }) {
            return Err(no_such_upload(upload_id));
        }
        self.rely_on(&record);
        Ok(record)
    }

    pub(super) fn find_live(&self, upload_id: &str) -> Result<Record> {
        let record = Some(self.find_shown(upload_id)?).filter(Record::is_live);
        record.ok_or_else(|| no_such_upload(upload_id))
    }
}
