//! Finds a file's preprocessor and gets its answer.

use crate::check::check;
use crate::{Job, index};
use satchel_host::{Description, Preprocessor, Preprocessors, digest};
use satchel_io::names::{CONTENT, INDEX};
use satchel_io::{Artifact, Context, Folder, OCR_NAME, Outcome, Result, Source, flag, role};

/// The converter's name. Its answers cost nothing but time, and are not kept.
const BUILTINS: &str = "builtins";

/// Whether `pattern`, an exact type, `kind/*` or `*/*`, covers a type.
pub fn accepts(pattern: &str, mime_type: &str) -> bool {
    match pattern.strip_suffix("/*") {
        Some("*") => true,
        Some(kind) => mime_type.split('/').next().is_some_and(|own| own.eq_ignore_ascii_case(kind)),
        None => pattern.eq_ignore_ascii_case(mime_type),
    }
}

/// A preprocessor, and what it takes.
pub struct Candidate {
    description: Description,
    preprocessor: Box<dyn Preprocessor>,
}

/// A file on its way to a preprocessor.
pub struct Offer<'a> {
    pub source: &'a dyn Source,
    pub mime_type: &'a str,
    pub context: &'a Context,
    /// Where the preprocessor writes.
    pub folder: &'a dyn Folder,
    /// The names of the files around it and its own, joined by `/`; empty for the upload.
    pub label: &'a str,
}

impl Offer<'_> {
    /// Whether the index's name is free. The original or an artifact may have it.
    pub fn may_index(&self, answer: &Outcome) -> bool {
        self.context.options.index
            && !answer.artifacts.iter().any(|it| it.path.eq_ignore_ascii_case(INDEX))
    }
}

impl Candidate {
    pub fn all(preprocessors: &dyn Preprocessors) -> Vec<Self> {
        let describe = |preprocessor: Box<dyn Preprocessor>| Self {
            description: preprocessor.describe(),
            preprocessor,
        };
        preprocessors.list().into_iter().map(describe).collect()
    }

    pub fn is_builtin(&self) -> bool {
        self.description.name == BUILTINS
    }

    pub fn is_own_ocr(&self) -> bool {
        self.description.name == OCR_NAME
    }

    pub fn takes(&self, mime_type: &str, role: &str) -> bool {
        let mut patterns = self.description.mime_types.iter();
        self.takes_role(role) && patterns.any(|pattern| accepts(pattern, mime_type))
    }

    /// Whether it is worth writing the pictures of scanned pages for this preprocessor.
    pub fn reads_scans(&self) -> bool {
        let is_picture = |pattern: &String| pattern.starts_with("image/") || pattern == "*/*";
        self.takes_role(role::SCAN) && self.description.mime_types.iter().any(is_picture)
    }

    /// The checked answer: the one kept from an earlier run if there is one.
    pub fn answer(&self, job: &Job, offer: &Offer) -> Result<Outcome> {
        let is_artifact = offer.context.role != role::UPLOAD;
        let Some(ledger) = job.ledger.filter(|_| is_artifact && !self.is_builtin()) else {
            return self.ask(job, offer, if is_artifact { &[] } else { &job.reserved });
        };
        let key = self.key(offer)?;
        if let Some(kept) = ledger.recall(&key, offer.folder)? {
            return Ok(kept);
        }
        let answer = self.ask(job, offer, &[])?;
        if !answer.has(flag::UNFINISHED) {
            ledger.keep(&key, &answer, offer.folder)?;
        }
        Ok(answer)
    }

    fn ask(&self, job: &Job, offer: &Offer, reserved: &[&str]) -> Result<Outcome> {
        let Offer { source, mime_type, context, folder, .. } = *offer;
        let mut answer = self.preprocessor.process(source, mime_type, context, folder)?;
        if answer.has(flag::FOR_EXTRAS) {
            answer.flags.retain(|it| it != flag::FOR_EXTRAS);
            answer = job
                .host
                .preprocessors
                .read_extra(source, mime_type, context, folder)
                .unwrap_or(Ok(answer))?;
        }
        let blob_refs: Vec<_> =
            answer.artifacts.iter().filter_map(|artifact| artifact.blob_ref.clone()).collect();
        if let Some(ledger) = job.ledger.filter(|_| !blob_refs.is_empty()) {
            ledger.hold(blob_refs)?;
        }
        check(&mut answer, folder, reserved)?;
        let is_local = |content: &&Artifact| content.path == CONTENT && content.blob_ref.is_none();
        if !self.is_builtin()
            && offer.may_index(&answer)
            && answer.content().filter(is_local).is_some()
        {
            index::renew(folder, CONTENT, context.role == role::UPLOAD)?;
        }
        Ok(answer)
    }

    /// The same for the same bytes at the same place, put before the same preprocessor.
    fn key(&self, offer: &Offer) -> Result<String> {
        let bytes = digest::of_source(offer.source, |_| Ok(()))?;
        let (name, label) = (&self.description.name, offer.label);
        Ok(digest::of_text(&format!("{name}\0{label}\0{bytes}")))
    }

    fn takes_role(&self, role: &str) -> bool {
        let roles = &self.description.roles;
        roles.is_empty() || roles.iter().any(|taken| taken == role)
    }
}
