//! Finds a file's preprocessor and gets its answer.

use crate::check::{Sizes, check};
use crate::{Job, clear, index, is_fatal};
use satchel_host::{Description, Host, Preprocessor, digest};
use satchel_io::names::{CONTENT, INDEX};
use satchel_io::pack::{PACK, unpack};
use satchel_io::{Artifact, Context, Folder, OCR_NAME, Outcome, Result, Source, flag, role};

/// The converter's name. Its answers are not kept for later runs, since they cost nothing but time.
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
    /// How many files of a batch it converts at a time; 0 if it takes no batch.
    pub width: usize,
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
    pub fn all(host: Host) -> Vec<Self> {
        let describe = |(index, preprocessor): (usize, Box<dyn Preprocessor>)| {
            let description = preprocessor.describe();
            let width = if description.name == BUILTINS { host.batch.width(index) } else { 0 };
            Self { description, preprocessor, width }
        };
        host.preprocessors.list().into_iter().enumerate().map(describe).collect()
    }

    pub fn is_builtin(&self) -> bool {
        self.description.name == BUILTINS
    }

    pub fn takes_batches(&self) -> bool {
        self.width > 0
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
        let Offer { context, folder, .. } = *offer;
        let may_pack =
            self.takes_batches() && !reserved.iter().any(|it| it.eq_ignore_ascii_case(PACK));
        let mut answer = self.process(job, offer, &Context { may_pack, ..context.clone() })?;
        let mut known = Sizes::new();
        let written =
            if may_pack { write_packed(job, &mut answer, folder, &mut known) } else { Ok(()) };
        match written {
            // The store has refused a name, or is full. Without a pack the converter meets that
            // itself, and can leave out just the member concerned.
            Err(error) if !is_fatal(&error) => {
                answer.with_role(role::MEMBER).try_for_each(|it| clear(folder, &it.path))?;
                (answer, known) = (self.process(job, offer, context)?, Sizes::new());
            }
            written => written?,
        }
        let blob_refs: Vec<_> =
            answer.artifacts.iter().filter_map(|artifact| artifact.blob_ref.clone()).collect();
        if let Some(ledger) = job.ledger.filter(|_| !blob_refs.is_empty()) {
            ledger.hold(blob_refs)?;
        }
        check(job.host.batch, &mut answer, folder, reserved, known)?;
        let is_local = |content: &Artifact| content.path == CONTENT && content.blob_ref.is_none();
        if !self.is_builtin() && offer.may_index(&answer) && answer.content().is_some_and(is_local)
        {
            index::renew(folder, CONTENT, context.role == role::UPLOAD)?;
        }
        Ok(answer)
    }

    fn process(&self, job: &Job, offer: &Offer, context: &Context) -> Result<Outcome> {
        let Offer { source, mime_type, folder, .. } = *offer;
        let mut answer = self.preprocessor.process(source, mime_type, context, folder)?;
        if !answer.has(flag::FOR_EXTRAS) {
            return Ok(answer);
        }
        answer.flags.retain(|it| it != flag::FOR_EXTRAS);
        job.host.preprocessors.read_extra(source, mime_type, context, folder).unwrap_or(Ok(answer))
    }

    /// The key of a kept answer: equal for the same bytes, at the same place, and the same
    /// preprocessor.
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

/// Finishes and checks an answer from a batch, whose folder is `home` in `parent`.
pub fn finish_batch_answer(
    job: &Job,
    answer: &mut Outcome,
    parent: &dyn Folder,
    home: &str,
    mut known: Sizes,
) -> Result<()> {
    // Most have written nothing themselves, and then no folder is looked at.
    let is_known =
        !answer.has(flag::PACKED) && answer.artifacts.iter().all(|it| known.contains_key(&it.path));
    let own = if is_known { None } else { Some(parent.folder(home)?) };
    let folder = own.as_deref().unwrap_or(parent);
    write_packed(job, answer, folder, &mut known)?;
    check(job.host.batch, answer, folder, &[], known)
}

/// Moves members from the pack to their places.
fn write_packed(
    job: &Job,
    answer: &mut Outcome,
    folder: &dyn Folder,
    known: &mut Sizes,
) -> Result<()> {
    if !answer.has(flag::PACKED) {
        return Ok(());
    }
    answer.flags.retain(|it| it != flag::PACKED);
    let written = unpack(&*folder.open(PACK)?, |files| {
        known.extend(files.iter().map(|(path, bytes)| (path.clone(), bytes.len() as u64)));
        job.host.batch.write_files(folder, &files)
    });
    folder.remove(PACK).and(written)
}
