//! What was made from which bytes outside an upload's folder, so that a purge finds it all.

use super::blobs::NOT_OURS;
use crate::journal::{Record, TypedLog};
use crate::session::unless;
use crate::{DOCUMENTS, IMAGES, MODEL_COPIES, Session, digest::Fingerprint, ids::is_id};
use satchel_io::{Code, Result, Source, media};
use serde::{Deserialize, Serialize};

const TAG: &str = "derived";

/// A stored format: fields may only be added, as optional.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Derivation {
    from: Fingerprint,
    to: Fingerprint,
    /// For a snapshot, its upload's id.
    path: String,
    #[serde(default)]
    kind: Kind,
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

impl<'a> Session<'a> {
    /// Notes that the document at `path` holds the bytes `to`, made from `from`. Call it before
    /// writing the document, so that a crash leaves none that a purge would miss.
    pub fn note_document(&self, from: Fingerprint, to: Fingerprint, path: &str) -> Result<()> {
        self.add_derivation(Derivation { from, to, path: path.into(), kind: Kind::Document })
    }

    /// The same for a plain copy among the agent's files.
    pub fn note_placed(&self, file: Fingerprint, path: &str) -> Result<()> {
        let (from, path) = (file.clone(), path.into());
        self.add_derivation(Derivation { from, to: file, path, kind: Kind::Placed })
    }

    /// The same for an upload that is a snapshot, perhaps of a file in the folder of `origin`.
    pub(super) fn note_snapshot(
        &self,
        id: &str,
        file: &Fingerprint,
        origin: Option<&str>,
    ) -> Result<()> {
        let origin = origin.filter(|id| is_id(id)).map(|id| self.load(id)).transpose()?.flatten();
        let origin = origin.map(|origin| self.fingerprint(&origin)).transpose()?.flatten();
        origin.into_iter().chain([file.clone()]).try_for_each(|from| {
            let (to, path) = (file.clone(), id.into());
            self.add_derivation(Derivation { from, to, path, kind: Kind::Snapshot })
        })
    }

    /// Removes what was made from an upload's bytes, and from its documents in turn.
    pub(super) fn remove_derived(&self, record: &Record) -> Result<()> {
        // A stored upload without a hash is read only if something could match.
        if record.file.sha256.is_none() && self.derivations(record.size()).read()?.1.is_empty() {
            return Ok(());
        }
        let Some(original) = self.fingerprint(record)? else { return Ok(()) };
        // A document that roj stored has no note.
        let extension = media::extension(record.mime_type()).unwrap_or_default();
        for folder in [DOCUMENTS, IMAGES] {
            self.remove_document(&format!("{folder}/{}.{extension}", original.sha256))?;
        }
        let (mut family, mut visited) = (vec![original], 0);
        while let Some(parent) = family.get(visited).cloned() {
            let (_, notes) = self.derivations(parent.size).read()?;
            for note in notes.into_iter().filter(|note| note.from == parent) {
                match note.kind {
                    Kind::Document => self.remove_document(&note.path)?,
                    Kind::Placed => self.remove_if_unchanged(&note.path, &note.to)?,
                    Kind::Snapshot if note.path == record.id => {}
                    Kind::Snapshot => self.remove_snapshot(&note)?,
                }
                if note.kind == Kind::Document && !family.contains(&note.to) {
                    family.push(note.to);
                }
            }
            self.forget_memos(&parent.sha256)?;
            visited += 1;
        }
        // Children first, so that a purge that is cut off finds the rest again.
        family.iter().rev().try_for_each(|parent| {
            self.forget_derivations(parent.size, |note| note.from == *parent)
        })
    }

    pub(super) fn copy_derivations(&self, target: &Session) -> Result<()> {
        self.for_each_log(Some(TAG), |name| {
            self.log(name).read()?.1.into_iter().try_for_each(|note| target.add_derivation(note))
        })
    }

    /// Logs go by size, which is known of every upload, as its hash is not.
    fn derivations(&self, source_size: u64) -> TypedLog<'a, Derivation> {
        self.log(&format!(".derived.{source_size}"))
    }

    fn fingerprint(&self, record: &Record) -> Result<Option<Fingerprint>> {
        match record.file.sha256.clone() {
            _ if !record.is_accepted => Ok(None),
            Some(sha256) => Ok(Some(Fingerprint { sha256, size: record.size() })),
            None => {
                let original = unless(&NOT_OURS, self.open_original(record))?;
                original.map(|source| Fingerprint::of(&*source)).transpose()
            }
        }
    }

    fn add_derivation(&self, note: Derivation) -> Result<()> {
        let log = self.derivations(note.from.size);
        loop {
            let (version, notes) = log.read()?;
            if notes.contains(&note)
                || log.append(version, std::slice::from_ref(&note), TAG, None)?
            {
                return Ok(());
            }
        }
    }

    fn forget_derivations(&self, size: u64, is_gone: impl Fn(&Derivation) -> bool) -> Result<()> {
        let log = self.derivations(size);
        loop {
            let (version, mut notes) = log.read()?;
            let count = notes.len();
            notes.retain(|note| !is_gone(note));
            if notes.len() == count || log.replace(version, &notes, TAG, None)? {
                return Ok(());
            }
        }
    }

    fn remove_document(&self, path: &str) -> Result<()> {
        if self.open_if_there(path)?.is_some() {
            self.remove_from_workspace(MODEL_COPIES)?;
            self.remove_from_workspace(path)?;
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

    fn remove_snapshot(&self, note: &Derivation) -> Result<()> {
        self.purge_snapshot(&note.path)?;
        // It was also noted under its own bytes, which may be no upload's.
        self.forget_derivations(note.to.size, |it| it.kind == note.kind && it.path == note.path)
    }

    fn open_if_there(&self, path: &str) -> Result<Option<Box<dyn Source>>> {
        unless(&[Code::NotFound, Code::Forbidden], self.folder()?.open(path))
    }
}
