//! Notes on what was made from an upload outside that upload's folder, so that a purge finds it
//! all.
//!
//! A tool knows which upload it copies, so its note names that upload. Of a stored document only
//! the bytes that it came from are known, so it is purged with the last upload that has those
//! bytes.

mod purge;

use super::atomic::Written;
use crate::Session;
use crate::journal::{Record, TypedLog};
use satchel_host::digest::Fingerprint;
use satchel_io::Result;
use serde::{Deserialize, Serialize};

const TAG: &str = "derived";

/// One note. A stored format: fields may only be added, as optional.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Derivation {
    /// What the file was made from. If `upload` is set, only the size counts.
    from: Fingerprint,
    /// The file that was made.
    to: Fingerprint,
    /// Where that is; for a snapshot, its upload's id.
    path: String,
    #[serde(default)]
    kind: Kind,
    /// The upload that it was made from, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    upload: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    #[default]
    Document,
    /// A copy among the agent's files. Once it is changed or moved, it is the agent's work.
    Placed,
    Snapshot,
}

/// An upload, or the bytes of a stored file, that something was made from.
#[derive(Clone)]
pub struct Ancestor {
    from: Fingerprint,
    pub(super) upload: Option<String>,
}

impl From<Fingerprint> for Ancestor {
    fn from(from: Fingerprint) -> Self {
        Self { from, upload: None }
    }
}

impl Ancestor {
    fn of_upload(record: &Record) -> Self {
        let from = Fingerprint { sha256: String::new(), size: record.size() };
        Self { from, upload: Some(record.id.clone()) }
    }

    /// The upload that a copy is of, or if there is none, the copy's own bytes.
    fn of_copy(file: &Fingerprint, origin: Option<&Record>) -> Self {
        origin.map_or_else(|| file.clone().into(), Self::of_upload)
    }
}

impl Derivation {
    fn new(kind: Kind, Ancestor { from, upload }: Ancestor, to: &Fingerprint, path: &str) -> Self {
        Self { from, to: to.clone(), path: path.into(), kind, upload }
    }
}

impl<'a> Session<'a> {
    /// Notes that the document at `path` holds the bytes `to`, made from `from`. Call it before
    /// writing the document, so that a crash leaves none that a purge would miss, and again after
    /// that, in case a purge has taken the note meanwhile.
    pub fn note_document(&self, from: Fingerprint, to: Fingerprint, path: &str) -> Result<()> {
        self.add_derivation(Derivation::new(Kind::Document, from.into(), &to, path))
    }

    /// Notes a copy among the agent's files, before it is written.
    pub fn note_placed(&self, file: Fingerprint, path: &str, upload: Option<&str>) -> Result<()> {
        let origin = upload.map(|id| self.find(id)).transpose()?;
        let ancestor = Ancestor::of_copy(&file, origin.as_ref());
        self.add_derivation(Derivation::new(Kind::Placed, ancestor, &file, path))
    }

    /// Notes a new file among the agent's, before it is written. It goes with any of its ancestors.
    pub fn note_made(&self, file: &Fingerprint, path: &str, ancestors: &[Ancestor]) -> Result<()> {
        let own = ancestors.is_empty().then(|| file.clone().into());
        for ancestor in ancestors.iter().cloned().chain(own) {
            self.add_derivation(Derivation::new(Kind::Placed, ancestor, file, path))?;
        }
        Ok(())
    }

    /// For [`note_made`](Self::note_made).
    pub fn as_ancestor(&self, upload_id: &str) -> Result<Ancestor> {
        Ok(Ancestor::of_upload(&self.find(upload_id)?))
    }

    /// What the file at this path was made from, if it is still as a tool wrote it.
    pub fn ancestors_of(&self, path: &str, file: &Fingerprint) -> Result<Vec<Ancestor>> {
        let is_of_file =
            |note: &Derivation| note.kind == Kind::Placed && note.path == path && note.to == *file;
        let mut ancestors = Vec::new();
        for Derivation { from, upload, .. } in self.all_notes(is_of_file)? {
            if let Some(id) = &upload
                && let Some(record) = self.load(id)?
            {
                self.rely_on(&record);
            }
            ancestors.push(Ancestor { from, upload });
        }
        Ok(ancestors)
    }

    /// Notes an upload that is a snapshot, with its origin and any other ancestors.
    pub(super) fn note_snapshot(
        &self,
        id: &str,
        file: &Fingerprint,
        origin: Option<&Record>,
        ancestors: &[Ancestor],
    ) -> Result<()> {
        for ancestor in ancestors.iter().cloned().chain([Ancestor::of_copy(file, origin)]) {
            self.add_derivation(Derivation::new(Kind::Snapshot, ancestor, file, id))?;
        }
        Ok(())
    }

    pub(super) fn placed_paths(&self) -> Result<Vec<String>> {
        let placed = self.all_notes(|note| note.kind == Kind::Placed)?;
        Ok(placed.into_iter().map(|note| note.path).collect())
    }

    pub(super) fn copy_derivations(&self, target: &Session) -> Result<()> {
        self.all_notes(|_| true)?.into_iter().try_for_each(|note| target.add_derivation(note))
    }

    pub(super) fn forget_derivations(&self, gone: &[Derivation]) -> Result<()> {
        let mut sizes: Vec<_> = gone.iter().map(|note| note.from.size).collect();
        sizes.dedup();
        sizes.into_iter().map(|size| self.derivations(size)).try_for_each(|log| {
            loop {
                let (version, mut notes) = log.read()?;
                let count = notes.len();
                notes.retain(|note| !gone.contains(note));
                if notes.len() == count || log.replace(version, &notes, TAG, None)? {
                    return Ok(());
                }
            }
        })
    }

    fn notes(&self, size: u64, is_wanted: impl Fn(&Derivation) -> bool) -> Result<Vec<Derivation>> {
        Ok(self.derivations(size).read()?.1.into_iter().filter(is_wanted).collect())
    }

    fn all_notes(&self, is_wanted: impl Fn(&Derivation) -> bool) -> Result<Vec<Derivation>> {
        let mut notes = Vec::new();
        self.for_each_log(Some(TAG), |name| {
            notes.extend(self.log(name).read()?.1.into_iter().filter(&is_wanted));
            Ok(())
        })?;
        Ok(notes)
    }

    /// Notes are kept in one log for each size of source. Every upload's size is known, but not its
    /// hash.
    fn derivations(&self, source_size: u64) -> TypedLog<'a, Derivation> {
        self.log(&format!(".derived.{source_size}"))
    }

    fn add_derivation(&self, note: Derivation) -> Result<()> {
        let log = self.derivations(note.from.size);
        loop {
            let (version, notes) = log.read()?;
            if notes.contains(&note) {
                return Ok(());
            }
            self.will_write(Written::Note(note.clone()))?;
            if log.append(version, std::slice::from_ref(&note), TAG, None)? {
                return Ok(());
            }
        }
    }
}
