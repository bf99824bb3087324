//! Erases uploads. The intent is journaled first, and each later step can be repeated.

use super::schedule::RETRY_MS;
use crate::journal::{Event, Holders, Home, Phase, Record};
use crate::session::{no_such_upload, unless};
use crate::{Session, check_id};
use satchel_io::{Code, Error, Result, names};

/// How much goes with an upload.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Its files and blobs. A record stays.
    Delete,
    /// Also the record, and the copies that were made from this very upload.
    Cancel,
    /// Also the copies that only have the same bytes.
    Purge,
}

impl Session<'_> {
    /// Removes an unused upload's files and blobs, and leaves a record.
    pub fn delete(&self, upload_id: &str) -> Result<()> {
        self.erase_named(upload_id, |record| match record.phase {
            Phase::Incoming | Phase::Erasing { purge: true } => Err(no_such_upload(upload_id)),
            Phase::Erasing { .. } | Phase::Deleted => Ok(None),
            _ if record.used_in.is_some() => {
                Err(Error::conflict("A message uses the upload, so it can only be purged."))
            }
            _ => Ok(Some(Scope::Delete)),
        })
    }

    /// Erases an upload, used or not, with all that was made from it, and its record.
    pub fn purge(&self, upload_id: &str) -> Result<()> {
        self.erase_named(upload_id, |_| Ok(Some(Scope::Purge)))
    }

    /// Erases an upload as if it had never come. What merely has the same bytes stays.
    pub fn cancel(&self, upload_id: &str) -> Result<()> {
        self.erase_named(upload_id, cancelled)
    }

    /// Drops an upload whose parts are still coming.
    pub(super) fn cancel_incoming(
        &self,
        id: &str,
        check: impl Fn(&Record) -> Result<()>,
    ) -> Result<()> {
        self.erase_named(id, |record| check(record).map(|()| Some(Scope::Cancel)))
    }

    pub(super) fn cancel_if_there(&self, upload_id: &str) -> Result<()> {
        unless(&[Code::NotFound], self.erase(upload_id, cancelled)).map(drop)
    }

    /// Erases an upload unless it has been accepted.
    pub(super) fn discard(&self, upload_id: &str) -> Result<()> {
        let incoming = |it: &Record| Ok((it.phase == Phase::Incoming).then_some(Scope::Cancel));
        match unless(&[Code::NotFound], self.erase(upload_id, incoming))? {
            Some(()) => Ok(()),
            // It was erased while its file came in, and the file may have landed since.
            None => self.restore_meta(Home::first(upload_id)),
        }
    }

    /// For an id that a caller gave.
    fn erase_named(
        &self,
        id: &str,
        decide: impl Fn(&Record) -> Result<Option<Scope>>,
    ) -> Result<()> {
        check_id("upload", id)?;
        self.state()?;
        self.erase(id, decide)
    }

    /// `decide` says how much to erase, or with none that no new erasing is to begin. One that has
    /// begun is finished in either case.
    fn erase(&self, id: &str, decide: impl Fn(&Record) -> Result<Option<Scope>>) -> Result<()> {
        let retry_at = self.now() + RETRY_MS;
        let intent = |scope| Event::Erasing {
            retry_at,
            purge: scope != Scope::Delete,
            spares_twins: scope == Scope::Cancel,
        };
        let begun = self.update(id, |record| Ok(decide(record)?.map(intent).into_iter().collect()));
        let finish = |record: Record| match record.phase {
            // Another call that erases it too may remove a file that this one is reading: try
            // twice.
            Phase::Erasing { .. } => self.finish_erasing(id).or_else(|_| self.finish_erasing(id)),
            _ => Ok(()),
        };
        begun.and_then(finish).inspect_err(|error| self.retry_after(error, retry_at))
    }

    pub(super) fn finish_erasing(&self, id: &str) -> Result<()> {
        self.stop_run(id)?;
        let Some(record) = self.load(id)? else { return Ok(()) };
        let Phase::Erasing { purge } = record.phase else { return Ok(()) };
        // First, since the original may have to be read for its hash.
        if purge { self.remove_derived(&record) } else { self.keep_hash_for_purge(&record) }?;
        self.remove_contents(&record)?;
        self.release_all(&record)?;
        self.leave_holders(&record)?;
        if purge {
            return self.log::<Event>(id).remove();
        }
        let deleted = self.update(id, |now| {
            Ok((now.phase == record.phase).then_some(Event::Deleted).into_iter().collect())
        });
        unless(&[Code::NotFound], deleted)?;
        // Another call may have finished first, and this one then removed the `meta.json` it wrote.
        let home = Home::first(id);
        if self.open_if_there(&format!("{}/{}", home.path(), names::META))?.is_none() {
            self.restore_meta(home)?;
        }
        Ok(())
    }

    /// Removes what a call wrote for an upload after that was erased. `record` is from before.
    pub(super) fn remove_late_contents(&self, mut record: Record) -> Result<()> {
        if self.load(&record.id)?.is_some_and(|now| !now.is_erased()) {
            return Ok(());
        }
        self.remove_contents(&record)?;
        // The erasing has released whichever of them were there by then.
        record.releasing.clone_from(&record.held);
        self.give_up_blobs(&record, &record.held.iter().cloned().collect::<Vec<_>>())?;
        self.leave_holders(&record)?;
        self.restore_meta(record.home())
    }

    /// Removes all that is the upload's alone, but for its log and its blobs.
    fn remove_contents(&self, record: &Record) -> Result<()> {
        let newest = record.newest_home();
        newest.earlier().chain([newest]).try_for_each(|home| self.remove_home(home))?;
        self.forget_answers(&record.id)?;
        self.forget_memos(&record.id)?;
        self.drop_parts(record)
    }

    pub(super) fn remove_home(&self, home: Home) -> Result<()> {
        self.remove_from_workspace(&home.path())?;
        self.forget_artifacts(home)?;
        self.forget_checkpoint(home)
    }

    /// Takes the upload off the lists of who holds its blob and its idempotency key. Even one that
    /// was refused is on its blob's list, and may have been left to remove that blob.
    fn leave_holders(&self, record: &Record) -> Result<()> {
        if let Some(blob_ref) = &record.file.blob_ref
            && !Holders::of_blob(self, blob_ref).leave_unless_heir(&record.id)?
        {
            self.give_up_blobs(record, std::slice::from_ref(blob_ref))?;
        }
        let of_key = record.file.key_hash.as_ref().map(|key| Holders::of_key(self, key));
        of_key.map_or(Ok(()), |holders| holders.leave(&record.id))
    }

    /// Empties an upload's folder but for `meta.json` and the file called `kept`.
    pub(super) fn clear_folder(&self, home: Home, kept: Option<&str>) -> Result<()> {
        let folder = self.upload_folder(home)?;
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

/// What a cancellation erases. It does not narrow a purge that is under way.
fn cancelled(record: &Record) -> Result<Option<Scope>> {
    Ok((record.phase != Phase::Erasing { purge: true }).then_some(Scope::Cancel))
}
