//! Copies a session. The copy shares no file and no blob with it.

use super::atomic::Written;
use super::mark::MARKING;
use crate::journal::{Event, Holders, Home, Opened, Phase, Record, tag};
use crate::session::{DOCUMENTS, IMAGES, unless};
use crate::{Lease, Session};
use satchel_host::store_copy;
use satchel_io::{Code, Error, Folder, Result, names};

/// Deeper than nested archives get. The agent can make a tree of any depth.
const MAX_DEPTH: usize = 96;

impl Session<'_> {
    /// Copies the uploads, under the same ids, and the stored documents.
    pub fn fork_session(&self, new_session_id: &str) -> Result<()> {
        self.fork(new_session_id, |target, turn| {
            target.admit()?;
            self.for_each_upload(|record| match record.phase {
                _ if record.is_live() => {
                    self.rely_on(record);
                    turn.renew()?;
                    target.or_discard(&record.id, || self.copy_upload(record, target))
                }
                // What was made from it is still here, and the copy would have no way to purge it.
                Phase::Erasing { purge: true } => self.finish_erasing(&record.id),
                _ => Ok(()),
            })?;
            self.copy_late_marks(target)?;
            self.copy_documents(target)
        })
    }

    /// Copies only the stored documents.
    pub fn fork_documents(&self, new_session_id: &str) -> Result<()> {
        self.fork(new_session_id, |target, _| self.copy_documents(target))
    }

    /// The call relies on this session and writes to the other. If a store fails, what was copied
    /// so far stays, and the next call goes on from there. After any other error it is removed.
    fn fork(&self, id: &str, copy: impl Fn(&Session, &Lease) -> Result<()>) -> Result<()> {
        if id == self.id {
            return Err(Error::invalid_argument("A session cannot be forked into itself."));
        }
        let target = Session::new(self.host, id)?;
        target.atomically_once(|| {
            let mut turn = None;
            let copied = self.atomically(|| {
                self.enter()?;
                target.enter()?;
                target.roll_back()?;
                let turn = match &mut turn {
                    Some(turn) => turn,
                    none => none.insert(target.take_turn("fork")?),
                };
                copy(&target, turn)
            });
            if copied.as_ref().is_err_and(|error| error.code != Code::Storage) {
                target.roll_back()?;
            }
            target.forget_usage().and(copied)
        })
    }

    /// Marks the copies whose uploads a message has used since they were copied.
    fn copy_late_marks(&self, target: &Session) -> Result<()> {
        let _turn = self.take_turn(MARKING)?;
        target.for_each_log(Some(tag::PENDING), |id| {
            let message_id = self.load(id)?.and_then(|record| record.used_in);
            message_id.map_or(Ok(()), |message_id| target.mark_used(&[id.into()], &message_id))
        })
    }

    /// The notes on the documents are copied before them, in case this call is cut off, and again
    /// after them, in case another document was stored meanwhile.
    fn copy_documents(&self, target: &Session) -> Result<()> {
        target.note_sent(&self.sent_requests()?)?;
        self.copy_derivations(target)?;
        let (from, to) = (self.folder()?, target.folder()?);
        for root in [DOCUMENTS, IMAGES] {
            for_each_file(&*from, root, |path| {
                let Some(file) = self.open_if_there(path)? else { return Ok(()) };
                self.rely_on_file(path);
                match target.open_if_there(path)? {
                    Some(there) if there.size() == file.size() => return Ok(()),
                    Some(_) => {}
                    None => target.will_write_file(path)?,
                }
                copy_file(&*from, &*to, path)
            })?;
        }
        self.copy_derivations(target)
    }

    fn copy_upload(&self, record: &Record, target: &Session) -> Result<()> {
        let id = &record.id;
        // What an earlier fork left half-done goes, and what it finished stays.
        target.discard(id)?;
        if let Some(copied) = target.load(id)? {
            return target.schedule(&copied);
        }
        let new_ref = |_| target.host.blobs.new_ref(&target.owner(id));
        let blob_ref = record.file.blob_ref.as_ref().map(new_ref).transpose()?;
        let held = Event::held(blob_ref.as_slice());
        let file =
            Opened { blob_ref, expires_at: self.expiry(), key_hash: None, ..record.file.clone() };
        let Some(copy) = target.create(id, [vec![Event::Opened(file.clone())], held].concat())?
        else {
            return Err(Error::conflict("Another fork into the session is under way."));
        };
        target.will_write(Written::Upload(copy.into()))?;
        if let Some(blob_ref) = &file.blob_ref {
            Holders::of_blob(target, blob_ref).join(id)?;
            if let Some(original) = unless(&[Code::NotFound], self.open_original(record))? {
                target.fill_blob(id, blob_ref, &*original)?;
            }
        }
        let (from, to) =
            (self.upload_folder(record.home())?, target.upload_folder(Home::first(id))?);
        let copy = |path: &str| match path {
            names::META => Ok(()),
            _ => copy_file(&*from, &*to, path),
        };
        match record.phase {
            Phase::Processing => record.local_original().map_or(Ok(()), copy)?,
            _ => for_each_file(&*from, "", copy)?,
        }
        target.schedule(&target.accept(id, self.copy_events(record, target)?)?)
    }

    /// The events that carry over, with copies of the artifacts' blobs.
    fn copy_events(&self, record: &Record, target: &Session) -> Result<Vec<Event>> {
        let mut artifacts = self.artifacts(record)?;
        for artifact in &mut artifacts {
            let Some(blob_ref) = artifact.blob_ref.take() else { continue };
            let blob = unless(&[Code::NotFound], self.open_blob(&record.id, &blob_ref))?;
            let store = |blob: Box<_>| target.store_blob(&record.id, &*blob);
            artifact.blob_ref = blob.map(store).transpose()?;
        }
        let carries_over = |event: &&Event| match event {
            Event::Started { .. } => record.phase != Phase::Processing,
            Event::Configured { .. }
            | Event::Unlocked { .. }
            | Event::Accepted { .. }
            | Event::Finished { .. }
            | Event::Failed { .. }
            | Event::Used { .. } => true,
            _ => false,
        };
        let mut events = target.list_artifacts(Home::first(&record.id), artifacts)?;
        events.extend(record.events.iter().filter(carries_over).cloned());
        Ok(events)
    }
}

fn for_each_file(from: &dyn Folder, root: &str, visit: impl Fn(&str) -> Result<()>) -> Result<()> {
    let mut folders = vec![(root.to_owned(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for entry in unless(&[Code::Forbidden], from.list(&folder))?.unwrap_or_default() {
            let path = format!("{folder}/{}", entry.name).trim_start_matches('/').to_owned();
            if entry.is_folder {
                folders.extend((depth < MAX_DEPTH).then_some((path, depth + 1)));
            } else {
                visit(&path)?;
            }
        }
    }
    Ok(())
}

/// A file that the agent has removed, or turned into a link that leads out, is left out.
pub(super) fn copy_file(from: &dyn Folder, to: &dyn Folder, path: &str) -> Result<()> {
    let Some(file) = unless(&[Code::NotFound, Code::Forbidden], from.open(path))? else {
        return Ok(());
    };
    store_copy(&*file, to.create(path)?)
}
