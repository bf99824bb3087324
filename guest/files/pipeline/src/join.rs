//! Joins a draft and what became of its artifacts into `content.md`, in one streamed pass.

use crate::check::remark;
use crate::index::Indexed;
use crate::joined::{Copier, Joined};
use crate::links::{Relinker, link_to};
use crate::offer::Offer;
use crate::slice::Frame;
use crate::{Failure, Job, scans};
use satchel_document::index::{IndexWriter, title};
use satchel_host::Batch;
use satchel_io::names::{CONTENT, INDEX};
use satchel_io::{Artifact, Folder, Limits, Outcome, Result, copy, role};
use satchel_markdown::escape;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::convert::identity;

/// An artifact that the pipeline has visited.
#[derive(Serialize, Deserialize)]
pub struct Child {
    pub label: String,
    #[serde(rename = "fate")]
    pub verdict: Verdict,
}

/// What came of visiting an artifact.
#[derive(Serialize, Deserialize)]
pub enum Verdict {
    /// Its Markdown is at `path`.
    Text {
        path: String,
        is_partial: bool,
    },
    /// It was read, and holds no text.
    Blank,
    /// No preprocessor took it, or the one that did kept it as an asset.
    Unread,
    Failed(Failure),
}

/// About what fits on a page.
const MAX_QUOTED_SHEET_BYTES: u64 = 8 << 10;

/// Documents and slides, which show an embedded sheet in their pages.
const SHOW_SHEETS: [&str; 7] =
    [media::DOCX, media::DOC, media::ODT, media::RTF, media::PPTX, media::PPT, media::ODP];

/// Finishes a file whose artifacts have all been visited.
pub fn join(job: &Job, frame: Frame, offer: &Offer) -> Result<Outcome> {
    let Frame { mut outcome, children, .. } = frame;
    let join = Join {
        batch: job.host.batch,
        folder: offer.folder,
        children: &children,
        inline_members: job.context.options.inline_members,
        shows_sheets: SHOW_SHEETS.contains(&offer.mime_type),
        may_index: offer.may_index(&outcome),
        is_upload: offer.context.role == role::UPLOAD,
        limits: &offer.context.options.limits,
    };
    join.write(&mut outcome)?;
    scans::flag_unread(&mut outcome, &children);
    Ok(outcome)
}

struct Join<'a> {
    batch: &'a dyn Batch,
    folder: &'a dyn Folder,
    /// By index in the outcome's artifacts.
    children: &'a BTreeMap<usize, Child>,
    /// Whether the members' Markdown follows under headings, instead of being linked to.
    inline_members: bool,
    shows_sheets: bool,
    may_index: bool,
    is_upload: bool,
    limits: &'a Limits,
}

impl Join<'_> {
    /// Uses up the outcome's insertions. Afterwards its content, if it has any, is `content.md`.
    fn write(&self, outcome: &mut Outcome) -> Result<()> {
        let insertions = std::mem::take(&mut outcome.insertions);
        let draft = outcome.content().cloned();
        if self.children.is_empty() && draft.as_ref().is_none_or(|draft| draft.path == CONTENT) {
            return Ok(());
        }
        let indexed =
            draft.as_ref().map(|draft| Indexed::open(self.folder, &draft.path)).transpose()?;
        let reader = indexed.as_ref().map(Indexed::reader).transpose()?;
        let index_writer = self.may_index.then(|| IndexWriter::new(self.folder, INDEX));
        let mut out = Joined::new(self.folder, index_writer)?;
        let mut unplaced: BTreeMap<_, _> = self.children.iter().map(|(i, c)| (*i, c)).collect();
        if let Some(mut draft) = reader.as_ref().map(Copier::new) {
            for insertion in insertions {
                let index = insertion.artifact as usize;
                let Some(child) = unplaced.remove(&index) else { continue };
                draft.copy_to(insertion.offset, &mut out, identity)?;
                let artifact = &outcome.artifacts[index];
                let asks_for_ocr = artifact.role == role::SCAN && insertion.placeholder > 0;
                if self.insert(&mut out, artifact, child)? {
                    draft.skip(insertion.placeholder);
                } else if asks_for_ocr && matches!(child.verdict, Verdict::Blank) {
                    out.block("*[OCR found no text here.]*")?;
                    draft.skip(insertion.placeholder);
                }
            }
            draft.copy_to(u64::MAX, &mut out, identity)?;
        }
        self.append(&mut out, outcome, &unplaced)?;

        let size = out.finish(self.is_upload)?;
        let joined = Artifact::new(CONTENT, media::MARKDOWN, role::CONTENT, size);
        match outcome.artifacts.iter_mut().find(|artifact| artifact.role == role::CONTENT) {
            Some(content) => *content = Artifact { blob_ref: content.blob_ref.take(), ..joined },
            None => outcome.artifacts.push(joined),
        }
        match draft {
            Some(draft) if draft.path != CONTENT => self.folder.remove(&draft.path),
            _ => Ok(()),
        }
    }

    /// Writes what is known of an artifact, and tells whether that was anything.
    fn insert(&self, out: &mut Joined, artifact: &Artifact, child: &Child) -> Result<bool> {
        if artifact.role == role::MEMBER {
            out.extend(format!(": {}", self.describe(artifact, &child.verdict)).as_bytes())?;
            return self.quote_sheet(out, artifact, &child.verdict).map(|()| true);
        }
        let Verdict::Text { path, .. } = &child.verdict else { return Ok(false) };
        if artifact.role == role::SCAN && self.insert_indexed(out, path)? {
            return Ok(true);
        }
        let text = read_text(self.folder, path, self.limits)?;
        if artifact.role == role::SCAN {
            out.block(&text)?;
        } else {
            out.block(&quoted(&text))?;
        }
        Ok(true)
    }

    /// A person reads a small embedded sheet without opening it, and so should a model.
    fn quote_sheet(&self, out: &mut Joined, member: &Artifact, verdict: &Verdict) -> Result<()> {
        let Verdict::Text { path, .. } = verdict else { return Ok(()) };
        let is_shown =
            self.shows_sheets && !self.inline_members && media::is_workbook(&member.mime_type);
        if !is_shown || self.folder.open(path)?.size() > MAX_QUOTED_SHEET_BYTES {
            return Ok(());
        }
        // A sheet with pictures is not quoted, since its links work only from its own folder.
        let text = read_text(self.folder, path, self.limits)?;
        if text.contains("![") { Ok(()) } else { out.block(&quoted(&text)) }
    }

    /// Copies a scan's text with its boxes, if it has any.
    fn insert_indexed(&self, out: &mut Joined, path: &str) -> Result<bool> {
        let text = Indexed::open(self.folder, path)?;
        let reader = text.reader()?;
        let is_fit = reader.has_index() && reader.size() <= self.limits.uploads.max_answer_bytes;
        if is_fit {
            out.indexed_block(&reader)?;
        }
        Ok(is_fit)
    }

    /// Adds the artifacts that the draft has no place for, and then the inlined members.
    fn append(
        &self,
        out: &mut Joined,
        outcome: &Outcome,
        unplaced: &BTreeMap<usize, &Child>,
    ) -> Result<()> {
        for (&index, child) in unplaced {
            let artifact = &outcome.artifacts[index];
            if artifact.role == role::MEMBER {
                let verdict = self.describe(artifact, &child.verdict);
                out.block(&format!("- {}: {verdict}", escape(&child.label)))?;
            } else {
                self.insert(out, artifact, child)?;
            }
        }
        if self.inline_members { self.append_members(out, outcome) } else { Ok(()) }
    }

    fn append_members(&self, out: &mut Joined, outcome: &Outcome) -> Result<()> {
        let links = Relinker::new(&outcome.artifacts);
        let sizes: BTreeMap<_, _> =
            outcome.with_role(role::MEMBER_CONTENT).map(|it| (&it.path, it.size)).collect();
        let (mut labels, mut texts) = (Vec::new(), Vec::new());
        for (&index, child) in self.children {
            if let (role::MEMBER, Verdict::Text { path, .. }) =
                (&*outcome.artifacts[index].role, &child.verdict)
            {
                labels.push(&child.label);
                texts.push((&**path, sizes.get(path).copied().unwrap_or(u64::MAX)));
            }
        }
        let mut done = 0;
        while done < texts.len() {
            for member in Indexed::open_next(self.batch, self.folder, &texts[done..])? {
                let (label, (path, _)) = (labels[done], texts[done]);
                out.member_heading(&format!("## {}\n", escape(label)), title(label))?;
                Copier::new(&member.reader()?)
                    .copy_to(u64::MAX, out, |text| links.relink(text, path))?;
                done += 1;
            }
        }
        Ok(())
    }

    fn describe(&self, member: &Artifact, verdict: &Verdict) -> String {
        match verdict {
            Verdict::Text { path, is_partial } => {
                let extent = if *is_partial { "converted in part" } else { "converted" };
                if self.inline_members {
                    format!("{extent}, see below")
                } else {
                    format!("[{extent}]({})", link_to(path))
                }
            }
            Verdict::Blank | Verdict::Unread if self.inline_members => {
                format!("no text ({})", member.mime_type)
            }
            Verdict::Blank | Verdict::Unread => {
                format!("no text, [kept]({}) ({})", link_to(&member.path), member.mime_type)
            }
            Verdict::Failed(Failure { code, message }) => {
                escape(&remark(&format!("not converted ({code}). {message}")))
            }
        }
    }
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// The text that a preprocessor found in a picture.
pub fn read_text(folder: &dyn Folder, path: &str, limits: &Limits) -> Result<String> {
    let file = folder.open(path)?;
    let size = file.size().min(limits.uploads.max_answer_bytes);
    let mut bytes = Vec::new();
    copy(&*file, 0..size, |chunk| {
        bytes.extend_from_slice(chunk);
        Ok(())
    })?;
    let mut text = String::from_utf8_lossy(&bytes).trim().to_owned();
    if size < file.size() {
        text.push_str("\n\n*[The rest is missing (maxAnswerBytes).]*");
    }
    Ok(text)
}
