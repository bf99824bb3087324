//! An upload's blobs. Each is in the journal before its bytes are written and until they are gone.

use super::atomic::Written;
use crate::Session;
use crate::journal::{Event, Holders, Phase, Record};
use crate::session::{no_such_upload, unless};
use satchel_host::store_copy;
use satchel_io::{Code, Error, Result, Source};

/// Answers that leave nothing to read or release, however often it is tried.
pub(super) const NOT_OURS: [Code; 3] = [Code::NotFound, Code::Forbidden, Code::Unsupported];

/// A missing blob store is the host's fault, not the caller's.
pub(super) fn store_fault(error: Error) -> Error {
    if error.code == Code::Unsupported { Error { status: 500, ..error } } else { error }
}

impl Session<'_> {
    pub(super) fn open_blob(&self, upload_id: &str, blob_ref: &str) -> Result<Box<dyn Source>> {
        self.host.blobs.open(&self.owner(upload_id), blob_ref).map_err(store_fault)
    }

    pub(super) fn open_original(&self, record: &Record) -> Result<Box<dyn Source>> {
        match &record.file.blob_ref {
            Some(blob_ref) => self.open_blob(&record.id, blob_ref),
            None => self.upload_folder(record.home())?.open(&record.file.original_name),
        }
    }

    /// Makes blobs the upload's to release.
    pub(super) fn hold(&self, upload_id: &str, blob_refs: &[String]) -> Result<()> {
        // A preprocessor's blobs exist already, and only this call knows of them.
        self.run_blobs.borrow_mut().extend_from_slice(blob_refs);
        let decide = |now: &Record| match now.phase {
            Phase::Deleted => Err(no_such_upload(upload_id)),
            _ => Ok(Event::held(blob_refs)),
        };
        let record = self.with_retries(|| self.update(upload_id, decide))?;
        self.will_write(Written::Contents(record.into()))?;
        blob_refs.iter().try_for_each(|it| Holders::of_blob(self, it).join(upload_id).map(drop))
    }

    /// Copies `source` to a blob that the upload already holds.
    pub(super) fn fill_blob(&self, id: &str, blob_ref: &str, source: &dyn Source) -> Result<()> {
        let sink = self.host.blobs.create(&self.owner(id), blob_ref, Some(source.size()))?;
        store_copy(source, sink)
    }

    /// Copies `source` to a new blob, and returns its ref.
    pub(super) fn store_blob(&self, upload_id: &str, source: &dyn Source) -> Result<String> {
        let blob_ref = self.host.blobs.new_ref(&self.owner(upload_id))?;
        self.hold(upload_id, std::slice::from_ref(&blob_ref))?;
        self.fill_blob(upload_id, &blob_ref, source)?;
        Ok(blob_ref)
    }

    /// Releases the blobs that are neither the original nor an artifact's, such as an earlier
    /// run's. One that cannot be released stays held, and goes with the next run or with the
    /// upload.
    pub(super) fn release_unused_blobs(&self, record: &Record) {
        let mut unused = record.held.clone();
        let artifacts = record.artifacts.iter().map(|artifact| &artifact.blob_ref);
        for blob_ref in artifacts.chain([&record.file.blob_ref]).flatten() {
            unused.remove(blob_ref);
        }
        drop(self.release(record, unused.into_iter().collect()));
    }

    /// Releases all that the upload holds.
    pub(super) fn release_all(&self, record: &Record) -> Result<()> {
        self.release(record, record.held.iter().cloned().collect())
    }

    /// Gives up blobs, and removes those that no other upload holds.
    pub(super) fn give_up_blobs(&self, record: &Record, blob_refs: &[String]) -> Result<()> {
        let (blobs, owner) = (self.host.blobs, self.owner(&record.id));
        let mut present = Vec::new();
        for blob_ref in blob_refs {
            let is_last = Holders::of_blob(self, blob_ref).leave_unless_last(&record.id)?;
            if !is_last {
                continue;
            }
            // An earlier try may have released it already.
            let may_be_gone = record.releasing.contains(blob_ref);
            if !may_be_gone || unless(&NOT_OURS, blobs.open(&owner, blob_ref))?.is_some() {
                present.push(blob_ref.clone());
            }
        }
        if !present.is_empty() && unless(&NOT_OURS, blobs.release(&owner, &present))?.is_none() {
            // One ref that the store disowns must not keep the others.
            for blob_ref in present.chunks(1).filter(|_| present.len() > 1) {
                unless(&NOT_OURS, blobs.release(&owner, blob_ref))?;
            }
        }
        blob_refs.iter().try_for_each(|it| Holders::of_blob(self, it).leave(&record.id))
    }

    fn release(&self, record: &Record, blob_refs: Vec<String>) -> Result<()> {
        let is_new = |blob_ref: &&String| !record.releasing.contains(*blob_ref);
        let new: Vec<_> = blob_refs.iter().filter(is_new).cloned().collect();
        self.record_unless_deleted(record, Event::listing(&new, |refs| Event::Releasing { refs }))?;
        self.give_up_blobs(record, &blob_refs)?;
        self.record_unless_deleted(
            record,
            Event::listing(&blob_refs, |refs| Event::Released { refs }),
        )
    }

    fn record_unless_deleted(&self, record: &Record, events: Vec<Event>) -> Result<()> {
        if !events.is_empty() {
            let unless_deleted = |now: &Record| match now.phase {
                Phase::Deleted => Ok(Vec::new()),
                _ => Ok(events.clone()),
            };
            unless(&[Code::NotFound], self.update(&record.id, unless_deleted))?;
        }
        Ok(())
    }
}
