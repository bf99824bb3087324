//! Erases uploads. The intent is journaled first, and each later step can be repeated.

use super::schedule::RETRY_MS;
use crate::Session;
use crate::journal::{Event, Holders, Phase, Record};
use crate::session::{UPLOADS, no_such_upload, unless};
use satchel_io::{Code, Error, Result, names};

impl Session<'_> {
    /// Removes an unused upload's files and blobs, and leaves a record.
    pub fn delete(&self, upload_id: &str) -> Result<()> {
        self.find(upload_id)?;
        self.erase(upload_id, |record| match record.phase {
            Phase::Incoming | Phase::Erasing { purge: true } => Err(no_such_upload(upload_id)),
            Phase::Erasing { .. } | Phase::Deleted => Ok(None),
            _ if record.used_in.is_some() => {
                Err(Error::conflict("A message uses the upload, so it can only be purged."))
            }
            _ => Ok(Some(false)),
        })
    }

    /// Erases an upload, used or not, with all that was made from it, and its record.
    pub fn purge(&self, upload_id: &str) -> Result<()> {
        self.find(upload_id)?;
        self.erase(upload_id, |_| Ok(Some(true)))
    }

    /// Erases an upload unless it has been accepted.
    pub(super) fn discard(&self, upload_id: &str) -> Result<()> {
        let erased = self.erase(upload_id, |it| Ok((it.phase == Phase::Incoming).then_some(true)));
        match unless(&[Code::NotFound], erased)? {
            Some(()) => Ok(()),
            // It was erased while its file came in, and the file may have landed since.
            None => self.restore_meta(upload_id),
        }
    }

    /// Part of another upload's purge, which sees to all else that has these bytes.
    pub(super) fn purge_snapshot(&self, id: &str) -> Result<()> {
        let erasing = Event::Erasing { retry_at: self.now() + RETRY_MS, purge: true };
        let Some(record) =
            unless(&[Code::NotFound], self.update(id, |_| Ok(vec![erasing.clone()])))?
        else {
            return Ok(());
        };
        self.host.control.stop_run(&self.owner(id));
        self.remove_own(&record)?;
        self.log::<Event>(id).remove()
    }

    /// `decide` says whether to begin, and if so whether to purge.
    fn erase(&self, id: &str, decide: impl Fn(&Record) -> Result<Option<bool>>) -> Result<()> {
        let retry_at = self.now() + RETRY_MS;
        let begun = self.update(id, |record| {
            Ok(decide(record)?
                .map(|purge| Event::Erasing { retry_at, purge })
                .into_iter()
                .collect())
        });
        let finish = |record: Record| match record.phase {
            Phase::Erasing { .. } => self.finish_erasing(id),
            _ => Ok(()),
        };
        begun.and_then(finish).inspect_err(|error| self.retry_after(error, retry_at))
    }

    pub(super) fn finish_erasing(&self, id: &str) -> Result<()> {
        self.host.control.stop_run(&self.owner(id));
        let Some(record) = self.load(id)? else { return Ok(()) };
        let Phase::Erasing { purge } = record.phase else { return Ok(()) };
        if purge {
            // First, since the original may have to be read for its hash.
            self.remove_derived(&record)?;
        }
        self.remove_own(&record)?;
        if purge {
            return self.log::<Event>(id).remove();
        }
        let deleted = self.update(id, |now| {
            Ok((now.phase == record.phase).then_some(Event::Deleted).into_iter().collect())
        });
        unless(&[Code::NotFound], deleted).map(drop)
    }

    /// Removes all that is the upload's alone, but for its log.
    fn remove_own(&self, record: &Record) -> Result<()> {
        let id = &record.id;
        self.remove_from_workspace(&format!("{UPLOADS}/{id}"))?;
        self.forget_answers(id)?;
        self.forget_memos(id)?;
        self.drop_parts(record)?;
        self.release_all(record)?;
        if let Some(key_hash) = &record.file.key_hash {
            Holders::of_key(self, key_hash).leave(id)?;
        }
        Ok(())
    }

    /// Empties an upload's folder but for `meta.json` and the file called `kept`.
    pub(super) fn clear_folder(&self, upload_id: &str, kept: Option<&str>) -> Result<()> {
        let folder = self.upload_folder(upload_id)?;
        let entries = folder.list("")?;
        let mut stale =
            entries.iter().filter(|it| it.name != names::META && Some(&*it.name) != kept);
        // The agent can make names that no path reaches. They are not a run's.
        stale.try_for_each(|entry| unless(&[Code::Forbidden], folder.remove(&entry.name)).map(drop))
    }

    /// If the agent has made the path lead out of the workspace, nothing there is ours.
    pub(crate) fn remove_from_workspace(&self, path: &str) -> Result<()> {
        // Another call's `meta.json` can land in a tree while it is being removed: try twice.
        let remove = || unless(&[Code::Forbidden], self.folder()?.remove(path));
        remove().or_else(|_| remove()).map(drop)
    }
}
