//! Copies a session. The copy shares no file and no blob with it.

use crate::Session;
use crate::journal::{Event, Holders, Opened, Phase, Record};
use crate::session::{DOCUMENTS, IMAGES, unless};
use satchel_io::{Code, Error, Folder, Result, copy, names};

/// Deeper than nested archives get. The agent can make a tree of any depth.
const MAX_DEPTH: usize = 96;

impl Session<'_> {
    /// Copies the uploads, under the same ids, and the stored documents.
    pub fn fork_session(&self, new_session_id: &str) -> Result<()> {
        let target = self.other(new_session_id)?;
        self.state()?;
        target.admit()?;
        self.for_each_upload(|record| match record.is_live() {
            true => target.or_discard(&record.id, || self.copy_upload(record, &target)),
            false => Ok(()),
        })?;
        self.fork_documents(new_session_id)
    }

    /// Copies only the stored documents.
    pub fn fork_documents(&self, new_session_id: &str) -> Result<()> {
        let target = self.other(new_session_id)?;
        self.copy_derivations(&target)?;
        let (from, to) = (self.folder()?, target.folder()?);
        [DOCUMENTS, IMAGES].iter().try_for_each(|name| copy_tree(&*from, &*to, name))
    }

    fn other(&self, id: &str) -> Result<Self> {
        if id == self.id {
            return Err(Error::invalid_argument("A session cannot be forked into itself."));
        }
        Self::new(self.host, id)
    }

    fn copy_upload(&self, record: &Record, target: &Session) -> Result<()> {
        let id = &record.id;
        // What an earlier fork left half-done goes, and what it finished stays.
        target.discard(id)?;
        if let Some(copied) = target.load(id)? {
            return target.acknowledge(&copied).map(drop);
        }
        let new_ref = |_| target.host.blobs.new_ref(&target.owner(id));
        let blob_ref = record.file.blob_ref.as_ref().map(new_ref).transpose()?;
        let held = Event::held(blob_ref.as_slice());
        let file =
            Opened { blob_ref, expires_at: self.expiry(), key_hash: None, ..record.file.clone() };
        if target.create(id, [vec![Event::Opened(file.clone())], held].concat())?.is_none() {
            return Err(Error::conflict("Another fork into the session is under way."));
        }
        if let Some(blob_ref) = &file.blob_ref {
            Holders::of_blob(target, blob_ref).join(id)?;
            if let Some(original) = unless(&[Code::NotFound], self.open_original(record))? {
                target.fill_blob(id, blob_ref, &*original)?;
            }
        }
        let (from, to) = (self.upload_folder(id)?, target.upload_folder(id)?);
        match (record.phase, record.local_original()) {
            (Phase::Processing, Some(original)) => copy_file(&*from, &*to, original)?,
            (Phase::Processing, None) => {}
            _ => copy_tree(&*from, &*to, "")?,
        }
        target.acknowledge(&target.accept(id, self.copy_events(record, target)?)?).map(drop)
    }

    /// The events that carry over, with copies of the artifacts' blobs.
    fn copy_events(&self, record: &Record, target: &Session) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for mut event in record.events.iter().cloned() {
            match &mut event {
                Event::Produced { artifacts } => {
                    for artifact in artifacts {
                        let Some(blob_ref) = artifact.blob_ref.take() else { continue };
                        let blob =
                            unless(&[Code::NotFound], self.open_blob(&record.id, &blob_ref))?;
                        let store = |blob: Box<_>| target.store_blob(&record.id, &*blob);
                        artifact.blob_ref = blob.map(store).transpose()?;
                    }
                }
                Event::Started { .. } if record.phase != Phase::Processing => {}
                Event::Configured { .. }
                | Event::Unlocked { .. }
                | Event::Accepted { .. }
                | Event::Finished { .. }
                | Event::Failed { .. }
                | Event::Used { .. } => {}
                _ => continue,
            }
            events.push(event);
        }
        Ok(events)
    }
}

fn copy_tree(from: &dyn Folder, to: &dyn Folder, root: &str) -> Result<()> {
    let mut folders = vec![(root.to_owned(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for entry in unless(&[Code::Forbidden], from.list(&folder))?.unwrap_or_default() {
            let path = format!("{folder}/{}", entry.name).trim_start_matches('/').to_owned();
            if entry.is_folder {
                folders.extend((depth < MAX_DEPTH).then_some((path, depth + 1)));
            } else if path != names::META {
                copy_file(from, to, &path)?;
            }
        }
    }
    Ok(())
}

/// A file that the agent has removed, or turned into a link that leads out, is left out.
fn copy_file(from: &dyn Folder, to: &dyn Folder, path: &str) -> Result<()> {
    let Some(file) = unless(&[Code::NotFound, Code::Forbidden], from.open(path))? else {
        return Ok(());
    };
    let mut sink = to.create(path)?;
    copy(&*file, 0..file.size(), |bytes| sink.write(bytes))?;
    sink.finish()
}
