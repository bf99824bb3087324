//! Removes what was made from an upload that is being purged.
//!
//! First go the copies whose notes name the upload. Then, unless another upload has the same
//! bytes, go the documents that were made from those bytes, and in turn all that was made from
//! each document. A document that some other file also gave stays, and loses only this note. A
//! note is removed after its file, so a purge that is cut off finds the rest when it is repeated.

use super::{Derivation, Kind};
use crate::journal::{Event, Record};
use crate::lifecycle::blobs::NOT_OURS;
use crate::session::unless;
use crate::{DOCUMENTS, IMAGES, MODEL_COPIES, Session};
use satchel_host::digest::Fingerprint;
use satchel_io::{Code, Result};

impl Session<'_> {
    /// Removes what was made from an upload, and from its documents in turn.
    pub(crate) fn remove_derived(&self, record: &Record) -> Result<()> {
        let own = self.notes(record.size(), |note| note.upload.as_ref() == Some(&record.id))?;
        self.remove_copies(&own)?;
        // A snapshot is itself noted under its bytes.
        let is_own = |note: &Derivation| note.kind == Kind::Snapshot && note.path == record.id;
        self.forget_derivations(&self.notes(record.size(), is_own)?)?;
        if record.spares_twins { Ok(()) } else { self.remove_same_bytes(record) }
    }

    /// Once an upload is deleted, only its hash can lead a purge to the documents of its bytes.
    pub(crate) fn keep_hash_for_purge(&self, record: &Record) -> Result<()> {
        if record.file.sha256.is_none()
            && self.has_notes_by_bytes(record.size())?
            && let Some(Fingerprint { sha256, .. }) = self.fingerprint(record)?
        {
            let hashed = |_: &Record| Ok(vec![Event::Hashed { sha256: sha256.clone() }]);
            unless(&[Code::NotFound], self.update(&record.id, hashed))?;
        }
        Ok(())
    }

    /// Removes the stored documents that came from the upload's bytes.
    fn remove_same_bytes(&self, record: &Record) -> Result<()> {
        // A stored upload without a hash is read only if something could match.
        let has_notes = self.has_notes_by_bytes(record.size())?;
        if record.file.sha256.is_none() && !has_notes {
            return Ok(());
        }
        let Some(original) = self.fingerprint(record)? else { return Ok(()) };
        // A document that roj stored has no note.
        let extension = media::extension(record.mime_type()).unwrap_or_default();
        let mut unnoted = Vec::new();
        for folder in [DOCUMENTS, IMAGES] {
            let path = format!("{folder}/{}.{extension}", original.sha256);
            unnoted.extend(self.open_if_there(&path)?.map(|_| path));
        }
        if (has_notes || !unnoted.is_empty()) && self.has_upload_of(&original)? {
            return Ok(());
        }
        unnoted.iter().try_for_each(|path| self.remove_document(path))?;
        self.remove_made_from(&mut vec![original])
    }

    /// Removes what was made from the last of `ancestors`, each of which came from the one before.
    fn remove_made_from(&self, ancestors: &mut Vec<Fingerprint>) -> Result<()> {
        let Some(parent) = ancestors.last().cloned() else { return Ok(()) };
        // Until a document is gone, another call may make more of it.
        loop {
            let notes = self.notes(parent.size, |it| it.upload.is_none() && it.from == parent)?;
            if notes.is_empty() {
                return self.forget_memos(&parent.sha256);
            }
            let mut copies = Vec::new();
            for note in notes {
                if note.kind != Kind::Document || ancestors.contains(&note.to) {
                    copies.push(note);
                } else if self.has_other_source(&note, ancestors)? {
                    self.forget_derivations(&[note])?;
                } else {
                    // Children before the note, so that a purge that is cut off finds them again.
                    self.remove_document(&note.path)?;
                    ancestors.push(note.to.clone());
                    self.remove_made_from(ancestors)?;
                    ancestors.pop();
                    copies.push(note);
                }
            }
            self.remove_copies(&copies)?;
        }
    }

    /// Removes files and their notes. A document is removed again after its note, since a call that
    /// was writing it may have finished in between.
    fn remove_copies(&self, notes: &[Derivation]) -> Result<()> {
        let remove = |note: &Derivation| match note.kind {
            Kind::Document => self.remove_document(&note.path),
            Kind::Placed => self.remove_if_unchanged(&note.path, &note.to),
            Kind::Snapshot => self.cancel_if_there(&note.path),
        };
        notes.iter().try_for_each(remove)?;
        self.forget_derivations(notes)?;
        notes.iter().filter(|note| note.kind == Kind::Document).try_for_each(remove)
    }

    /// Whether the person has another upload of these bytes.
    fn has_upload_of(&self, file: &Fingerprint) -> Result<bool> {
        let mut found = false;
        self.for_each_readable_upload(|other| {
            if !found && other.is_live() && !other.is_snapshot() && other.size() == file.size {
                found = self.fingerprint(other)?.as_ref() == Some(file);
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Whether the same document also came of a file that is not being erased.
    fn has_other_source(&self, document: &Derivation, erased: &[Fingerprint]) -> Result<bool> {
        let is_other = |note: &Derivation| {
            note.path == document.path && note.from != note.to && !erased.contains(&note.from)
        };
        Ok(!self.all_notes(is_other)?.is_empty())
    }

    /// Whether anything was made from some bytes of this size, with no upload known.
    fn has_notes_by_bytes(&self, size: u64) -> Result<bool> {
        Ok(!self.notes(size, |note| note.upload.is_none())?.is_empty())
    }

    /// None for an upload that was never accepted, or whose bytes are gone.
    fn fingerprint(&self, record: &Record) -> Result<Option<Fingerprint>> {
        let stated = |record: &Record| {
            record.file.sha256.clone().map(|sha256| Fingerprint { sha256, size: record.size() })
        };
        if record.accepted_at.is_none() {
            return Ok(None);
        }
        if record.file.sha256.is_some() {
            return Ok(stated(record));
        }
        match unless(&NOT_OURS, self.open_original(record))? {
            Some(original) => Fingerprint::of(&*original).map(Some),
            // A deletion beside this call has kept the hash before it took the bytes.
            None => Ok(self.load(&record.id)?.as_ref().and_then(stated)),
        }
    }

    /// The copies for a model are removed before the document, in case this purge is cut off, and
    /// after it, in case another call was still making one.
    fn remove_document(&self, path: &str) -> Result<()> {
        if self.open_if_there(path)?.is_some() {
            self.remove_from_workspace(MODEL_COPIES)?;
            self.remove_from_workspace(path)?;
            self.remove_from_workspace(MODEL_COPIES)?;
        }
        Ok(())
    }

    fn remove_if_unchanged(&self, path: &str, written: &Fingerprint) -> Result<()> {
        if let Some(file) = self.open_if_there(path)?
            && file.size() == written.size
            && Fingerprint::of(&*file)? == *written
        {
            self.remove_from_workspace(path)?;
        }
        Ok(())
    }
}
