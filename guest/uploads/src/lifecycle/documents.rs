//! Which stored documents were made from which bytes, so that a purge finds them all.

use crate::journal::{Record, TypedLog};
use crate::session::{DOCUMENT_FOLDERS, unless};
use crate::{MODEL_COPIES, Session, digest};
use satchel_io::{Code, Result, media};
use serde::{Deserialize, Serialize};

const TAG: &str = "derived";

/// What a file's bytes are known by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub sha256: String,
    pub size: u64,
}

/// A stored format: fields may only be added, as optional.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Derivation {
    from: Fingerprint,
    to: Fingerprint,
    path: String,
}

impl<'a> Session<'a> {
    /// Notes that the document at `path` holds the bytes `to`, made from `from`. Call it before
    /// writing the document, so that a crash leaves none that a purge would miss.
    pub fn note_document(&self, from: Fingerprint, to: Fingerprint, path: &str) -> Result<()> {
        self.add_derivation(Derivation { from, to, path: path.into() })
    }

    /// Removes the documents made from an upload's bytes, and those made from them in turn. What
    /// else is made of an upload for a model lies in its own folder.
    pub(super) fn remove_documents(&self, record: &Record) -> Result<()> {
        let Some(original) = self.fingerprint(record)? else { return Ok(()) };
        // A document that roj stored has no note.
        let extension = media::extension(record.mime_type()).unwrap_or_default();
        for folder in DOCUMENT_FOLDERS {
            self.remove_document(&format!("{folder}/{}.{extension}", original.sha256))?;
        }
        let (mut family, mut visited) = (vec![original], 0);
        while let Some(parent) = family.get(visited).cloned() {
            let (_, notes) = self.derivations(parent.size).read()?;
            for Derivation { to, path, .. } in notes.into_iter().filter(|it| it.from == parent) {
                self.remove_document(&path)?;
                if !family.contains(&to) {
                    family.push(to);
                }
            }
            visited += 1;
        }
        // Children first, so that a purge that is cut off finds the rest again.
        family.iter().rev().try_for_each(|parent| self.forget_derivations(parent))
    }

    pub(super) fn copy_document_notes(&self, target: &Session) -> Result<()> {
        self.for_each_log(Some(TAG), |name| {
            self.log(name).read()?.1.into_iter().try_for_each(|note| target.add_derivation(note))
        })
    }

    /// Logs go by size, so that a stored upload without a hash is read only if it could match.
    fn derivations(&self, source_size: u64) -> TypedLog<'a, Derivation> {
        self.log(&format!(".derived.{source_size}"))
    }

    fn fingerprint(&self, record: &Record) -> Result<Option<Fingerprint>> {
        let size = record.size();
        let sha256 = match &record.file.sha256 {
            _ if !record.is_accepted => None,
            Some(known) => Some(known.clone()),
            None if self.derivations(size).read()?.1.is_empty() => None,
            None => {
                let gone = [Code::NotFound, Code::Forbidden, Code::Unsupported];
                let original = unless(&gone, self.open_original(record))?;
                original.map(|source| digest::of_source(&*source, |_| Ok(()))).transpose()?
            }
        };
        Ok(sha256.map(|sha256| Fingerprint { sha256, size }))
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

    fn forget_derivations(&self, source: &Fingerprint) -> Result<()> {
        let log = self.derivations(source.size);
        loop {
            let (version, mut notes) = log.read()?;
            let count = notes.len();
            notes.retain(|note| note.from != *source);
            if notes.len() == count || log.replace(version, &notes, TAG, None)? {
                return Ok(());
            }
        }
    }

    fn remove_document(&self, path: &str) -> Result<()> {
        if unless(&[Code::NotFound, Code::Forbidden], self.folder()?.open(path))?.is_some() {
            self.remove_from_workspace(MODEL_COPIES)?;
            self.remove_from_workspace(path)?;
        }
        Ok(())
    }
}
