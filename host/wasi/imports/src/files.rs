//! Sources, sinks and folders, as resources.

use crate::wit::exports::satchel::files::{types, upload_source, workspace};
use crate::{Disk, Imports};
use satchel_io::{Entry, Error, Folder, Sink, Source, memory::MemoryFolder};
use std::cell::RefCell;

type Result<T> = std::result::Result<T, types::Error>;
/// Empty once it is finished.
type OpenSink = RefCell<Option<Box<dyn Sink>>>;

impl<D> upload_source::Guest for Imports<D> {
    type Source = Box<dyn Source>;
}

impl upload_source::GuestSource for Box<dyn Source> {
    fn size(&self) -> u64 {
        (**self).size()
    }

    fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
        Ok((**self).read(offset, length as usize)?)
    }

    fn local_path(&self) -> Option<String> {
        None
    }
}

impl<D: Disk> workspace::Guest for Imports<D> {
    type Sink = OpenSink;
    type Folder = Box<dyn Folder>;

    fn session_folder(path: String) -> Result<workspace::Folder> {
        let folder =
            if path.is_empty() { Box::new(MemoryFolder::default()) } else { D::folder(&path)? };
        Ok(workspace::Folder::new(folder))
    }

    fn session_path(_: String) -> String {
        String::new()
    }
}

impl workspace::GuestSink for OpenSink {
    fn write(&self, bytes: Vec<u8>) -> Result<()> {
        Ok(self.borrow_mut().as_mut().ok_or_else(finished)?.write(&bytes)?)
    }

    fn finish(&self) -> Result<()> {
        Ok(self.take().ok_or_else(finished)?.finish()?)
    }
}

fn finished() -> Error {
    Error::conflict("The file is already finished.")
}

impl workspace::GuestFolder for Box<dyn Folder> {
    fn open(&self, path: String) -> Result<upload_source::Source> {
        Ok(upload_source::Source::new((**self).open(&path)?))
    }

    fn create(&self, path: String) -> Result<workspace::Sink> {
        Ok(workspace::Sink::new(OpenSink::new(Some((**self).create(&path)?))))
    }

    fn list(&self, path: String) -> Result<Vec<workspace::Entry>> {
        let lower = |Entry { name, is_folder, size }| workspace::Entry { name, is_folder, size };
        Ok((**self).list(&path)?.into_iter().map(lower).collect())
    }

    fn remove(&self, path: String) -> Result<()> {
        Ok((**self).remove(&path)?)
    }

    fn subfolder(&self, path: String) -> Result<workspace::Folder> {
        Ok(workspace::Folder::new(self.folder(&path)?))
    }
}
