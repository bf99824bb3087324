//! Takes in the uploads that roj left in a session's folder, from their `meta.json`.

use crate::journal::{Event, Failure, Holders, Home, Opened, Report, StoredArtifact};
use crate::session::{UPLOADS, unless};
use crate::view::{Meta, MetaSource, Status, abridge};
use crate::{Session, ids::is_id};
use satchel_io::memory::MemorySource;
use satchel_io::{Code, Folder, Result, names, read_all, role};
use satchel_markdown::{Reader, Syntax};
use satchel_pipeline::remark;
use std::collections::HashSet;

/// It is parsed whole, and it holds the extracted content.
const MAX_META_BYTES: u64 = 16 << 20;
/// With these errors a file or a folder is passed over, and the others are still taken in.
const UNREADABLE: [Code; 3] = [Code::NotFound, Code::Forbidden, Code::TooLarge];

impl Session<'_> {
    /// Tells whether there were any. A folder without a sound `meta.json` is passed over.
    pub(super) fn take_in_roj_uploads(&self) -> Result<bool> {
        let mut found = false;
        for entry in unless(&UNREADABLE, self.folder()?.list(UPLOADS))?.unwrap_or_default() {
            if entry.is_folder && is_id(&entry.name) {
                found |= unless(&UNREADABLE, self.take_in(&entry.name))? == Some(true);
            }
        }
        Ok(found)
    }

    fn take_in(&self, id: &str) -> Result<bool> {
        let folder = self.upload_folder(Home::first(id))?;
        let bytes = read_all(&*folder.open(names::META)?, MAX_META_BYTES, names::META)?;
        let Ok(meta) = serde_json::from_slice::<Meta>(&bytes) else { return Ok(false) };
        names::check_path(&meta.filename)?;
        let events = self.events_of(meta, &*folder)?;
        for event in &events {
            let Event::Held { refs } = event else { continue };
            refs.iter().try_for_each(|it| Holders::of_blob(self, it).join(id).map(drop))?;
        }
        if let Some(record) = self.create(id, events)?.or(self.load(id)?) {
            self.schedule(&record)?;
        }
        Ok(true)
    }

    fn events_of(&self, meta: Meta, folder: &dyn Folder) -> Result<Vec<Event>> {
        let artifacts = artifacts_of(&meta, folder)?;
        let (blob_ref, sha256) = match meta.source {
            Some(MetaSource::Blob { blob_ref, sha256 }) => (Some(blob_ref), sha256),
            Some(MetaSource::File) | None => (None, None),
        };
        let refs = artifacts.iter().map(|artifact| &artifact.blob_ref).chain([&blob_ref]);
        let held = Event::held(&refs.flatten().cloned().collect::<Vec<_>>());
        let (original_name, filename) = (meta.filename.clone(), meta.filename);
        let opened =
            Opened { at: meta.created_at, filename, original_name, blob_ref, ..Opened::default() };
        let mime_type = media::essence(&meta.mime_type).unwrap_or(media::BINARY.into());
        let accepted = Event::Accepted { at: self.now(), size: meta.size, sha256, mime_type };
        let mut events = vec![Event::Opened(opened), accepted];
        if meta.status == Status::Deleted {
            events.push(Event::Deleted);
            return Ok(events);
        }
        events.extend(held);
        events.extend(meta.attempts.map(|attempt| Event::Started { attempt }));
        events.extend(meta.used_in_message_id.map(|message_id| Event::Used { message_id }));
        let at = meta.completed_at.unwrap_or(meta.created_at);
        if meta.status == Status::Ready {
            let shorten = |text: String| {
                let text = MemorySource::new(text);
                abridge(&Reader::new(&text, Syntax::Markdown, None)?, names::META, self.limits())
            };
            let extracted_content = meta.extracted_content.map(shorten).transpose()?;
            let extracted_content = extracted_content.map(|summary| summary.text);
            let capabilities = meta.capabilities.unwrap_or_default();
            let report = Report { extracted_content, capabilities, ..Report::default() };
            events.extend(Event::produced(&artifacts).chain([Event::Finished { at, report }]));
        } else if meta.status == Status::Failed {
            let message = remark(meta.error.as_deref().unwrap_or("Processing failed"));
            events.push(Event::Failed { at, error: Failure { code: "crashed".into(), message } });
        }
        Ok(events)
    }
}

/// The listed artifacts, and the derived files that are not among them.
fn artifacts_of(meta: &Meta, folder: &dyn Folder) -> Result<Vec<StoredArtifact>> {
    let mut artifacts = meta.artifacts.clone().unwrap_or_default();
    artifacts.retain(|artifact| names::check_path(&artifact.path).is_ok());
    let mut listed: HashSet<_> = artifacts.iter().map(|artifact| artifact.path.clone()).collect();
    for path in meta.derived_paths.iter().flatten() {
        if listed.insert(path.clone())
            && let Some(file) = unless(&UNREADABLE, folder.open(path))?
        {
            let mime_type = media::from_name(path).unwrap_or(media::BINARY).into();
            let (path, size) = (path.clone(), file.size());
            artifacts.push(StoredArtifact {
                path,
                mime_type,
                size,
                is_bare: true,
                ..Default::default()
            });
        }
    }
    for artifact in &mut artifacts {
        artifact.description = artifact.description.as_deref().map(remark);
        artifact.mime_type = media::essence(&artifact.mime_type).unwrap_or(media::BINARY.into());
        artifact.role = match &*artifact.path {
            names::CONTENT | "content.txt" => role::CONTENT,
            _ if media::is_image(&artifact.mime_type) => role::IMAGE,
            _ => role::DATA,
        }
        .into();
    }
    Ok(artifacts)
}
