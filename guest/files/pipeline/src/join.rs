//! Joins a draft and what became of its artifacts into `content.md`, in one streamed pass.

use crate::Failure;
use crate::check::remark;
use crate::links::{Relinker, link_to};
use satchel_io::names::CONTENT;
use satchel_io::{
    Artifact, Error, Folder, Limits, Outcome, Result, SinkWriter, Source, copy, role,
};
use satchel_markdown::escape;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An artifact that the pipeline has visited.
#[derive(Serialize, Deserialize)]
pub struct Child {
    pub label: String,
    pub fate: Fate,
}

#[derive(Serialize, Deserialize)]
pub enum Fate {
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

pub struct Join<'a> {
    pub folder: &'a dyn Folder,
    /// By index in the outcome's artifacts.
    pub children: &'a BTreeMap<usize, Child>,
    /// Whether the members' Markdown follows under headings, instead of being linked to.
    pub inline_members: bool,
    pub limits: &'a Limits,
}

impl Join<'_> {
    /// Uses up the outcome's insertions. Afterwards its content, if it has any, is `content.md`.
    pub fn write(&self, outcome: &mut Outcome) -> Result<()> {
        let insertions = std::mem::take(&mut outcome.insertions);
        let draft = outcome.content().cloned();
        if self.children.is_empty() && draft.as_ref().is_none_or(|draft| draft.path == CONTENT) {
            return Ok(());
        }
        let source = draft.as_ref().map(|draft| self.folder.open(&draft.path)).transpose()?;
        let mut out = Output::new(self.folder, source.as_deref())?;
        let mut unplaced: BTreeMap<_, _> = self.children.iter().map(|(i, c)| (*i, c)).collect();
        for insertion in insertions {
            let index = insertion.artifact as usize;
            let Some(child) = unplaced.remove(&index) else { continue };
            out.copy_draft(insertion.offset)?;
            if self.insert(&mut out, &outcome.artifacts[index], child)? {
                out.skip_draft(insertion.placeholder);
            }
        }
        out.copy_draft(u64::MAX)?;
        self.append(&mut out, outcome, &unplaced)?;
        let size = out.file.finish()?;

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
    fn insert(&self, out: &mut Output, artifact: &Artifact, child: &Child) -> Result<bool> {
        if artifact.role == role::MEMBER {
            out.put(format!(": {}", self.verdict(artifact, &child.fate)).as_bytes())?;
            return Ok(true);
        }
        let Fate::Text { path, .. } = &child.fate else { return Ok(false) };
        let text = read_text(self.folder, path, self.limits)?;
        if artifact.role == role::SCAN {
            out.block(&text)?;
        } else {
            let quoted: Vec<_> = text.lines().map(|line| format!("> {line}")).collect();
            out.block(&quoted.join("\n"))?;
        }
        Ok(true)
    }

    /// Adds the artifacts that the draft has no place for, and then the inlined members.
    fn append(
        &self,
        out: &mut Output,
        outcome: &Outcome,
        unplaced: &BTreeMap<usize, &Child>,
    ) -> Result<()> {
        for (&index, child) in unplaced {
            let artifact = &outcome.artifacts[index];
            if artifact.role == role::MEMBER {
                let verdict = self.verdict(artifact, &child.fate);
                out.block(&format!("- {}: {verdict}", escape(&child.label)))?;
            } else {
                self.insert(out, artifact, child)?;
            }
        }
        if self.inline_members { self.append_members(out, outcome) } else { Ok(()) }
    }

    fn append_members(&self, out: &mut Output, outcome: &Outcome) -> Result<()> {
        let links = Relinker::new(&outcome.artifacts);
        for (&index, child) in self.children {
            if let (role::MEMBER, Fate::Text { path, .. }) =
                (&*outcome.artifacts[index].role, &child.fate)
            {
                out.block(&format!("## {}", escape(&child.label)))?;
                links.copy(&*self.folder.open(path)?, path, |bytes| out.put(bytes))?;
            }
        }
        Ok(())
    }

    fn verdict(&self, member: &Artifact, fate: &Fate) -> String {
        match fate {
            Fate::Text { path, is_partial } => {
                let extent = if *is_partial { "converted in part" } else { "converted" };
                if self.inline_members {
                    format!("{extent}, see below")
                } else {
                    format!("[{extent}]({})", link_to(path))
                }
            }
            Fate::Blank | Fate::Unread if self.inline_members => {
                format!("no text ({})", member.mime_type)
            }
            Fate::Blank | Fate::Unread => {
                format!("no text, [kept]({}) ({})", link_to(&member.path), member.mime_type)
            }
            Fate::Failed(Failure { code, message }) => {
                escape(&remark(&format!("not converted ({code}). {message}")))
            }
        }
    }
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

/// The joined file. It keeps a blank line on each side of an inserted block.
struct Output<'a> {
    file: SinkWriter,
    draft: Option<&'a dyn Source>,
    /// How far the draft has been copied or skipped, and a window of it from `window_start` on,
    /// so that many insertions do not cost a call to the host each.
    position: u64,
    window: Vec<u8>,
    window_start: u64,
    /// Line feeds at the end of the file; its start counts as a blank line.
    line_feeds: usize,
    is_after_block: bool,
}

impl<'a> Output<'a> {
    fn new(folder: &dyn Folder, draft: Option<&'a dyn Source>) -> Result<Self> {
        Ok(Self {
            file: SinkWriter::new(folder.create(CONTENT)?),
            draft,
            position: 0,
            window: Vec::new(),
            window_start: 0,
            line_feeds: 2,
            is_after_block: false,
        })
    }

    fn copy_draft(&mut self, end: u64) -> Result<()> {
        let Some(draft) = self.draft else { return Ok(()) };
        let mut window = std::mem::take(&mut self.window);
        while self.position < end.min(draft.size()) {
            if self.position >= self.window_start + window.len() as u64 {
                self.window_start = self.position;
                window = draft.read(self.position, satchel_io::TRANSFER_BYTES)?;
                if window.is_empty() {
                    return Err(Error::storage("The draft is shorter than its recorded size."));
                }
            }
            let rest = &window[(self.position - self.window_start) as usize..];
            let length = (end - self.position).min(rest.len() as u64);
            self.put(&rest[..length as usize])?;
            self.position += length;
        }
        self.window = window;
        Ok(())
    }

    fn skip_draft(&mut self, length: u64) {
        self.position += length;
    }

    fn block(&mut self, text: &str) -> Result<()> {
        self.is_after_block = false;
        self.put(&b"\n\n"[self.line_feeds.min(2)..])?;
        self.put(text.as_bytes())?;
        self.put(b"\n")?;
        self.is_after_block = true;
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(first) = bytes.first() else { return Ok(()) };
        if std::mem::take(&mut self.is_after_block) && *first != b'\n' {
            self.file.put(b"\n")?;
        }
        let trailing = bytes.iter().rev().take_while(|byte| **byte == b'\n').count();
        self.line_feeds = trailing + if trailing == bytes.len() { self.line_feeds } else { 0 };
        self.file.put(bytes)
    }
}
