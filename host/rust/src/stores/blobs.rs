//! Blobs as files in a folder.

use super::paths::{new_blob_ref, owned};
use super::{BlobStore, DiskFolder, Folder, MemoryFolder, Owner, Part, PartedBlob, Sink};
use crate::{Code, Result, UploadSource, source::TRANSFER_BYTES};
use sha2::{Digest, Sha256};
use std::path::Path;

/// No session id can be this name.
const PARTS: &str = ".parts";
/// Parts are found by their blob's ref, so a token has nothing to tell.
const TOKEN: &str = "parts";

/// A blob store in a folder. A ref is a file's path there, and belongs to the session that its
/// first segment names: to register a file for session `s1`, put it at `s1/NAME`.
pub struct FolderBlobStore(Box<dyn Folder>);

impl FolderBlobStore {
    /// Blobs on disk, in a folder that the agent cannot reach and no other process uses.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(DiskFolder::store(path)?.without_empty_folders()))
    }

    /// Blobs in any folder, such as a [`MemoryFolder`] that you keep a clone of.
    pub fn new(folder: impl Folder + 'static) -> Self {
        Self(Box::new(folder))
    }
}

impl Default for FolderBlobStore {
    /// Blobs in memory.
    fn default() -> Self {
        Self::new(MemoryFolder::new())
    }
}

fn parts_folder(blob: PartedBlob) -> Result<String> {
    Ok(format!("{PARTS}/{:x}", Sha256::digest(owned(blob.owner, blob.blob_ref)?)))
}

impl BlobStore for FolderBlobStore {
    fn new_ref(&self, owner: &Owner) -> Result<String> {
        new_blob_ref(owner)
    }

    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<UploadSource> {
        self.0.open(owned(owner, blob_ref)?)
    }

    fn create(&self, owner: &Owner, blob_ref: &str, _: Option<u64>) -> Result<Box<dyn Sink>> {
        self.0.create(owned(owner, blob_ref)?)
    }

    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()> {
        for blob_ref in blob_refs {
            // A ref that names a folder names no blob, and must not take other blobs with it.
            match self.open(owner, blob_ref) {
                Err(error) if error.code == Code::NotFound => {}
                blob => blob.and_then(|_| self.0.remove(blob_ref))?,
            }
        }
        Ok(())
    }

    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String> {
        owned(owner, blob_ref).map(|_| TOKEN.into())
    }

    fn create_part(&self, blob: PartedBlob, number: u32, _: u64) -> Result<Box<dyn Part>> {
        let sink = self.0.create(&format!("{}/{number}", parts_folder(blob)?))?;
        Ok(Box::new(FilePart { sink, number }))
    }

    fn complete_parts(&self, blob: PartedBlob, receipts: &[String]) -> Result<()> {
        if self.open(blob.owner, blob.blob_ref).is_err() {
            let parts = self.0.subfolder(&parts_folder(blob)?)?;
            let mut sink = self.0.create(blob.blob_ref)?;
            for receipt in receipts {
                let part = parts.open(receipt)?;
                for offset in (0..part.size()).step_by(TRANSFER_BYTES) {
                    sink.write(&part.range(offset..offset + TRANSFER_BYTES as u64)?)?;
                }
            }
            sink.finish()?;
        }
        self.abort_parts(blob)
    }

    fn abort_parts(&self, blob: PartedBlob) -> Result<()> {
        self.0.remove(&parts_folder(blob)?)
    }
}

struct FilePart {
    sink: Box<dyn Sink>,
    number: u32,
}

impl Part for FilePart {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.sink.write(bytes)
    }

    fn finish(self: Box<Self>) -> Result<String> {
        self.sink.finish().map(|()| self.number.to_string())
    }
}
