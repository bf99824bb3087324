//! What was made from which upload outside that upload's folder, so that a purge finds it all.
//!
//! A tool knows the upload that it copies, and its copy goes with that upload. Of a stored document
//! only the bytes that it came from are known, so it goes with the last upload that has them.

use super::atomic::Written;
use super::blobs::NOT_OURS;
use crate::journal::{Event, Record, TypedLog};
use crate::session::unless;
use crate::{DOCUMENTS, IMAGES, MODEL_COPIES, Session};
use satchel_host::digest::Fingerprint;
use satchel_io::{Code, Result};
use serde::{Deserialize, Serialize};

const TAG: &str = "derived";

/// A stored format: fields may only be added, as optional.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Derivation {
    /// With `upload`, only the size counts.
    from: Fingerprint,
    to: Fingerprint,
    /// For a snapshot, its upload's id.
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

impl Derivation {
    fn of_ancestor(
        kind: Kind,
        Ancestor { from, upload }: Ancestor,
        file: &Fingerprint,
        path: &str,
    ) -> Self {
        Self { upload, ..Self::new(kind, from, file.clone(), path) }
    }

    fn new(kind: Kind, from: Fingerprint, to: Fingerprint, path: &str) -> Self {
        Self { from, to, path: path.into(), kind, upload: None }
    }

    fn of_copy(kind: Kind, file: &Fingerprint, path: &str, origin: Option<&Record>) -> Self {
        let of_upload =
            |origin: &Record| Fingerprint { sha256: String::new(), size: origin.size() };
        let note =
            Self::new(kind, origin.map_or_else(|| file.clone(), of_upload), file.clone(), path);
        Self { upload: origin.map(|origin| origin.id.clone()), ..note }
    }
}

impl<'a> Session<'a> {
    /// Notes that the document at `path` holds the bytes `to`, made from `from`. Call it before
    /// writing the document, so that a crash leaves none that a purge would miss, and again after
    /// that, in case a purge has taken the note meanwhile.
    pub fn note_document(&self, from: Fingerprint, to: Fingerprint, path: &str) -> Result<()> {
        self.add_derivation(Derivation::new(Kind::Document, from, to, path))
    }

    /// Notes a copy among the agent's files, before it is written.
    pub fn note_placed(&self, file: Fingerprint, path: &str, upload: Option<&str>) -> Result<()> {
        let origin = upload.map(|id| self.find(id)).transpose()?;
        self.add_derivation(Derivation::of_copy(Kind::Placed, &file, path, origin.as_ref()))
    }

    /// Notes a new file among the agent's, before it is written. It goes with any of its ancestors.
    pub fn note_made(&self, file: &Fingerprint, path: &str, ancestors: &[Ancestor]) -> Result<()> {
        let own = ancestors.is_empty().then(|| file.clone().into());
        let mut notes = ancestors
            .iter()
            .cloned()
            .chain(own)
            .map(|it| Derivation::of_ancestor(Kind::Placed, it, file, path));
        notes.try_for_each(|note| self.add_derivation(note))
    }

    /// For [`note_made`](Self::note_made).
    pub fn as_ancestor(&self, upload_id: &str) -> Result<Ancestor> {
        let from = Fingerprint { sha256: String::new(), size: self.find(upload_id)?.size() };
        Ok(Ancestor { from, upload: Some(upload_id.into()) })
    }

    /// What the file at this path was made from, if it is still as a tool wrote it.
    pub fn ancestors_of(&self, path: &str, file: &Fingerprint) -> Result<Vec<Ancestor>> {
        let notes = self
            .all_notes(|note| note.kind == Kind::Placed && note.path == path && note.to == *file)?;
        for id in notes.iter().filter_map(|note| note.upload.as_ref()) {
            self.load(id)?.inspect(|record| self.rely_on(record));
        }
        Ok(notes
            .into_iter()
            .map(|Derivation { from, upload, .. }| Ancestor { from, upload })
            .collect())
    }

    /// Notes an upload that is a snapshot, with its origin and any other ancestors.
    pub(super) fn note_snapshot(
        &self,
        id: &str,
        file: &Fingerprint,
        origin: Option<&Record>,
        ancestors: &[Ancestor],
    ) -> Result<()> {
        let others = ancestors
            .iter()
            .map(|it| Derivation::of_ancestor(Kind::Snapshot, it.clone(), file, id));
        let mut notes = others.chain([Derivation::of_copy(Kind::Snapshot, file, id, origin)]);
        notes.try_for_each(|note| self.add_derivation(note))
    }

    pub(super) fn placed_paths(&self) -> Result<Vec<String>> {
        let placed = self.all_notes(|note| note.kind == Kind::Placed)?;
        Ok(placed.into_iter().map(|note| note.path).collect())
    }

    /// Removes what was made from an upload, and from its documents in turn.
    pub(super) fn remove_derived(&self, record: &Record) -> Result<()> {
        let own = self.notes(record.size(), |note| note.upload.as_ref() == Some(&record.id))?;
        self.remove_copies(&own)?;
        // A snapshot is itself noted under its bytes.
        let is_own = |note: &Derivation| note.kind == Kind::Snapshot && note.path == record.id;
        self.forget_derivations(&self.notes(record.size(), is_own)?)?;
        if record.spares_twins { Ok(()) } else { self.remove_same_bytes(record) }
    }

    /// Once an upload is deleted, only its hash can lead a purge to the documents of its bytes.
    pub(super) fn keep_hash_for_purge(&self, record: &Record) -> Result<()> {
        if record.file.sha256.is_none()
            && self.has_notes_by_bytes(record.size())?
            && let Some(Fingerprint { sha256, .. }) = self.fingerprint(record)?
        {
            let hashed = |_: &Record| Ok(vec![Event::Hashed { sha256: sha256.clone() }]);
            unless(&[Code::NotFound], self.update(&record.id, hashed))?;
        }
        Ok(())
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
        if (has_notes || !unnoted.is_empty()) && self.has_twin(&original)? {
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

    /// A copy that is being written may land between its removal and that of its note.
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
    fn has_twin(&self, file: &Fingerprint) -> Result<bool> {
        let mut found = false;
        self.for_each_sound_upload(|other| {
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

    fn has_notes_by_bytes(&self, size: u64) -> Result<bool> {
        Ok(!self.notes(size, |note| note.upload.is_none())?.is_empty())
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

    /// Logs go by size, which is known of every upload, as its hash is not.
    fn derivations(&self, source_size: u64) -> TypedLog<'a, Derivation> {
        self.log(&format!(".derived.{source_size}"))
    }

    fn fingerprint(&self, record: &Record) -> Result<Option<Fingerprint>> {
        let stated = |record: &Record| {
            record.file.sha256.clone().map(|sha256| Fingerprint { sha256, size: record.size() })
        };
        if record.accepted_at.is_none() || record.file.sha256.is_some() {
            return Ok(record.accepted_at.and_then(|_| stated(record)));
        }
        match unless(&NOT_OURS, self.open_original(record))? {
            Some(original) => Fingerprint::of(&*original).map(Some),
            // A deletion beside this call has kept the hash before it took the bytes.
            None => Ok(self.load(&record.id)?.as_ref().and_then(stated)),
        }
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

    /// The copies for a model go before it, for a purge that is cut off, and after it, for a call
    /// that was still making one.
    fn remove_document(&self, path: &str) -> Result<()> {
        if self.open_if_there(path)?.is_some() {
            [MODEL_COPIES, path, MODEL_COPIES]
                .iter()
                .try_for_each(|it| self.remove_from_workspace(it))?;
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
