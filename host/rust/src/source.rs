//! Bytes that are read by range.

use crate::{Code, Error, Result};
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most that one read or write moves.
pub(crate) const TRANSFER_BYTES: usize = 1 << 20;

/// Implement this to give Satchel bytes from anywhere, such as an object store.
pub trait Source: Send + Sync {
    /// Never changes.
    fn size(&self) -> u64;

    /// Returns exactly `length` bytes. The range lies inside the source, and is 1 MiB at most.
    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>>;

    /// Where the bytes are as a file, if they are.
    fn local_path(&self) -> Option<&Path> {
        None
    }
}

/// A cheaply cloned handle on a [`Source`].
#[derive(Clone)]
pub struct UploadSource(Arc<dyn Source>);

impl UploadSource {
    /// Wraps a source of your own.
    pub fn new(source: impl Source + 'static) -> Self {
        Self(Arc::new(source))
    }

    /// Bytes in memory.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Bytes(bytes.into()))
    }

    /// A file on disk. One that cannot be read by range, such as a pipe, is copied first.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let file = File::open(path)?;
            match file.metadata()?.is_file() {
                true => Self::from_file(file, Some(path.into())),
                false => Self::spool(file),
            }
        };
        open().map_err(|error| {
            let code = match error.kind() {
                io::ErrorKind::NotFound => Code::NotFound,
                io::ErrorKind::PermissionDenied => Code::Forbidden,
                io::ErrorKind::IsADirectory => Code::InvalidArgument,
                _ => Code::Storage,
            };
            Error::new(code, format!("Cannot read {}: {error}.", path.display()))
        })
    }

    /// Copies a stream, such as standard input, to a nameless temporary file.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Ok(Self::spool(reader)?)
    }

    fn spool(mut reader: impl Read) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut reader, &mut file)?;
        Self::from_file(file, None)
    }

    pub(crate) fn from_file(file: File, path: Option<PathBuf>) -> io::Result<Self> {
        Ok(Self::new(OpenFile { size: file.metadata()?.len(), file: Mutex::new(file), path }))
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// The bytes of a range, cut to the source's size.
    pub fn range(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let (mut offset, end) = (range.start, range.end.min(self.size()));
        let mut bytes = Vec::new();
        while offset < end {
            let length = (end - offset).min(TRANSFER_BYTES as u64) as usize;
            let chunk = self.0.read(offset, length)?;
            if chunk.len() != length {
                return Err(Error::new(
                    Code::Storage,
                    "A file changed its size while it was read.",
                ));
            }
            match bytes.is_empty() {
                true => bytes = chunk,
                false => bytes.extend(chunk),
            }
            offset += length as u64;
        }
        Ok(bytes)
    }

    /// All the bytes at once.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.range(0..self.size())
    }

    /// Reads from the start, a block at a time.
    pub fn stream(&self) -> impl Read + Send + 'static {
        io::BufReader::with_capacity(TRANSFER_BYTES, Stream { source: self.clone(), offset: 0 })
    }

    /// Where the bytes are as a file, if they are.
    pub fn local_path(&self) -> Option<&Path> {
        self.0.local_path()
    }

    /// The path, for a preprocessor that runs a program on the file.
    pub fn require_local_path(&self) -> Result<&Path> {
        let message = "This preprocessor needs a local file, and the upload is not stored as one.";
        self.local_path().ok_or_else(|| Error::new(Code::Unsupported, message))
    }
}

struct Bytes(Vec<u8>);

impl Source for Bytes {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        Ok(self.0[offset as usize..][..length].to_vec())
    }
}

struct OpenFile {
    file: Mutex<File>,
    size: u64,
    path: Option<PathBuf>,
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        Ok(read_at(&mut self.file.lock(), offset, length)?)
    }

    fn local_path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

/// Fewer than `length` bytes only at the end of the file.
pub(crate) fn read_at(file: &mut File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::with_capacity(length);
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct Stream {
    source: UploadSource,
    offset: u64,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.source.range(self.offset..self.offset + buffer.len() as u64)?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.offset += bytes.len() as u64;
        Ok(bytes.len())
    }
}
