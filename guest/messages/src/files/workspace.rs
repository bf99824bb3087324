//! Places in the workspace to write to without overwriting anything.

use crate::Session;
use satchel_io::{Folder, Result, Sink, Source, copy, names::Names};
use satchel_uploads::digest;

/// Where files land that are meant for the agent's own tools.
pub(crate) const INBOX: &str = "files";

/// Hands out free, safe paths in one folder.
pub(crate) struct Inbox {
    prefix: String,
    names: Names,
}

impl Inbox {
    /// An empty `path` is the session's root.
    pub fn open(session: &Session, path: &str) -> Result<Self> {
        let mut names = Names::default();
        session.folder.list(path)?.iter().for_each(|entry| names.reserve(&entry.name));
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        Ok(Self { prefix, names })
    }

    pub fn claim(&mut self, name: &str) -> String {
        format!("{}{}", self.prefix, self.names.claim(name))
    }
}

/// A folder that is removed when it is dropped. The converter reads only what the host holds,
/// so a file must be written before it can be examined, and its name is its hash only afterwards.
pub(super) struct Scratch<'a> {
    root: &'a dyn Folder,
    path: String,
    pub folder: Box<dyn Folder>,
}

impl<'a> Scratch<'a> {
    pub fn new(session: &'a Session) -> Result<Self> {
        let path = format!(".scratch-{}", digest::hex(&session.host.control.random(12)));
        Ok(Self { root: &*session.folder, folder: session.folder.folder(&path)?, path })
    }

    /// Has `write` fill a file, and opens it.
    pub fn fill<T>(
        &self,
        write: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Box<dyn Source>, T)> {
        let mut sink = self.folder.create("file")?;
        let answer = write(&mut *sink)?;
        sink.finish()?;
        Ok((self.folder.open("file")?, answer))
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        // What a failing store leaves here goes with the session.
        self.root.remove(&self.path).ok();
    }
}

impl Session<'_> {
    pub(crate) fn write_file(&self, path: &str, source: &dyn Source) -> Result<()> {
        let mut sink = self.folder.create(path)?;
        copy(source, 0..source.size(), |bytes| sink.write(bytes))?;
        sink.finish()
    }
}
