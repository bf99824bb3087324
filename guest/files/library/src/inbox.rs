//! Puts files into the workspace under names that overwrite nothing, however many calls do so at
//! once.

use crate::Session;
use satchel_io::{Code, Result, Sink, names::Names};
use satchel_uploads::Lease;

/// Hands out free, safe paths in one folder.
pub struct Inbox<'a> {
    session: &'a Session<'a>,
    prefix: String,
    names: Names,
}

impl<'a> Inbox<'a> {
    /// An empty `path` is the session's root.
    pub fn open(session: &'a Session, path: &str) -> Result<Self> {
        let mut names = Names::default();
        session.folder.list(path)?.iter().for_each(|entry| names.reserve(&entry.name));
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        Ok(Self { session, prefix, names })
    }

    /// Has `write` fill a new file called `name`, or a variant of it if that is taken. `write` is
    /// told the path, which is also returned.
    pub fn add<T>(
        &mut self,
        name: &str,
        write: impl FnOnce(&str, &mut dyn Sink) -> Result<T>,
    ) -> Result<(String, T)> {
        let (path, _lease) = self.claim(name)?;
        self.session.uploads.will_write_file(&path)?;
        self.write(path, write)
    }

    /// As [`add`](Self::add), but under exactly that name, in place of any file that has it.
    pub fn replace<T>(
        &mut self,
        name: &str,
        write: impl FnOnce(&str, &mut dyn Sink) -> Result<T>,
    ) -> Result<(String, T)> {
        let path = format!("{}{name}", self.prefix);
        let _turn = self.session.uploads.take_turn(&path)?;
        self.session.uploads.will_write_file(&path)?;
        self.write(path, write)
    }

    fn write<T>(
        &self,
        path: String,
        write: impl FnOnce(&str, &mut dyn Sink) -> Result<T>,
    ) -> Result<(String, T)> {
        let mut sink = self.session.folder.create(&path)?;
        let answer = write(&path, &mut *sink)?;
        sink.finish()?;
        Ok((path, answer))
    }

    fn claim(&mut self, name: &str) -> Result<(String, Lease<'a>)> {
        loop {
            let path = format!("{}{}", self.prefix, self.names.claim(name));
            let Some(lease) = self.session.uploads.lease_path(&path)? else { continue };
            // Another call may have come and gone since the folder was listed.
            match self.session.folder.open(&path) {
                Ok(_) => {}
                Err(error) if error.code == Code::NotFound => return Ok((path, lease)),
                Err(error) => return Err(error),
            }
        }
    }
}
