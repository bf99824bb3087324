//! Blobs as objects. Parts are those of S3, so joining them moves no bytes.

use super::{S3Store, failed};
use crate::stores::paths::{new_blob_ref, no_such_file, owned};
use crate::stores::{BlobStore, Owner, Part, PartedBlob, Sink};
use crate::{Result, UploadSource};
use object_store::multipart::{MultipartStore, PartId};
use object_store::{Error, path::Path};

/// A blob store in a bucket. To register a file for session `s1`, put it at `PREFIX/blobs/s1/NAME`:
/// its ref is `s1/NAME`.
#[derive(Clone)]
pub struct S3Blobs(pub(super) S3Store);

impl S3Blobs {
    fn key(&self, owner: &Owner, blob_ref: &str) -> Result<Path> {
        self.0.key(&format!("blobs/{}", owned(owner, blob_ref)?))
    }
}

impl BlobStore for S3Blobs {
    fn new_ref(&self, owner: &Owner) -> Result<String> {
        new_blob_ref(owner)
    }

    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<UploadSource> {
        self.0.open(&self.key(owner, blob_ref)?)?.ok_or_else(|| no_such_file(blob_ref))
    }

    fn create(&self, owner: &Owner, blob_ref: &str, _: Option<u64>) -> Result<Box<dyn Sink>> {
        Ok(self.0.create(self.key(owner, blob_ref)?))
    }

    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()> {
        self.0.delete(&blob_refs.iter().map(|it| self.key(owner, it)).collect::<Result<Vec<_>>>()?)
    }

    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String> {
        let key = self.key(owner, blob_ref)?;
        self.0.network.request(self.0.client.create_multipart(&key)).map_err(failed)
    }

    fn create_part(&self, blob: PartedBlob, number: u32, _: u64) -> Result<Box<dyn Part>> {
        let (store, key) = (self.0.clone(), self.key(blob.owner, blob.blob_ref)?);
        Ok(Box::new(HeldPart { store, key, upload: blob.token.into(), number, bytes: Vec::new() }))
    }

    fn complete_parts(&self, blob: PartedBlob, receipts: &[String]) -> Result<()> {
        let (key, upload) = (self.key(blob.owner, blob.blob_ref)?, blob.token.to_owned());
        let parts = receipts.iter().map(|etag| PartId { content_id: etag.clone() }).collect();
        match self.0.network.request(self.0.client.complete_multipart(&key, &upload, parts)) {
            Err(error) if self.0.open(&key)?.is_none() => Err(failed(error)),
            _ => Ok(()),
        }
    }

    fn abort_parts(&self, blob: PartedBlob) -> Result<()> {
        let (key, upload) = (self.key(blob.owner, blob.blob_ref)?, blob.token.to_owned());
        match self.0.network.request(self.0.client.abort_multipart(&key, &upload)) {
            Ok(()) | Err(Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(failed(error)),
        }
    }
}

/// It is sent when it is whole, since it replaces an earlier one at once. `maxPartBytes` bounds it.
struct HeldPart {
    store: S3Store,
    key: Path,
    upload: String,
    number: u32,
    bytes: Vec<u8>,
}

impl Part for HeldPart {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<String> {
        let Self { store, key, upload, number, bytes } = *self;
        let part =
            store.client.put_part(&key, &upload, number.saturating_sub(1) as usize, bytes.into());
        Ok(store.network.request(part).map_err(failed)?.content_id)
    }
}
