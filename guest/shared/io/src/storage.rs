//! The storage traits. `wit/upload-source.wit` and `wit/workspace.wit` state their contracts.

use crate::{Error, Result};
use std::{any::Any, io};

/// The most that one call to the host moves. Each call is costly, and a Durable Object row
/// holds little more.
pub const TRANSFER_BYTES: usize = 1 << 20;

/// Up to this size, files travel whole, and many in a call.
pub const SMALL_FILE_BYTES: usize = TRANSFER_BYTES / 8;

/// A path and its bytes.
pub type File = (String, Vec<u8>);

/// Bytes that are read by range. `Any` lets the bindings get the host's handle back.
pub trait Source: Any {
    fn size(&self) -> u64;

    /// Returns fewer than `length` bytes only at the end of the source.
    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>>;
}

/// A file being written. It appears on `finish`; dropped before that, it leaves nothing.
pub trait Sink: Any {
    fn write(&mut self, bytes: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
}

/// A folder that no path can leave. Paths are relative and use `/`.
pub trait Folder: Any {
    fn open(&self, path: &str) -> Result<Box<dyn Source>>;

    /// Makes missing parents, and replaces an existing file on `finish`.
    fn create(&self, path: &str) -> Result<Box<dyn Sink>>;

    /// The direct children, sorted by name; none if the folder is missing. `""` is this folder.
    fn list(&self, path: &str) -> Result<Vec<Entry>>;

    /// Removes a file or a whole tree. A missing path is no error.
    fn remove(&self, path: &str) -> Result<()>;

    /// A handle on a subfolder, which need not exist yet.
    fn folder(&self, path: &str) -> Result<Box<dyn Folder>>;

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let mut sink = self.create(path)?;
        bytes.chunks(TRANSFER_BYTES).try_for_each(|chunk| sink.write(chunk))?;
        sink.finish()
    }
}

/// Streams a range of a source to `write`.
pub fn copy(
    source: &dyn Source,
    range: std::ops::Range<u64>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut offset = range.start;
    while offset < range.end {
        let bytes =
            source.read(offset, (range.end - offset).min(TRANSFER_BYTES as u64) as usize)?;
        if bytes.is_empty() {
            return Err(Error::storage("A stored file is shorter than its recorded size."));
        }
        offset += bytes.len() as u64;
        write(&bytes)?;
    }
    Ok(())
}

/// Loads a whole source, for the few readers that cannot stream. `what` names it in the error.
pub fn read_all(source: &dyn Source, max_bytes: u64, what: &str) -> Result<Vec<u8>> {
    let size = source.size();
    if size > max_bytes {
        let message = format!("The {what} has {size} bytes; at most {max_bytes} can be read.");
        return Err(Error::too_large(message));
    }
    let mut all = Vec::with_capacity(size as usize);
    copy(source, 0..size, |bytes| {
        all.extend_from_slice(bytes);
        Ok(())
    })?;
    Ok(all)
}

/// A file's size, and its bytes unless they are more than `max_bytes`.
pub fn read_if_small(folder: &dyn Folder, path: &str, max_bytes: u32) -> Result<(u64, Vec<u8>)> {
    let file = folder.open(path)?;
    let size = file.size();
    Ok((size, if size <= max_bytes.into() { read_all(&*file, size, "file")? } else { Vec::new() }))
}

/// A buffered `io::Write` over a sink, for libraries that write in small pieces.
pub struct SinkWriter {
    sink: Box<dyn Sink>,
    buffer: Vec<u8>,
    size: u64,
}

impl SinkWriter {
    const BUFFER_BYTES: usize = TRANSFER_BYTES / 4;

    pub fn new(sink: Box<dyn Sink>) -> Self {
        Self { sink, buffer: Vec::new(), size: 0 }
    }

    /// Bytes written so far.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.size += bytes.len() as u64;
        if self.buffer.len() + bytes.len() > Self::BUFFER_BYTES {
            self.drain()?;
        }
        if bytes.len() > Self::BUFFER_BYTES {
            return bytes.chunks(TRANSFER_BYTES).try_for_each(|chunk| self.sink.write(chunk));
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    /// Makes the file appear, and returns its size.
    pub fn finish(mut self) -> Result<u64> {
        self.drain()?;
        self.sink.finish()?;
        Ok(self.size)
    }

    fn drain(&mut self) -> Result<()> {
        if !self.buffer.is_empty() {
            self.sink.write(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

impl io::Write for SinkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
