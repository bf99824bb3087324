//! The files inside a file.

use crate::Draft;
use satchel_document::{Origin, Role};
use satchel_io::{Artifact, Error, Insertion, Result, SinkWriter, flag, role, size_label, warning};
use std::io::Read;

/// A member is unpacked in pieces of this size.
const BUFFER_BYTES: usize = 64 << 10;

/// A member in the list, with its index among the artifacts if it is to be converted.
pub(crate) struct Line {
    text: String,
    artifact: Option<u32>,
}

/// A member that is being written. Dropped, it leaves nothing.
pub struct OpenMember {
    pub name: String,
    pub file: SinkWriter,
    path: String,
}

impl Draft<'_> {
    /// Unpacks a member under a safe name and lists it; the pipeline adds what became of it.
    /// A member whose bytes are damaged is listed as skipped.
    pub fn add_member(&mut self, name: &str, bytes: &mut dyn Read) -> Result<()> {
        self.store_member(name, bytes)?;
        self.list_members()
    }

    /// As [`add_member`](Self::add_member), in the middle of a block. It is listed by the next
    /// [`list_members`](Self::list_members), or at the end of its slide, its sheet or the file.
    pub fn store_member(&mut self, name: &str, bytes: &mut dyn Read) -> Result<()> {
        let mut member = self.open_member(name)?;
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            match bytes.read(&mut buffer).map_err(Error::from) {
                Ok(0) => return self.close_member(member),
                Ok(count) => {
                    self.budget.expand(count as u64)?;
                    member.file.put(&buffer[..count])?;
                }
                Err(error) if error.is_damage() => {
                    self.note_skipped(name, &error);
                    return Ok(());
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// For a library that pushes its bytes. The caller counts them as expanded.
    pub fn open_member(&mut self, name: &str) -> Result<OpenMember> {
        self.count_member()?;
        let (path, file) = self.create_file(&format!("members/{name}"))?;
        Ok(OpenMember { name: name.into(), path, file })
    }

    /// It is listed as one from [`store_member`](Self::store_member) is.
    pub fn close_member(&mut self, OpenMember { name, path, file }: OpenMember) -> Result<()> {
        let (mime_type, size) = (media::from_name(&name).unwrap_or(media::BINARY), file.finish()?);
        let label = if size == 0 { "empty".into() } else { size_label(size) };
        let artifact = (size > 0).then_some(self.outcome.artifacts.len() as u32);
        self.outcome.artifacts.push(Artifact::new(path, mime_type, role::MEMBER, size));
        self.unlisted.push(Line { text: format!("{name} ({label})"), artifact });
        Ok(())
    }

    #[inline]
    pub fn list_members(&mut self) -> Result<()> {
        std::mem::take(&mut self.unlisted).into_iter().try_for_each(|line| self.list(line))
    }

    /// Lists a member that cannot be unpacked, with the reason.
    pub fn skip_member(&mut self, name: &str, reason: &Error) -> Result<()> {
        self.count_member()?;
        self.note_skipped(name, reason);
        self.list_members()
    }

    fn count_member(&mut self) -> Result<()> {
        self.members += 1;
        if self.members > self.options.limits.convert.max_members {
            return Err(Error::limit_exceeded("There are more members than allowed (maxMembers)."));
        }
        Ok(())
    }

    fn note_skipped(&mut self, name: &str, reason: &Error) {
        self.outcome.raise(flag::TRUNCATED);
        self.outcome.warn(warning::MEMBER_SKIPPED, format!("{name}: {reason}"));
        self.unlisted.push(Line { text: format!("{name}: skipped. {reason}"), artifact: None });
    }

    fn list(&mut self, Line { text, artifact }: Line) -> Result<()> {
        if !self.unplaced.is_empty() {
            self.end_block()?;
            self.place_images();
        }
        let text = text.replace(['\n', '\r'], " ");
        self.out.paragraph(&Role::BULLET, &text.as_str().into(), &Origin::NONE)?;
        let offset = self.out.offset() - 1;
        let place = |artifact| Insertion { offset, placeholder: 0, artifact };
        self.outcome.insertions.extend(artifact.map(place));
        Ok(())
    }
}
