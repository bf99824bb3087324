//! A place in the workspace for files that only one call needs.

use crate::Session;
use satchel_io::{Folder, Result, Sink, Source};
use satchel_uploads::digest;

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
