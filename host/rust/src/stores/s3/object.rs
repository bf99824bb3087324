//! One object: read by range, and written in one request or in parts.

use super::{S3Store, failed};
use crate::stores::Sink;
use crate::{Result, Source, UploadSource};
use object_store::multipart::{MultipartStore, PartId};
use object_store::{Error, GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt, path::Path};
use parking_lot::Mutex;
use std::ops::Range;

/// A short read fetches this much, for those that follow. Most files then take one request.
const MIN_FETCH_BYTES: u64 = 256 << 10;
/// The least that S3 takes as a part. R2 wants all but the last of one size.
const PART_BYTES: usize = 5 << 20;

impl S3Store {
    /// None if there is no such object.
    pub(super) fn open(&self, key: &Path) -> Result<Option<UploadSource>> {
        let start = match self.fetch(key, 0..MIN_FETCH_BYTES, None) {
            // An empty object has no range.
            Err(refusal @ Error::Generic { .. }) => {
                match self.network.request(self.client.head(key)) {
                    Ok(meta) if meta.size > 0 => Err(refusal),
                    meta => meta.map(|meta| (meta, Vec::new())),
                }
            }
            start => start,
        };
        match start {
            Ok((meta, bytes)) => {
                let last = Mutex::new((0, bytes));
                Ok(Some(UploadSource::new(Object { store: self.clone(), meta, last })))
            }
            Err(Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }

    pub(super) fn create(&self, key: Path) -> Box<dyn Sink> {
        Box::new(Writer {
            store: self.clone(),
            key,
            held: Vec::new(),
            upload: None,
            parts: Vec::new(),
        })
    }

    fn fetch(
        &self,
        key: &Path,
        range: Range<u64>,
        if_match: Option<String>,
    ) -> object_store::Result<(ObjectMeta, Vec<u8>)> {
        let options = GetOptions { range: Some(range.into()), if_match, ..GetOptions::default() };
        self.network.request(async {
            let answer = self.client.get_opts(key, options).await?;
            Ok((answer.meta.clone(), answer.bytes().await?.into()))
        })
    }
}

struct Object {
    store: S3Store,
    meta: ObjectMeta,
    /// The bytes that were fetched last, after their offset.
    last: Mutex<(u64, Vec<u8>)>,
}

impl Source for Object {
    fn size(&self) -> u64 {
        self.meta.size
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let (start, bytes) = &mut *self.last.lock();
        let inside = |start: u64, bytes: &[u8]| {
            let skipped = usize::try_from(offset.checked_sub(start)?).ok()?;
            Some(bytes.get(skipped..)?.get(..length)?.to_vec())
        };
        if let Some(wanted) = inside(*start, bytes) {
            return Ok(wanted);
        }
        let ObjectMeta { location, e_tag, size, .. } = &self.meta;
        let range = offset..(offset + MIN_FETCH_BYTES.max(length as u64)).min(*size);
        (*start, *bytes) =
            (offset, self.store.fetch(location, range, e_tag.clone()).map_err(failed)?.1);
        Ok(inside(*start, bytes).unwrap_or_default())
    }
}

struct Writer {
    store: S3Store,
    key: Path,
    held: Vec<u8>,
    /// Begun once there is more than one part.
    upload: Option<String>,
    parts: Vec<PartId>,
}

impl Writer {
    fn send_part(&mut self, bytes: Vec<u8>) -> object_store::Result<()> {
        let S3Store { client, network, .. } = &self.store;
        let upload = match &mut self.upload {
            Some(upload) => upload,
            none => none.insert(network.request(client.create_multipart(&self.key))?),
        };
        let part = client.put_part(&self.key, upload, self.parts.len(), bytes.into());
        self.parts.push(network.request(part)?);
        Ok(())
    }
}

impl Sink for Writer {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.held.extend_from_slice(bytes);
        while self.held.len() > PART_BYTES {
            let rest = self.held.split_off(PART_BYTES);
            let part = std::mem::replace(&mut self.held, rest);
            self.send_part(part).map_err(failed)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let (S3Store { client, network, .. }, rest) =
            (self.store.clone(), std::mem::take(&mut self.held));
        let Some(upload) = self.upload.clone() else {
            return network.request(client.put(&self.key, rest.into())).map(drop).map_err(failed);
        };
        self.send_part(rest).map_err(failed)?;
        network
            .request(client.complete_multipart(&self.key, &upload, self.parts.clone()))
            .map_err(failed)?;
        self.upload = None;
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Parts that this misses are left to the bucket's lifecycle rule.
        if let Some(upload) = &self.upload {
            self.store.network.request(self.store.client.abort_multipart(&self.key, upload)).ok();
        }
    }
}
