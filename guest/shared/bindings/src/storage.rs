//! The host's sources, sinks and folders behind the storage traits, and the way back.

use crate::{upload_source, workspace};
use satchel_io::names::{check_path, check_path_or_root};
use satchel_io::{Entry, Error, Folder, Result, Sink, Source, TRANSFER_BYTES};
use std::{any::Any, mem::ManuallyDrop};

impl Source for upload_source::Source {
    fn size(&self) -> u64 {
        self.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = self.read(offset, length.min(TRANSFER_BYTES) as u32)?;
        let mut is_full = bytes.len() == TRANSFER_BYTES;
        while is_full && bytes.len() < length {
            let wanted = (length - bytes.len()).min(TRANSFER_BYTES);
            let more = self.read(offset + bytes.len() as u64, wanted as u32)?;
            is_full = more.len() == wanted;
            bytes.extend_from_slice(&more);
        }
        Ok(bytes)
    }
}

fn write(sink: &workspace::Sink, bytes: &[u8]) -> Result<()> {
    Ok(bytes.chunks(TRANSFER_BYTES).try_for_each(|chunk| sink.write(chunk))?)
}

impl Sink for workspace::Sink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        write(self, bytes)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(Self::finish(&self)?)
    }
}

/// A sink that the caller owns, and will finish itself.
struct LentSink(ManuallyDrop<workspace::Sink>);

impl Sink for LentSink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        write(&self.0, bytes)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

/// An export's borrowed sink, for the length of that call. Finishing it does nothing.
pub fn lent_sink(sink: &workspace::Sink) -> Box<dyn Sink> {
    // SAFETY: the copy never drops the handle, and the runtime checks each use of one.
    Box::new(LentSink(ManuallyDrop::new(unsafe { workspace::Sink::from_handle(sink.handle()) })))
}

/// An export's borrowed folder, for what must own one. It ends with that call.
pub fn lent_folder(folder: &workspace::Folder) -> ManuallyDrop<workspace::Folder> {
    // SAFETY: as for a sink.
    ManuallyDrop::new(unsafe { workspace::Folder::from_handle(folder.handle()) })
}

/// Every path is checked here, so that it makes no difference which ones a host would take.
impl Folder for workspace::Folder {
    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        check_path(path)?;
        Ok(Box::new(self.open(path)?))
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        check_path(path)?;
        Ok(Box::new(self.create(path)?))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        check_path_or_root(path)?;
        let entry = |workspace::Entry { name, is_folder, size }| Entry { name, is_folder, size };
        Ok(self.list(path)?.into_iter().map(entry).collect())
    }

    fn remove(&self, path: &str) -> Result<()> {
        check_path_or_root(path)?;
        Ok(self.remove(path)?)
    }

    fn folder(&self, path: &str) -> Result<Box<dyn Folder>> {
        check_path_or_root(path)?;
        Ok(Box::new(self.subfolder(path)?))
    }
}

fn not_the_hosts() -> Error {
    Error::crashed("Only what the host handed in can be handed back to it.")
}

/// The host's handle on a source, to lend to an import.
pub fn host_source(source: &dyn Source) -> Result<&upload_source::Source> {
    (source as &dyn Any).downcast_ref().ok_or_else(not_the_hosts)
}

/// The host's handle on a source, to return from an export.
pub fn into_host_source(source: Box<dyn Source>) -> Result<upload_source::Source> {
    (source as Box<dyn Any>).downcast().map(|source| *source).map_err(|_| not_the_hosts())
}

/// The host's handle on a folder, to lend to an import.
pub fn host_folder(folder: &dyn Folder) -> Result<&workspace::Folder> {
    (folder as &dyn Any).downcast_ref().ok_or_else(not_the_hosts)
}

/// The host's handle on a folder, to give to an import.
pub fn into_host_folder(folder: Box<dyn Folder>) -> Result<workspace::Folder> {
    (folder as Box<dyn Any>).downcast().map(|folder| *folder).map_err(|_| not_the_hosts())
}

/// The host's handle on a sink, to lend to an import.
pub fn host_sink(sink: &dyn Sink) -> Result<&workspace::Sink> {
    let sink = sink as &dyn Any;
    let lent = || sink.downcast_ref().map(|LentSink(sink)| &**sink);
    sink.downcast_ref().or_else(lent).ok_or_else(not_the_hosts)
}
