//! Uploads that the agent makes of its files, to give them to the person.

use super::atomic::Written;
use crate::journal::{Holders, Phase, Record};
use crate::{FileInfo, Session, Upload, ids::is_id};
use satchel_host::digest::{self, Fingerprint};
use satchel_host::{Body, store_copy};
use satchel_io::{Error, Properties, Result, Source, TRANSFER_BYTES};
use std::cell::Cell;

/// A snapshot is used from the start, so that it never comes back as a new attachment.
const MESSAGE_ID: &str = "send_file";

impl Session<'_> {
    /// Keeps the file at `path` as it is now, unless that has been done under this name. It is
    /// purged with `upload`, in whose folder it lies, or with those that a tool made it from.
    pub fn add_snapshot(
        &self,
        source: &dyn Source,
        path: &str,
        name: &str,
        upload: Option<&str>,
        options: &[(String, String)],
    ) -> Result<Upload> {
        let bytes = Fingerprint::of(source)?;
        let upload = upload.filter(|id| is_id(id));
        let ancestors =
            if upload.is_none() { self.ancestors_of(path, &bytes)? } else { Vec::new() };
        let origin = self.origin(upload.or_else(|| ancestors.last()?.upload.as_deref()), path)?;
        let origin_id = origin.as_ref().map_or("", |origin| &origin.id);
        let key = format!("{MESSAGE_ID} {} {origin_id} {name}", bytes.sha256);
        if let Some(earlier) = self.earlier_snapshot(&key, source, &bytes)? {
            return Ok(earlier);
        }
        let (size, sha256) = (Some(bytes.size), Some(bytes.sha256.clone()));
        let file = FileInfo { filename: name.into(), mime_type: None, size, sha256 };
        let own = [("convert", "false"), ("messageId", MESSAGE_ID), ("idempotencyKey", &key)];
        let mut options = [options, &own.map(|(name, value)| (name.into(), value.into()))].concat();
        // A snapshot of the original must show a model no more than the original does.
        let original = origin.as_ref().filter(|origin| origin.size() == bytes.size);
        let pages = original.and_then(|original| self.chosen_pages(original));
        options.extend(pages.map(|pages| ("pages".into(), pages.to_string())));
        let body = SourceBody { source, offset: Cell::new(0) };
        let note = |id: &str| self.note_snapshot(id, &bytes, origin.as_ref(), &ancestors);
        self.take_in_stream(&file, &body, &options, || Ok(Properties::new()), note)
    }

    fn origin(&self, id: Option<&str>, path: &str) -> Result<Option<Record>> {
        let Some(origin) = id.map(|id| self.load(id)).transpose()?.flatten() else {
            return Ok(None);
        };
        if origin.phase == (Phase::Erasing { purge: true }) {
            return Err(Error::not_found(format!("There is no file {path}.")));
        }
        self.rely_on(&origin);
        Ok(Some(origin))
    }

    /// The snapshot that was taken under this key, if any. The agent can write where a snapshot
    /// lies, so its file is restored if it has changed.
    fn earlier_snapshot(
        &self,
        key: &str,
        source: &dyn Source,
        bytes: &Fingerprint,
    ) -> Result<Option<Upload>> {
        let holders = Holders::of_key(self, &digest::of_text(key)).all()?;
        let earlier = holders.first().map(|id| self.load(id)).transpose()?.flatten();
        let Some(earlier) = earlier.filter(Record::is_live) else { return Ok(None) };
        self.rely_on(&earlier);
        let path = format!("{}/{}", earlier.home().path(), earlier.file.original_name);
        let kept = self.open_if_there(&path)?.map(|file| Fingerprint::of(&*file)).transpose()?;
        if kept.as_ref() != Some(bytes) {
            self.will_write(Written::Contents(earlier.clone().into()))?;
            store_copy(source, self.folder()?.create(&path)?)?;
        }
        Ok(Some(self.view(&earlier)))
    }
}

struct SourceBody<'a> {
    source: &'a dyn Source,
    offset: Cell<u64>,
}

impl Body for SourceBody<'_> {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        let bytes = self.source.read(self.offset.get(), max as usize)?;
        self.offset.set(self.offset.get() + bytes.len() as u64);
        Ok(bytes)
    }

    fn chunk_bytes(&self) -> u32 {
        TRANSFER_BYTES as u32
    }
}

impl Record {
    pub(super) fn is_snapshot(&self) -> bool {
        self.used_in.as_deref() == Some(MESSAGE_ID)
    }
}

impl Upload {
    /// Whether the agent sent it, and the person did not.
    pub fn is_snapshot(&self) -> bool {
        self.used_in_message_id.as_deref() == Some(MESSAGE_ID)
    }
}
