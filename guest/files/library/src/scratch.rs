//! A place in the workspace for files that only one call needs.

use crate::Session;
use satchel_io::{Folder, Result, Sink, Source};
use satchel_uploads::Lease;

/// A folder that is removed when it is dropped. The converter reads only what the host holds,
/// so a file must be written before it can be examined, and its name is its hash only afterwards.
pub struct Scratch<'a> {
    pub folder: Box<dyn Folder>,
    _lease: Lease<'a>,
}

impl<'a> Scratch<'a> {
    pub fn new(session: &'a Session) -> Result<Self> {
        session.uploads.enter()?;
        let (folder, _lease) = session.uploads.lease_folder()?;
        Ok(Self { folder, _lease })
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
