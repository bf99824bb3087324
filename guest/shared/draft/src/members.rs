//! The files inside a file.

use crate::Draft;
use satchel_document::{Origin, Role};
use satchel_io::{Error, Insertion, Result, SinkWriter, flag, role, size_label};
use std::io::Read;

impl Draft<'_> {
    /// Unpacks a member under a safe name and lists it; the pipeline adds what became of it.
    /// A member whose bytes are damaged is listed as skipped.
    pub fn add_member(&mut self, name: &str, bytes: &mut dyn Read) -> Result<()> {
        self.count_member()?;
        let budget = self.budget;
        let unpack = |file: &mut SinkWriter| {
            let mut buffer = vec![0; 64 << 10];
            loop {
                match bytes.read(&mut buffer)? {
                    0 => return Ok(()),
                    count => {
                        budget.expand(count as u64).and_then(|()| file.put(&buffer[..count]))?
                    }
                }
            }
        };
        let mime_type = media::from_name(name).unwrap_or(media::BINARY);
        let index = match self.add_file(&format!("members/{name}"), mime_type, role::MEMBER, unpack)
        {
            Err(error) if error.is_damage() => return self.list_skipped(name, &error),
            other => other?,
        };
        let size = self.outcome.artifacts[index].size;
        if size == 0 {
            return self.list(&format!("{name} (empty)"));
        }
        self.list(&format!("{name} ({})", size_label(size)))?;
        let offset = self.out.offset() - 1;
        self.outcome.insertions.push(Insertion { offset, placeholder: 0, artifact: index as u32 });
        Ok(())
    }

    /// Lists a member that cannot be unpacked, with the reason.
    pub fn skip_member(&mut self, name: &str, reason: &Error) -> Result<()> {
        self.count_member()?;
        self.list_skipped(name, reason)
    }

    fn count_member(&mut self) -> Result<()> {
        self.members += 1;
        if self.members > self.options.limits.convert.max_members {
            return Err(Error::limit_exceeded("There are more members than allowed (maxMembers)."));
        }
        Ok(())
    }

    fn list_skipped(&mut self, name: &str, reason: &Error) -> Result<()> {
        self.outcome.raise(flag::TRUNCATED);
        self.outcome.warn("member-skipped", format!("{name}: {reason}"));
        self.list(&format!("{name}: skipped. {reason}"))
    }

    fn list(&mut self, line: &str) -> Result<()> {
        if !self.unplaced.is_empty() {
            self.end_block()?;
            self.place_images();
        }
        let line = line.replace(['\n', '\r'], " ");
        self.out.paragraph(&Role::BULLET, &line.as_str().into(), &Origin::NONE)
    }
}
