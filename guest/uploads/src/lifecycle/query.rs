//! Reads uploads, and notes what they are used for.

use super::file::check_value;
use crate::journal::{Event, Phase, Record, tag};
use crate::session::{no_such_upload, unless};
use crate::{Session, Upload, view};
use satchel_io::{Code, Error, Result, Source, names, property};

const DEFAULT_PAGE: u32 = 100;
/// Each upload of a page is held whole, with its artifacts.
const MAX_PAGE: u32 = 1000;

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
        self.show(&self.find(upload_id)?)
    }

    /// Uploads that are not deleted. `options` may hold `after`, `limit` and `pending`.
    pub fn list(&self, options: &[(String, String)]) -> Result<UploadPage> {
        let after = property::<String>(options, "after")?.unwrap_or_default();
        let limit = property(options, "limit")?.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
        let tags: &[_] = match property(options, "pending")? {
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
        let has_more = ids.len() > limit as usize;
        ids.truncate(limit as usize);
        let mut uploads = Vec::new();
        for id in &ids {
            uploads.extend(self.load(id)?.filter(Record::is_live).map(|it| self.view(&it)));
        }
        Ok(UploadPage { uploads, next: ids.pop().filter(|_| has_more) })
    }

    /// Opens the artifact at `path`, or with none the original.
    pub fn open(&self, upload_id: &str, path: Option<&str>) -> Result<Box<dyn Source>> {
        let record = self.find_live(upload_id)?;
        let Some(path) = path else { return self.open_original(&record) };
        names::check_path(path)?;
        let missing = || Error::not_found(format!("The upload has no file {path:?}."));
        let artifact = record.artifacts.iter().find(|it| it.path == path).ok_or_else(missing)?;
        let local = unless(&[Code::NotFound], self.upload_folder(upload_id)?.open(path))?;
        match (local, &artifact.blob_ref) {
            (Some(file), _) => Ok(file),
            (None, Some(blob_ref)) => self.open_blob(upload_id, blob_ref),
            (None, None) => Err(missing()),
        }
    }

    /// Whether an upload's content holds its members' Markdown, and does not just link to it.
    pub fn inlines_members(&self, upload_id: &str) -> Result<bool> {
        let options = self.over_settings(&self.find_live(upload_id)?.options);
        Ok(property(&options, "inlineMembers")?.unwrap_or(false))
    }

    /// The text that tells a model of these uploads, one block each.
    pub fn attachment_block(&self, upload_ids: &[String]) -> Result<String> {
        let block = |id: &String| {
            let record = self.find_live(id)?;
            Ok(view::attachment_block(&record, &self.base_path(id), self.limits()))
        };
        Ok(upload_ids.iter().map(block).collect::<Result<Vec<_>>>()?.join("\n"))
    }

    /// Changes nothing unless every upload exists. An upload keeps its first message.
    pub fn mark_used(&self, upload_ids: &[String], message_id: &str) -> Result<()> {
        check_value("message id", message_id)?;
        upload_ids.iter().try_for_each(|id| self.find_live(id).map(drop))?;
        upload_ids.iter().try_for_each(|id| {
            let decide = |record: &Record| match record.used_in {
                _ if !record.is_live() => Err(no_such_upload(id)),
                Some(_) => Ok(Vec::new()),
                None => Ok(vec![Event::Used { message_id: message_id.into() }]),
            };
            self.update(id, decide).map(drop)
        })
    }

    /// The upload as callers see it, if they can.
    pub(super) fn show(&self, record: &Record) -> Result<Upload> {
        match record.phase {
            Phase::Incoming | Phase::Erasing { purge: true } => Err(no_such_upload(&record.id)),
            _ => Ok(self.view(record)),
        }
    }

    fn find_live(&self, upload_id: &str) -> Result<Record> {
        Some(self.find(upload_id)?).filter(Record::is_live).ok_or_else(|| no_such_upload(upload_id))
    }
}
